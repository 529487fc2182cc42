// The user's own sheets, with the recipe drawn on them and the means to correct it.

import { useState } from "preact/hooks";
import type { Recipe, SheetCells, TableChoice, TableRecipe } from "../engine/protocol.ts";
import { Icon } from "../widgets/Icon.tsx";
import { count } from "../words.ts";
import { fieldOf, tablesFor, wholeSheet, withField, withRole } from "./choices.ts";
import { areaOf, holds, lettersOf } from "./ranges.ts";

interface Props {
  recipe: Recipe;
  choices: TableChoice[];
  onChange(choices: TableChoice[]): void;
}

/** One choice, and the table that the engine has found for it. */
interface Drawn {
  choice: TableChoice;
  table: TableRecipe | undefined;
  change(next: TableChoice | null): void;
}

export function Sheets({ recipe, choices, onChange }: Props) {
  const [tab, setTab] = useState<string>();
  const { sheets } = recipe;
  const sheet = sheets.find(({ name }) => name === (tab ?? recipe.tables[0]?.sheet)) ?? sheets[0];
  if (sheet === undefined) return null;
  const isOn = (name: string) => (choice: TableChoice) =>
    choice.sheet === null || choice.sheet === name;
  const drawn = choices.filter(isOn(sheet.name)).map(
    (choice): Drawn => ({
      choice,
      table: tablesFor(choice, recipe).find((table) => table.sheet === sheet.name),
      change: (next) => {
        setTab(sheet.name);
        onChange(choices.flatMap((other) => (other === choice ? (next ?? []) : other)));
      },
    }),
  );
  const kinds = recipe.tables[0]?.kinds ?? [];
  return (
    <section class="sheets" aria-label="Your sheet as it is read">
      {sheets.length > 1 && (
        <nav class="chips" aria-label="Tabs">
          {sheets.map(({ name }) => (
            <button
              type="button"
              class="chip"
              key={name}
              aria-current={name === sheet.name}
              onClick={() => setTab(name)}
            >
              {name} {!choices.some(isOn(name)) && <span class="faint">left out</span>}
            </button>
          ))}
        </nav>
      )}
      {drawn.map((each, index) => (
        <Settings key={`${sheet.name} ${index}`} {...each} kinds={each.table?.kinds ?? kinds} />
      ))}
      <div class="row">
        {drawn.length === 0 && <span class="faint">Nothing is read from this tab.</span>}
        <button
          type="button"
          class="link"
          onClick={() =>
            onChange([
              ...choices,
              {
                ...wholeSheet(sheets.length > 1 ? sheet.name : null),
                range: drawn.length > 0 ? below(drawn) : null,
                kind: recipe.tables[0]?.kind ?? null,
              },
            ])
          }
        >
          <Icon name="plus" /> {drawn.length === 0 ? "Read this tab" : "Read another table here"}
        </button>
      </div>
      <Cells sheet={sheet} drawn={drawn} />
    </section>
  );
}

/** The range under the tables that are read already. */
function below(drawn: Drawn[]): string {
  const bottom = Math.max(0, ...drawn.map(({ table }) => (table ? areaOf(table.range).bottom : 0)));
  return `A${bottom + 1}:Z`;
}

