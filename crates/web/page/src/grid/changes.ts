// What pasting, filling and calculating do to a table's cells, as one batch of edits.

import type { Edit, Entry, Row, Table } from "../engine/protocol.ts";
import { Refusal } from "../engine/refusal.ts";
import { count } from "../words.ts";

/** A rectangle of the rows as they are shown, with both its edges. */
export interface Range {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** The selected cells. */
export interface Selection extends Range {
  table: Table;
  rows: Row[];
}

export interface Batch {
  label: string;
  edits: Edit[];
  remarks: string[];
}

const NESTED = "left out: nested fields, which only the form changes";

/** The number that is all of `text`. */
export function numberIn(text: string): number | null {
  return /^\s*[-+]?(\d+\.?\d*|\.\d+)\s*$/.test(text) ? Number(text) : null;
}

export function cellsOf({ rows, top, bottom, left, right }: Selection): string[][] {
  return rows.slice(top, bottom + 1).map(({ cells }) => cells.slice(left, right + 1));
}

/** Gives each selected cell the text that `textOf` has for it, by its place in the selection. */
function change(
  verb: string,
  selection: Selection,
  textOf: (old: string, down: number, across: number) => string | undefined,
): Batch {
  const { table, rows, top, bottom, left, right } = selection;
  const edits: Edit[] = [];
  let hasNested = false;
  for (const [down, row] of rows.slice(top, bottom + 1).entries()) {
    for (const [across, { address }] of table.columns.slice(left, right + 1).entries()) {
      const old = row.cells[left + across] ?? "";
      const text = textOf(old, down, across);
      if (text === undefined || text === old) continue;
      if (row.nested.includes(left + across)) hasNested = true;
      else edits.push({ action: "setCell", record: row.record, address, text });
    }
  }
  const remarks = hasNested ? [NESTED] : [];
  return { label: `${verb} ${count(edits.length, "cell")}`, edits, remarks };
}

export function setAll(selection: Selection, text: string): Batch {
  return change(text === "" ? "Clear" : "Set", selection, () => text);
}

/** Copies the first selected row into the others, or else the row above into the only one. */
export function fillDown(selection: Selection): Batch {
  const { rows, top, bottom, left } = selection;
  const source = rows[top === bottom ? top - 1 : top];
  const textOf = (across: number) =>
    source?.nested.includes(left + across) ? undefined : source?.cells[left + across];
  return change("Fill", selection, (_old, _down, across) => textOf(across));
}

export function calculate(
  selection: Selection,
  formula: (value: number) => number,
  rounds: boolean,
): Batch {
  let others = 0;
  const batch = change("Change", selection, (old) => {
    const value = numberIn(old);
    if (value === null) {
      others += Number(old !== "");
      return undefined;
    }
    // A spreadsheet keeps as many digits, so that 0.1 + 0.2 is 0.3, and rounds a half away from zero.
    const exact = Number(formula(value).toPrecision(15));
    const result = rounds ? Math.sign(exact) * Math.round(Math.abs(exact)) : exact;
    if (result === value) return undefined;
    const text = (result + 0).toLocaleString("en", {
      useGrouping: false,
      maximumFractionDigits: 10,
    });
    return old.trim().startsWith("+") && result > 0 ? `+${text}` : text;
  });
  if (others > 0) batch.remarks.push(`left out: ${count(others, "cell")} without a plain number`);
  return batch;
}

/** Pastes at the selection, which is filled if it has room for several copies. Rows past the last are added. */
export function paste(selection: Selection, cells: string[][]): Batch {
  const { table, rows, top, bottom, left, right } = selection;
  const [height, width] = [
    cells.length,
    cells.reduce((most, row) => Math.max(most, row.length), 1),
  ];
  if (left + width > table.columns.length) {
    const message = `what you copied has ${count(width, "column")}, and there is room for ${table.columns.length - left}`;
    throw Refusal.of("no-room", message, "paste it further left, or copy less");
  }
  const span = (selected: number, size: number) => (selected % size === 0 ? selected : size);
  const area = {
    ...selection,
    bottom: top + span(bottom - top + 1, height) - 1,
    right: left + span(right - left + 1, width) - 1,
  };
  // What sums up a cell's nested fields is no value, in whichever row of its column it is pasted.
  const summaries = table.columns.map(() => new Set<string | undefined>());
  for (const { cells, nested } of table.rows)
    for (const column of nested) if (cells[column]) summaries[column]?.add(cells[column]);
  const isSummary = (text: string | undefined, column: number) => summaries[column]?.has(text);
  const batch = change("Paste", area, (_, down, across) => {
    const text = cells[down % height]?.[across % width];
    return isSummary(text, left + across) ? undefined : text;
  });
  if (cells.some((texts) => texts.some((text, across) => isSummary(text, left + across))))
    batch.remarks = [NESTED];
  const more = cells.slice(rows.length - top).filter((row) => row.some(Boolean));
  if (more.length === 0) return batch;
  if (table.prompts === null || left > 0) {
    const message = `what you copied has ${count(height, "row")}, and there is room for ${rows.length - top}`;
    throw Refusal.of(
      "no-room",
      message,
      table.prompts && "to add records, paste whole rows into the first column",
    );
  }
  const isNested = table.columns.map(
    (_, column) =>
      2 * table.rows.filter(({ nested }) => nested.includes(column)).length > table.rows.length,
  );
  if (more.some((texts) => texts.some((text, column) => text && isNested[column])))
    batch.remarks = [NESTED];
  for (const texts of more) {
    const entries = table.columns.flatMap(({ address }, column): Entry[] => {
      const text = texts[column];
      return text && !isNested[column] && !isSummary(text, column) ? [[address, text]] : [];
    });
    batch.edits.push({
      action: "add",
      kind: table.kind,
      path: table.path,
      beside: rows.at(-1)?.record ?? null,
      entries,
    });
  }
  return { ...batch, label: `${batch.label} and ${count(more.length, "new row")}` };
}
