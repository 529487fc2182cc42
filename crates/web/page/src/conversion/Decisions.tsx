// The words that a conversion needs translated, as inputs.

import { useState } from "preact/hooks";
import { jobs } from "../engine/client.ts";
import type { Decision, TableChoice } from "../engine/protocol.ts";
import { pick, readOne } from "../files/picking.ts";
import { attempt } from "../tasks.ts";
import { capitalised } from "../words.ts";

/** The table of a map that says which column holds each field. */
const FIELDS = "fields";

const TITLES: Record<string, string> = {
  availability: "Biomes and cultures",
  books: "Book codes",
  defaults: "Values for what is missing",
  skills: "Skills and attributes",
};

interface Props {
  /** What the engine asks, or has been told. */
  asked: Decision[];
  chosen: Decision[];
  /** What to call each field that can be given a value. */
  labels?: Map<string, string>;
  /** A map that is loaded may choose `tables` too. */
  onChange(chosen: Decision[], tables?: TableChoice[]): void;
}

export function Decisions({ asked, chosen, labels, onChange }: Props) {
  // A new key makes the inputs show the values of a map that was loaded.
  const [loads, setLoads] = useState(0);
  const load = async () => {
    const choice = await pick("files");
    if (!choice) return;
    await attempt("Reading the map", async (progress) => {
      const { path, bytes } = await readOne(choice, progress);
      const { value } = await jobs.onFiles(new Map([[path, bytes]]), { job: "readMap", path });
      onChange(value.decisions, value.tables);
      setLoads(loads + 1);
    });
  };
  // If a decision is refused, it must stay in sight to be corrected.
  const decisions = chosen.reduce(withDecision, asked).filter(({ table }) => table !== FIELDS);
  // The order must not depend on what is decided, or a line would move as it is filled in.
  decisions.sort((a, b) => a.table.localeCompare(b.table) || a.key.localeCompare(b.key));
  const tables = [...new Set(decisions.map(({ table }) => table))];
  return (
    <>
      <p class="faint">
        {decisions.length > 0 ? "Fill in what you can." : "There is nothing to decide."}
        {decisions.some(({ usual }) => usual) && " A word in grey is used unless you type another."}
      </p>
      {tables.map((name) => (
        <table class="pairs" key={`${name} ${loads}`}>
          <thead>
            <tr>
              <th>{TITLES[name] ?? capitalised(name)}</th>
              <th>{name === "defaults" ? "Value" : "Becomes"}</th>
            </tr>
          </thead>
          <tbody>
            {decisions
              .filter(({ table }) => table === name)
              .map((decision) => (
                <Line
                  key={decision.key}
                  label={
                    name === "defaults"
                      ? (labels?.get(decision.key) ?? capitalised(decision.key))
                      : decision.key
                  }
                  decision={decision}
                  onChange={(changed) => onChange(withDecision(chosen, changed))}
                />
              ))}
          </tbody>
        </table>
      ))}
      <div class="row">
        <button type="button" onClick={load}>
          Use a map that you kept
        </button>
      </div>
    </>
  );
}

function Line({
  label,
  decision,
  onChange,
}: {
  label: string;
  decision: Decision;
  onChange(to: Decision): void;
}) {
  const { value, usual } = decision;
  const isList = Array.isArray(value);
  const parse = (text: string) =>
    isList ? text.split(",").flatMap((word) => word.trim() || []) : text.trim();
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>
        <input
          aria-label={label}
          placeholder={isList ? "Several, with commas" : usual}
          defaultValue={[value].flat().join(", ")}
          onChange={(event) => onChange({ ...decision, value: parse(event.currentTarget.value) })}
        />
      </td>
    </tr>
  );
}

/** `decisions`, with `changed` in the place of the one that it changes. */
function withDecision(decisions: Decision[], changed: Decision): Decision[] {
  const index = decisions.findIndex(
    ({ table, key }) => table === changed.table && key === changed.key,
  );
  return index < 0 ? [...decisions, changed] : decisions.with(index, changed);
}