function Settings({ choice, table, kinds, change }: Drawn & { kinds: [string, string][] }) {
  const range = choice.range ?? table?.range ?? "";
  return (
    <fieldset class="settings" aria-label={`Table ${range}`}>
      <label class="labelled">
        Each row is one
        <select
          value={choice.kind ?? table?.kind ?? ""}
          onChange={(event) => change({ ...choice, kind: event.currentTarget.value, fields: {} })}
        >
          {kinds
            .toSorted(([, a], [, b]) => a.localeCompare(b))
            .map(([name, label]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
        </select>
      </label>
      <label class="labelled">
        Cells
        <input
          key={range}
          defaultValue={range}
          placeholder="A1:F20"
          onChange={(event) =>
            change({
              ...choice,
              range: event.currentTarget.value.trim().toUpperCase() || null,
              header: null,
            })
          }
        />
      </label>
      <label class="choice">
        <input
          type="checkbox"
          checked={choice.hidden}
          onChange={(event) => change({ ...choice, hidden: event.currentTarget.checked })}
        />{" "}
        Read hidden cells too
      </label>
      <span class="faint grow">
        {table ? count(table.rows.length, "record") : "Nothing here goes into this result"}
      </span>
      <button type="button" onClick={() => change(null)}>
        Leave it out
      </button>
    </fieldset>
  );
}

/** A sheet can claim a cell in its very last column. */
const MAX_COLUMNS = 100;

function Cells({ sheet, drawn }: { sheet: SheetCells; drawn: Drawn[] }) {
  const width = Math.min(
    1 + Math.max(0, ...sheet.rows.map(([, cells]) => cells.at(-1)?.[0] ?? 0)),
    MAX_COLUMNS,
  );
  const columns = Array.from({ length: width }, (_, column) => column);
  const found = drawn.flatMap(({ table, ...rest }) =>
    table
      ? [
          {
            ...rest,
            table,
            area: areaOf(table.range),
            records: new Set(table.rows.map(([row]) => row)),
          },
        ]
      : [],
  );
  const roleOf = ({ table, records }: (typeof found)[number], row: number) =>
    table.header === row ? "headings" : records.has(row) ? "record" : "other";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div class="cells" tabIndex={0}>
      <table aria-label={sheet.name}>
        <thead>
          <tr>
            <th scope="col">Row</th>
            {columns.map((column) => (
              <th key={column} scope="col">
                {lettersOf(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sheet.rows.map(([row, cells]) => {
            const texts = new Map(cells);
            const starting = found.filter(
              ({ table }) => (table.header ?? table.rows[0]?.[0]) === row,
            );
            const own =
              found.find(({ area }) => row >= area.top && row <= area.bottom) ??
              found.findLast(({ area }) => area.top < row) ??
              found[0];
            const setRole = (role: string) =>
              own?.change(
                role === "headings"
                  ? { ...own.choice, header: row, fields: {} }
                  : withRole(
                      { ...own.choice, header: own.table.header === row ? 0 : own.choice.header },
                      row,
                      role === "record",
                    ),
              );
            return [
              starting.length > 0 && (
                <tr key={`fields ${row}`} class="matches">
                  <th scope="row">Field</th>
                  {columns.map((column) => (
                    <td key={column}>
                      {starting.map((each) => (
                        <FieldChoice key={each.table.range} {...each} position={column} />
                      ))}
                    </td>
                  ))}
                </tr>
              ),
              <tr key={row}>
                <th scope="row">
                  <span>{row}</span>
                  {own && (
                    <select
                      aria-label={`Row ${row}`}
                      value={roleOf(own, row)}
                      onChange={(event) => setRole(event.currentTarget.value)}
                    >
                      <option value="record">Record</option>
                      <option value="headings">Headings</option>
                      <option value="other">No record</option>
                    </select>
                  )}
                </th>
                {columns.map((column) => {
                  const holder = found.find(({ area }) => holds(area, row, column));
                  const isMatched =
                    holder?.table.keepsOthers ||
                    holder?.table.columns.some(
                      ({ position, field }) => position === column && field,
                    );
                  return (
                    <td key={column} class={holder && isMatched ? roleOf(holder, row) : "other"}>
                      {texts.get(column)}
                    </td>
                  );
                })}
              </tr>,
            ];
          })}
        </tbody>
      </table>
      {found.some(({ table }) => (table.rows.at(-1)?.[0] ?? 0) > (sheet.rows.at(-1)?.[0] ?? 0)) && (
        <p class="faint">The rows below these are read too.</p>
      )}
    </div>
  );
}

function FieldChoice({
  choice,
  table,
  change,
  position,
}: Drawn & { table: TableRecipe; position: number }) {
  const column = table.columns.find((own) => own.position === position);
  if (column === undefined) return null;
  const [field, { suggestion }, labels] = [
    fieldOf(choice, table, column),
    column,
    new Map(table.fields),
  ];
  const assign = (name: string) => change(withField(choice, table, column, name || null));
  const isJoined =
    field !== null &&
    table.columns.some((other) => other !== column && fieldOf(choice, table, other) === field);
  return (
    <>
      <select
        aria-label={`Column ${column.heading}`}
        class={field === null ? "unmatched" : ""}
        value={field ?? ""}
        onChange={(event) => assign(event.currentTarget.value)}
      >
        <option value="">{table.keepsOthers ? "Its own field" : "Leave out"}</option>
        {table.fields.map(([name, label]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </select>
      {isJoined && <span class="faint">joined</span>}
      {field === null && suggestion !== null && (
        <button type="button" class="link" onClick={() => assign(suggestion)}>
          Perhaps {labels.get(suggestion) ?? suggestion}?
        </button>
      )}
    </>
  );
}
