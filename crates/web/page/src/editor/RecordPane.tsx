// The chosen record: what can be done to it, where it is used, and its form.

import { useLayoutEffect, useRef } from "preact/hooks";
import { checker } from "../engine/client.ts";
import type { Finding, Table } from "../engine/protocol.ts";
import { showAlert, useCheck } from "../tasks.ts";
import { count, Notes } from "../widgets/Messages.tsx";
import { edit, pendingMoves, sideEffects, type View, wantedField } from "../workspace.ts";
import { Fields, focusField } from "./Fields.tsx";

/** The rest are only counted. A common skill is named by hundreds of records. */
const MAX_USES = 50;

interface Props {
  view: View;
  table: Table | undefined;
  findings: Finding[];
  onCopy(): void;
}

export function RecordPane({ view, table, findings, onCopy }: Props) {
  const { form } = view;
  const isLocked = pendingMoves.value > 0;
  const pane = useCursor(isLocked, form?.record);
  const name = table?.prompts?.[0]?.address;
  return (
    <section class="record" aria-label="Record" ref={pane} tabIndex={-1} inert={isLocked}>
      {form === null ? (
        <p class="empty">There are no records yet.</p>
      ) : (
        <>
          <header>
            <div>
              <span class="eyebrow">{table?.prompts ? form.kind : table?.title}</span>
              <h2>{form.root.label}</h2>
            </div>
            {table?.prompts && (
              <div class="row">
                {name && (
                  <button type="button" onClick={() => focusField(name)?.select()}>
                    Rename
                  </button>
                )}
                <button type="button" onClick={onCopy}>
                  Copy
                </button>
                <button type="button" onClick={() => edit({ action: "delete" }).catch(showAlert)}>
                  Delete
                </button>
              </div>
            )}
          </header>
          <Notes notes={sideEffects.value} />
          <Fields key={view.visit} root={form.root} findings={findings} />
          <Uses view={view} record={form.record} />
        </>
      )}
    </section>
  );
}

/** When the form is unlocked, puts the cursor where it is wanted, or else back where it was. */
function useCursor(isLocked: boolean, record: number | undefined) {
  const pane = useRef<HTMLElement>(null);
  const left = useRef<HTMLElement | null>(null);
  const wanted = wantedField.value;
  useLayoutEffect(() => {
    pane.current?.scrollTo(0, 0);
  }, [record]);
  useLayoutEffect(() => {
    const active = document.activeElement as HTMLElement | null;
    if (isLocked) {
      if (pane.current?.contains(active)) left.current = active;
      return;
    }
    const before = left.current;
    if (wanted) {
      focusField(wanted);
    } else if (before && (active === before || active === document.body)) {
      const same = before.isConnected ? before : document.getElementById(before.id);
      (same ?? pane.current)?.focus({ preventScroll: true });
    }
    left.current = null;
    wantedField.value = null;
  }, [isLocked, wanted]);
  return pane;
}

function Uses({ view: { files, path }, record }: { view: View; record: number }) {
  const { value: uses, isStale } = useCheck(
    () => checker.ask(files, "uses", { path, record }),
    [files, path, record],
  );
  if (isStale || !uses?.length) return null;
  const more = uses.length > MAX_USES ? [`and ${uses.length - MAX_USES} more`] : [];
  return (
    <details class="uses">
      <summary>Named in {count(uses.length, "other place")}</summary>
      <Notes notes={[...uses.slice(0, MAX_USES), ...more]} />
    </details>
  );
}
