import type { Summary } from "../engine/protocol.ts";
import { showTable } from "../work/bench.ts";

/** More tables than this are offered in a list, since their buttons would crowd out the grid. */
const MAX_BUTTONS = 6;

/** The choice among a dataset's tables. */
export function Tables({ dataset: { path, tables }, shown }: { dataset: Summary; shown: string }) {
  if (tables.length < 2) return null;
  if (tables.length > MAX_BUTTONS) {
    return (
      <div class="chips">
        <select
          aria-label="Table"
          value={shown}
          onChange={(event) => showTable({ path, kind: event.currentTarget.value })}
        >
          {tables.map(({ kind, title, rows }) => (
            <option key={kind} value={kind}>
              {title} ({rows})
            </option>
          ))}
        </select>
      </div>
    );
  }
  return (
    <nav class="chips" aria-label="Tables">
      {tables.map(({ kind, title, rows }) => (
        <button
          type="button"
          class="chip"
          key={kind}
          aria-current={kind === shown}
          onClick={() => showTable({ path, kind })}
        >
          {title} <span class="faint">{rows}</span>
        </button>
      ))}
    </nav>
  );
}
