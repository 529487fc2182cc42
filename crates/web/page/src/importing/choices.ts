// What the user has decided about their own sheet. It starts from the engine's guesses.

import { signal } from "@preact/signals";
import type { Output } from "../conversion/TargetPicker.tsx";
import { jobs } from "../engine/client.ts";
import type {
  ColumnRecipe,
  Decision,
  Recipe,
  SheetCells,
  TableChoice,
  TableRecipe,
} from "../engine/protocol.ts";
import { originalStemOf, pathIn, STAGES } from "../files/files.ts";
import type { Given } from "../files/picking.ts";
import { bench } from "../work/bench.ts";
import { areaOf, holds } from "./ranges.ts";

export interface Importing {
  sheet: Given;
  /** The new file to make. Without one, the rows go into the open data. */
  output: Output | null;
  decisions: Decision[];
  /** The tables to read, once the user has changed anything about one. */
  tables: TableChoice[] | null;
  /** The taken names whose records may be changed. */
  replaced: string[];
  allowErrors: boolean;
}

/** What a map puts between the columns of one field. */
const JOINER = " + ";

export const importing = signal<Importing | null>(null);

export function decide(changes: Partial<Importing>): void {
  const choices = importing.peek();
  importing.value = choices && { ...choices, allowErrors: false, ...changes };
}

export function wholeSheet(sheet: string | null): TableChoice {
  return {
    sheet,
    range: null,
    header: null,
    kind: null,
    skip: [],
    keep: [],
    hidden: false,
    fields: {},
    rename: {},
  };
}

/** The choices that say what the engine has guessed, and no more than tells the tables apart. */
export function choicesOf({ sheets, tables }: Recipe): TableChoice[] {
  return tables.map((table) => {
    const others = tables.filter((other) => other !== table && other.sheet === table.sheet);
    const isLowest = others.every((other) => areaOf(other.range).top <= areaOf(table.range).bottom);
    // Rows that are added to the sheet later must not fall outside.
    const range =
      others.length === 0 ? null : isLowest ? table.range.replace(/\d+$/, "") : table.range;
    // The one sheet of a text file is named after the file, which may be renamed.
    return { ...wholeSheet(sheets.length > 1 ? table.sheet : null), range, kind: table.kind };
  });
}

/** The tables that the engine has found where `choice` points. */
export function tablesFor({ sheet, range }: TableChoice, { tables }: Recipe): TableRecipe[] {
  const isInside = (table: TableRecipe) =>
    holds(areaOf(range), areaOf(table.range).bottom, areaOf(table.range).left);
  return tables.filter((table) => (sheet === null || table.sheet === sheet) && isInside(table));
}

/** What a map calls a column. */
function nameOf({ columns }: TableRecipe, { heading, position }: ColumnRecipe): string {
  const isClear =
    !heading.includes(JOINER) && columns.filter((other) => other.heading === heading).length === 1;
  return isClear ? heading : `#${position + 1}`;
}

/** What has been chosen stands in for the engine's answer until that comes. */
export function fieldOf(
  { fields }: TableChoice,
  table: TableRecipe,
  column: ColumnRecipe,
): string | null {
  const own = Object.entries(fields).find(([, columns]) =>
    columns.split(JOINER).includes(nameOf(table, column)),
  );
  return own?.[0] ?? (column.field !== null && column.field in fields ? null : column.field);
}

/** `choice` with one column in `field`. The other guesses become choices, so that one change makes no other. */
export function withField(
  choice: TableChoice,
  table: TableRecipe,
  changed: ColumnRecipe,
  field: string | null,
): TableChoice {
  const fields = Object.fromEntries(table.fields.map(([name]) => [name, ""]));
  const columns = Map.groupBy(table.columns, (column) =>
    column === changed ? field : fieldOf(choice, table, column),
  );
  // A page that stands in its book's cell has no column of its own.
  for (const { also } of table.columns) if (also) delete fields[also];
  for (const [name, own] of columns)
    if (name) fields[name] = own.map((column) => nameOf(table, column)).join(JOINER);
  return { ...choice, fields };
}

export function withRole(choice: TableChoice, row: number, isRecord: boolean): TableChoice {
  const [skip, keep] = [choice.skip, choice.keep].map((rows) =>
    rows.filter((other) => other !== row),
  ) as [number[], number[]];
  (isRecord ? keep : skip).push(row);
  return { ...choice, skip, keep };
}

async function cellsOf({ path, bytes }: Given): Promise<SheetCells[]> {
  const order = { input: path, output: pathIn(STAGES.result, "rows.json"), to: "records" };
  return (await jobs.onFiles(new Map([[path, bytes]]), { job: "recipe", order })).value.sheets;
}

/** `choice` for a new version of its sheet, unless that lacks the sheet or a column. Rows are found by their first text. */
function carriedOver(
  choice: TableChoice,
  before: SheetCells[],
  after: SheetCells[],
): TableChoice | undefined {
  const [old, now] = [before, after].map((sheets) =>
    sheets.find(({ name }) => choice.sheet === null || name === choice.sheet),
  );
  if (!old || !now) return undefined;
  const texts = new Set(now.rows.flatMap(([, cells]) => cells.map(([, text]) => text.trim())));
  const wasThere = (heading: string) =>
    old.rows.some(([, cells]) => cells.some(([, text]) => text.trim() === heading));
  const isLeft = (heading: string) => texts.has(heading) || !wasThere(heading);
  // A field whose column is gone is guessed again.
  const fields = Object.entries(choice.fields).filter(([, columns]) =>
    columns.split(JOINER).every(isLeft),
  );
  const moved = (row: number) => {
    const textOf = ([, cells]: SheetCells["rows"][number]) => cells[0]?.[1];
    const own = old.rows.find(([number]) => number === row);
    const namesakes = (sheet: SheetCells) =>
      sheet.rows.filter((other) => own && textOf(other) === textOf(own));
    const found = own && namesakes(now)[namesakes(old).indexOf(own)];
    return found ? [found[0]] : [];
  };
  const header = choice.header ? (moved(choice.header)[0] ?? null) : choice.header;
  return {
    ...choice,
    header,
    fields: Object.fromEntries(fields),
    skip: choice.skip.flatMap(moved),
    keep: choice.keep.flatMap(moved),
  };
}

/** Starts importing `sheet`. If it is a new version of the last, the choices stay. */
export async function giveSheet({ path, bytes }: Given, suggested: string | null): Promise<void> {
  const [sheet, last] = [{ path, bytes }, importing.peek()];
  if (last) {
    const [before = [], after = []] = await Promise.all(
      [last.sheet, sheet].map((given) => cellsOf(given).catch(() => [])),
    );
    const widest = ({ rows }: SheetCells) =>
      JSON.stringify(
        rows.reduce((most, row) => (row[1].length > most.length ? row[1] : most), [] as unknown[]),
      );
    const isSame =
      originalStemOf(last.sheet.path) === originalStemOf(path) ||
      (before.length > 0 && before.map(widest).join() === after.map(widest).join());
    const tables = last.tables?.flatMap((choice) => carriedOver(choice, before, after) ?? []);
    if (isSame) return decide({ sheet, tables: tables?.length ? tables : null });
  }
  const output = suggested && bench.peek() === null ? { target: suggested, name: null } : null;
  importing.value = {
    sheet,
    output,
    decisions: [],
    tables: null,
    replaced: [],
    allowErrors: false,
  };
}
