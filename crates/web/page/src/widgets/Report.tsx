import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { ofFiles } from "../files/picking.ts";
import { openChoice } from "../work/opening.ts";

/** A file that is dropped on a frame would open in a new tab, so the frame tells the page instead. */
const FORWARD_DROPS = `<script>
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  parent.postMessage([...event.dataTransfer.files], "*");
});
</script>`;

/** One of the engine's HTML reports, in a frame that cannot reach the page. */
export function Report({ title, html }: { title: string; html: string }) {
  const frame = useRef<HTMLIFrameElement>(null);
  // Only the page itself can be given a folder, or the means to save in place.
  const [letsDropsPass, setLetsDropsPass] = useState(false);
  // Unlike `srcdoc`, an address of its own lets the report's links lead within it.
  const url = useMemo(
    () => URL.createObjectURL(new Blob([html, FORWARD_DROPS], { type: "text/html" })),
    [html],
  );
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  useEffect(() => {
    const stop = new AbortController();
    const onMessage = ({ source, data }: MessageEvent<File[]>) => {
      if (source !== frame.current?.contentWindow) return;
      setLetsDropsPass(data.length === 0);
      if (data.length > 0) openChoice(ofFiles(data));
    };
    addEventListener("message", onMessage, { signal: stop.signal });
    addEventListener("pointermove", () => setLetsDropsPass(false), { signal: stop.signal });
    return () => stop.abort();
  }, []);
  return (
    <iframe
      key={url}
      ref={frame}
      class={letsDropsPass ? "report passive" : "report"}
      title={title}
      sandbox="allow-scripts"
      src={url}
    />
  );
}
