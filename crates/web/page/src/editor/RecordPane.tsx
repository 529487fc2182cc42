// The chosen record: what can be done to it, where it is used, and its form.

import { useLayoutEffect, useRef } from "preact/hooks";
import { checker } from "../engine/client.ts";
import type { Finding, RecordId, Table } from "../engine/protocol.ts";
import { showAlert, useResult } from "../tasks.ts";
import { Notes } from "../widgets/Messages.tsx";
import { count } from "../words.ts";
import { type Bench, edit, pendingMoves, wantedField } from "../work/bench.ts";
import { dataOf, stepOf, type Work } from "../work/work.ts";
import { SubjectContext } from "./context.ts";
import { Fields, focusField } from "./Fields.tsx";
import type { Newcomer } from "./NewRecord.tsx";

/** The rest are only counted. A common skill is named by hundreds of records. */
const MAX_USES = 50;

interface Props {
  open: Bench;
  table: Table;
  noun: string;
  findings: Finding[];
  onNew(newcomer: Newcomer): void;
}

export function RecordPane({ open: { work, view }, table, noun, findings, onNew }: Props) {
  const { form } = view;
  const isLocked = pendingMoves.value > 0 || form?.record !== view.record;
  const pane = useCursor(isLocked, form?.record);
  if (form === null) return <section class="record" aria-label="Record" />;
  const [{ record, root }, { path, prompts }] = [form, table];
  const { label } = root;
  const name = prompts?.[0]?.address;
  const remove = (event: MouseEvent) => {
    // The second half of a double click would meet the next record.
    if (event.detail < 2) edit(`Delete ${label}`, [{ action: "delete", record }]).catch(showAlert);
  };
  return (
    <section class="record" aria-label="Record" ref={pane} tabIndex={-1} inert={isLocked}>
      <header>
        <div>
          <span class="eyebrow">{noun}</span>
          <h2>{label}</h2>
        </div>
        {prompts && (
          <div class="row">
            {name && (
              <button type="button" onClick={() => focusField(name)?.select()}>
                Rename
              </button>
            )}
            <button type="button" onClick={() => onNew({ original: record, label, prompts })}>
              Copy
            </button>
            <button type="button" onClick={remove}>
              Delete
            </button>
          </div>
        )}
      </header>
      <SubjectContext.Provider value={{ path, record, label, onNew }}>
        <Fields
          key={`${view.visit} ${record}`}
          root={root}
          findings={findings.filter((finding) => finding.record === record)}
        />
      </SubjectContext.Provider>
      <Uses work={work} record={record} />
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
    if (wanted) wantedField.value = null;
  }, [isLocked, wanted]);
  return pane;
}

function Uses({ work, record }: { work: Work; record: RecordId }) {
  const ask = () => checker.ask(dataOf(work), { job: "uses", record });
  const { value: uses, isStale } = useResult(null, ask, [stepOf(work), record]);
  if (isStale || !uses?.length) return null;
  const more = uses.length > MAX_USES ? [`and ${uses.length - MAX_USES} more`] : [];
  return (
    <details class="uses">
      <summary>Named in {count(uses.length, "other place")}</summary>
      <Notes notes={[...uses.slice(0, MAX_USES), ...more]} />
    </details>
  );
}
