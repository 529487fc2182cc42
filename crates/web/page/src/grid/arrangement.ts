// Which rows a table shows, and in what order.

import type { RecordId, Row } from "../engine/protocol.ts";
import { folded } from "../words.ts";
import { numberIn } from "./changes.ts";

export interface Order {
  column: string;
  direction: "ascending" | "descending";
}

/** The rows as they were sorted and filtered at one moment. An edit neither moves nor hides one. */
export interface Arrangement {
  hidden: Set<RecordId>;
  /** Each row's place, unless they stand as in the file. */
  places: Map<RecordId, number> | null;
}

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** Numbers come first, then texts. */
function compareCells(a: string, b: string): number {
  const [first, second] = [numberIn(a), numberIn(b)];
  if (first !== null && second !== null) return first - second;
  return Number(first === null) - Number(second === null) || collator.compare(a, b);
}

const COMPARISONS: Record<string, (difference: number) => boolean> = {
  "<": (difference) => difference < 0,
  "<=": (difference) => difference <= 0,
  ">": (difference) => difference > 0,
  ">=": (difference) => difference >= 0,
};

/** A filter is a part of the text, `=` and the whole text, or a comparison such as `>= 100`. */
export function filterOf(filter: string): (cell: string) => boolean {
  const [, sign = "", rest = ""] = /^\s*([<>]=?|=|)\s*(.*?)\s*$/s.exec(filter) ?? [];
  const [wanted, limit, holds] = [folded(rest), numberIn(rest), COMPARISONS[sign]];
  if (holds && limit !== null) return (cell) => holds((numberIn(cell) ?? Number.NaN) - limit);
  if (sign === "=")
    return (cell) => folded(cell) === wanted || (limit !== null && numberIn(cell) === limit);
  return (cell) => folded(cell).includes(rest === "" ? "" : sign + wanted);
}

export function sorted(rows: Row[], column: number, direction: Order["direction"]): Row[] {
  const sign = direction === "ascending" ? 1 : -1;
  return rows.toSorted((first, second) => {
    const [a = "", b = ""] = [first.cells[column], second.cells[column]];
    // Blank cells go last in either direction.
    return a === "" || b === "" ? Number(a === "") - Number(b === "") : sign * compareCells(a, b);
  });
}

export function arranged(rows: Row[], { hidden, places }: Arrangement): Row[] {
  const shown = rows.filter(({ record }) => !hidden.has(record));
  const placeOf = ({ record }: Row) => places?.get(record) ?? Number.MAX_SAFE_INTEGER;
  return places ? shown.sort((a, b) => placeOf(a) - placeOf(b)) : shown;
}
