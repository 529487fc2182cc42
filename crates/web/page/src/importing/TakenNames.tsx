// The rows that have the name of a record that is there already.

import type { Recipe, TableChoice } from "../engine/protocol.ts";
import { decide, tablesFor } from "./choices.ts";

interface Taken {
  name: string;
  /** The position of its table's choice. */
  table: number;
  isReplaced: boolean;
  /** The name under which it is added instead. */
  addedAs: string | undefined;
}

export function takenNames(recipe: Recipe, choices: TableChoice[], replaced: string[]): Taken[] {
  return choices.flatMap((choice, table) => {
    const rows = tablesFor(choice, recipe).flatMap(({ rows }) => rows);
    const names = new Set(rows.filter(([, , isTaken]) => isTaken).map(([, name]) => name));
    return [...names].map((name) => ({
      name,
      table,
      isReplaced: replaced.includes(name),
      addedAs: choice.rename[name],
    }));
  });
}

export function isOpen({ isReplaced, addedAs }: Taken): boolean {
  return !isReplaced && !addedAs;
}

export function TakenNames({
  names,
  tables,
  replaced,
}: {
  names: Taken[];
  tables: TableChoice[];
  replaced: string[];
}) {
  const settle = (which: Taken[], addedAs: (name: string) => string | null) => {
    const own = which.map(({ name }) => name);
    const renamed = tables.map((choice, index) => {
      const kept = Object.entries(choice.rename).filter(([name]) => !own.includes(name));
      const added = which
        .filter(({ table, name }) => table === index && addedAs(name))
        .map(({ name }) => [name, addedAs(name)]);
      return { ...choice, rename: Object.fromEntries([...kept, ...added]) };
    });
    decide({
      tables: renamed,
      replaced: [
        ...replaced.filter((name) => !own.includes(name)),
        ...own.filter((name) => addedAs(name) === null),
      ],
    });
  };
  const asHouseRule = (name: string) => `${name} (house rule)`;
  return (
    <>
      <p class="faint">
        Replacing changes only the values that your row has. A blank cell removes nothing.
      </p>
      {names.length > 1 && (
        <div class="row">
          <button type="button" onClick={() => settle(names, () => null)}>
            Replace all
          </button>
          <button type="button" onClick={() => settle(names, asHouseRule)}>
            Add all
          </button>
        </div>
      )}
      {names.map((taken, index) => (
        <fieldset key={`${taken.table} ${taken.name}`} class="point">
          <legend>
            <b>{taken.name}</b>
          </legend>
          <label class="choice">
            <input
              type="radio"
              name={`taken-${index}`}
              checked={taken.isReplaced}
              onChange={() => settle([taken], () => null)}
            />{" "}
            Replace its values
          </label>
          <label class="choice">
            <input
              type="radio"
              name={`taken-${index}`}
              checked={Boolean(taken.addedAs)}
              onChange={() => settle([taken], asHouseRule)}
            />{" "}
            Add it under another name
          </label>
          {taken.addedAs && (
            <input
              aria-label={`New name of ${taken.name}`}
              defaultValue={taken.addedAs}
              onChange={(event) => settle([taken], () => event.currentTarget.value.trim())}
            />
          )}
        </fieldset>
      ))}
    </>
  );
}
