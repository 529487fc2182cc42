import type { Finding } from "../engine/protocol.ts";
import { Sentence } from "../widgets/Messages.tsx";
import { count } from "../words.ts";

interface Props {
  conflicts: Finding[];
  /** The cells in which the workbook wins. */
  taken: string[];
  onChange(taken: string[]): void;
}

/** A deleted row has no cell, and goes by its record. */
const nameOf = ({ cell, label }: Finding) => cell ?? label ?? "";

/** The values that both the workbook and the open data have changed, to be settled one by one. */
export function Conflicts({ conflicts, taken, onChange }: Props) {
  const names = conflicts.map(nameOf);
  return (
    <section class="card padded stack" aria-label="Conflicts">
      <div class="row">
        <h2 class="grow">{count(conflicts.length, "conflict")}: which change should stay?</h2>
        <button type="button" onClick={() => onChange([])}>
          All of the open data
        </button>
        <button type="button" onClick={() => onChange(names)}>
          All of the workbook
        </button>
      </div>
      {conflicts.map((conflict, index) => {
        const [name, { label, field, cell, arguments: actions }] = [nameOf(conflict), conflict];
        return (
          <fieldset key={index} class="point">
            <legend>
              <b>{[label, field].filter(Boolean).join(", ")}</b> <span class="faint">{cell}</span>
            </legend>
            {["The open data", "The workbook"].map((side, wins) => (
              <label key={side} class="choice">
                <input
                  type="radio"
                  name={`conflict-${index}`}
                  checked={taken.includes(name) === (wins === 1)}
                  onChange={() =>
                    onChange([...taken.filter((other) => other !== name), ...(wins ? [name] : [])])
                  }
                />
                <span>
                  <Sentence text={`${side} ${actions[wins] ?? ""}`} />
                </span>
              </label>
            ))}
          </fieldset>
        );
      })}
    </section>
  );
}
