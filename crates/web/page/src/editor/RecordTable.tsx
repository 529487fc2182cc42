// A table that can be searched and sorted. Only the rows in sight exist, so its length costs nothing.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Finding, Row, Table } from "../engine/protocol.ts";
import { Icon } from "../widgets/Icon.tsx";

/** The height of a row in pixels, as `editor.css` sets it. */
const ROW_HEIGHT = 34;

/** Rows drawn beyond each edge, so that quick scrolling shows no gap. */
const MARGIN = 8;

/** The drawn rows move on in steps of this many, so that most frames of a scroll draw nothing. */
const STRIDE = 16;

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

interface Order {
  column: number;
  direction: "ascending" | "descending";
}

/** Case and accents do not count in a search. */
function plain(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function matching(rows: Row[], search: string): Row[] {
  const words = plain(search).split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  const hasAll = (text: string) => words.every((word) => text.includes(word));
  const found = rows.filter((row) => hasAll(plain(`${row.cells.join(" ")} ${row.text}`)));
  // Whoever types a name wants that record before those that mention it.
  const rank = (row: Row) => (hasAll(plain(row.cells[0] ?? "")) ? 0 : 1);
  return found.sort((a, b) => rank(a) - rank(b));
}

function compareCells(a: string, b: string): number {
  // Text order would put 0.5 before 0.25, and -1 before -2.
  const difference = Number(a) - Number(b);
  return Number.isNaN(difference) ? collator.compare(a, b) : difference;
}

function sorted(rows: Row[], { column, direction }: Order): Row[] {
  const sign = direction === "ascending" ? 1 : -1;
  return rows.toSorted((first, second) => {
    const [a = "", b = ""] = [first.cells[column], second.cells[column]];
    // Blank cells go last in either direction.
    return a === "" || b === "" ? b.length - a.length : sign * compareCells(a, b);
  });
}

/** A width for each column that fits most of its cells. */
function widthsOf({ columns, rows }: Table): number[] {
  return columns.map((heading, column) => {
    const lengths = rows.map((row) => row.cells[column]?.length ?? 0).sort((a, b) => a - b);
    const usual = lengths[Math.floor(lengths.length * 0.9)] ?? 0;
    return Math.min(Math.max(usual, heading.length + 2), 32) * 7.5 + (column === 0 ? 56 : 28);
  });
}

interface Props {
  table: Table;
  search?: string;
  selected?: number | null;
  findings: Finding[];
  onSelect?(record: number): void;
}

export function RecordTable({ table, search = "", selected, findings, onSelect }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [order, setOrder] = useState<Order | null>(null);
  const [topRow, setTopRow] = useState(0);
  const widths = useMemo(() => widthsOf(table), [table]);
  const rows = useMemo(() => {
    const found = matching(table.rows, search);
    return order ? sorted(found, order) : found;
  }, [table, search, order]);
  const position = rows.findIndex((row) => row.record === selected);

  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [search, order]);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || position < 0) return;
    const lowest = (position + 2) * ROW_HEIGHT - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), position * ROW_HEIGHT);
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent) => {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
    const step = { ...steps, Home: -rows.length, End: rows.length }[event.key];
    if (step === undefined || !onSelect) return;
    event.preventDefault();
    const row = rows[Math.min(Math.max(position + step, 0), rows.length - 1)];
    if (row) onSelect(row.record);
  };
  const sortBy = (column: number) => {
    if (order?.column !== column) setOrder({ column, direction: "ascending" });
    else setOrder(order.direction === "ascending" ? { column, direction: "descending" } : null);
  };
  const worstOf = (record: number) =>
    (["error", "warning"] as const).find((severity) =>
      findings.some((finding) => finding.record === record && finding.severity === severity),
    );

  const first = Math.max(Math.min(topRow, rows.length - 1) - MARGIN, 0);
  const drawn = rows.slice(
    first,
    first + Math.ceil(innerHeight / ROW_HEIGHT) + STRIDE + 2 * MARGIN,
  );
  return (
    <div
      class="grid"
      ref={scroller}
      onScroll={(event) =>
        setTopRow(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT / STRIDE) * STRIDE)
      }
    >
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's pattern for a grid
        role="grid"
        tabIndex={0}
        aria-label={table.title}
        aria-rowcount={rows.length + 1}
        aria-activedescendant={position < 0 ? undefined : `record-${selected}`}
        style={{ minWidth: `${widths.reduce((sum, width) => sum + width, 0)}px` }}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr aria-rowindex={1}>
            {table.columns.map((heading, column) => (
              <th
                key={heading}
                style={{ width: `${widths[column]}px` }}
                aria-sort={order?.column === column ? order.direction : undefined}
              >
                <button type="button" onClick={() => sortBy(column)}>
                  {heading}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap rows={first} />
          {drawn.map(({ record, cells }, index) => {
            const severity = worstOf(record);
            return (
              <tr
                key={record}
                id={`record-${record}`}
                aria-rowindex={first + index + 2}
                aria-selected={record === selected}
                onClick={() => onSelect?.(record)}
              >
                {cells.map((cell, column) => (
                  <td key={table.columns[column]}>
                    {column === 0 && severity && <Icon name={severity} />}
                    {cell}
                  </td>
                ))}
              </tr>
            );
          })}
          <Gap rows={rows.length - first - drawn.length} />
        </tbody>
      </table>
      {rows.length === 0 && search !== "" && <p class="empty">Nothing matches “{search}”.</p>}
    </div>
  );
}

/** Takes the room of rows that are out of sight. */
function Gap({ rows }: { rows: number }) {
  return rows > 0 ? <tr class="gap" style={{ height: `${rows * ROW_HEIGHT}px` }} /> : null;
}
