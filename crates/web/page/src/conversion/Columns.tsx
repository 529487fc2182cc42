// Which field each column of a sheet holds, starting from the engine's guesses.

import type { ColumnMatch, Decision, SheetMatch } from "../engine/protocol.ts";
import { FIELDS, withDecision } from "./Decisions.tsx";

interface Props {
  match: SheetMatch;
  chosen: Decision[];
  isStale: boolean;
  onChange(chosen: Decision[]): void;
}

export function Columns({ match, chosen, isStale, onChange }: Props) {
  const assign = ({ heading, field: old }: ColumnMatch, field: string) => {
    // The guesses that the user has left alone become choices, so that one change makes no other.
    const kept = match.columns.map((column) => [fieldOf(column), column.heading] as const);
    // A field that is given no column is not guessed either.
    const lines = [...kept, [old, ""], [field, heading]] as const;
    const changes = lines.flatMap(([key, value]) => (key ? { table: FIELDS, key, value } : []));
    onChange(changes.reduce(withDecision, chosen));
  };
  /** What the user has chosen stands in for the engine's answer until that comes. */
  const fieldOf = ({ heading, field }: ColumnMatch) => {
    if (!isStale) return field;
    const named = chosen.filter(({ table }) => table === FIELDS);
    const own = named.find(({ value }) => value === heading)?.key;
    return own ?? (named.some(({ key }) => key === field) ? null : field);
  };
  return (
    <table class="pairs">
      <thead>
        <tr>
          <th>Column of {match.sheet}</th>
          <th>Field of each {match.kind}</th>
        </tr>
      </thead>
      <tbody>
        {match.columns.map((guessed, index) => {
          const column = { ...guessed, field: fieldOf(guessed) };
          const { heading, samples, field, suggestion } = column;
          return (
            <tr key={index}>
              <th scope="row">
                {heading} <span class="faint">{samples.join(" · ")}</span>
              </th>
              <td>
                <select
                  aria-label={`Column ${heading}`}
                  class={field === null ? "unmatched" : ""}
                  value={field ?? ""}
                  onChange={(event) => assign(column, event.currentTarget.value)}
                >
                  <option value="">{match.keepsOthers ? "(its own field)" : "(leave out)"}</option>
                  {[...new Set([...match.fields, field ?? []].flat())].map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
                {field === null && suggestion !== null && (
                  <button
                    type="button"
                    class="quiet suggestion"
                    onClick={() => assign(column, suggestion)}
                  >
                    Perhaps {suggestion}? Use it
                  </button>
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
