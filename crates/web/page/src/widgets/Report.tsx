import { useEffect, useMemo } from "preact/hooks";

/** One of the engine's HTML reports, in a frame that cannot reach the page. */
export function Report({ title, html }: { title: string; html: string }) {
  // Unlike `srcdoc`, an address of its own lets the report's links lead within it.
  const url = useMemo(() => URL.createObjectURL(new Blob([html], { type: "text/html" })), [html]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <iframe key={url} class="report" title={title} sandbox="allow-scripts" src={url} />;
}
