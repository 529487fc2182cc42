// The words that a conversion needs translated, as inputs.

import type { Decision } from "../engine/protocol.ts";

const TITLES: Record<string, string> = {
  availability: "Biomes and cultures",
  books: "Book codes",
  defaults: "Values for what is missing",
  skills: "Skills and attributes",
};

interface Props {
  decisions: Decision[];
  onChange(decision: Decision): void;
}

export function Decisions({ decisions, onChange }: Props) {
  const tables = [...new Set(decisions.map(({ table }) => table))];
  return (
    <>
      {tables.map((name) => (
        <table class="pairs" key={name}>
          <thead>
            <tr>
              <th>{TITLES[name] ?? name.replace(/^./, (letter) => letter.toUpperCase())}</th>
              <th>{name === "defaults" ? "Value" : "Becomes"}</th>
            </tr>
          </thead>
          <tbody>
            {decisions
              .filter(({ table }) => table === name)
              .map((decision) => (
                <Line key={decision.key} decision={decision} onChange={onChange} />
              ))}
          </tbody>
        </table>
      ))}
    </>
  );
}

function Line({ decision, onChange }: { decision: Decision; onChange: Props["onChange"] }) {
  const { key, value } = decision;
  const isList = Array.isArray(value);
  const parse = (text: string) =>
    isList ? text.split(",").flatMap((word) => word.trim() || []) : text.trim();
  return (
    <tr>
      <th scope="row">{key}</th>
      <td>
        <input
          aria-label={key}
          placeholder={isList ? "Several, with commas" : ""}
          defaultValue={[value].flat().join(", ")}
          onChange={(event) => onChange({ ...decision, value: parse(event.currentTarget.value) })}
        />
      </td>
    </tr>
  );
}

/** `decisions`, with `changed` in the place of the one that it changes. */
export function withDecision(decisions: Decision[], changed: Decision): Decision[] {
  const index = decisions.findIndex(
    ({ table, key }) => table === changed.table && key === changed.key,
  );
  return index < 0 ? [...decisions, changed] : decisions.with(index, changed);
}
