// A table that works as a spreadsheet does. It reports each change as a batch, and makes none itself.

import { type Ref, render } from "preact";
import { useImperativeHandle, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Address, isWithin } from "../engine/address.ts";
import type { Finding, RecordId, Row, Table } from "../engine/protocol.ts";
import { showAlert } from "../tasks.ts";
import { type Arrangement, arranged, filterOf, type Order, sorted } from "./arrangement.ts";
import { CellInput, type CellInputHandle } from "./CellInput.tsx";
import {
  type Batch,
  cellsOf,
  fillDown,
  paste,
  type Range,
  type Selection,
  setAll,
} from "./changes.ts";
import { fromText, toHtml, toText } from "./clipboard.ts";
import { Heading } from "./Heading.tsx";
import { type Marks, Surface } from "./surface.ts";

export interface GridHandle {
  selection(): Selection | undefined;
  focus(): void;
}

interface Props {
  table: Table;
  label: string;
  findings?: Finding[];
  /** The records that a search has not found. */
  missed?: Set<RecordId>;
  showsFilters?: boolean;
  /** The record whose row is to be selected. */
  record?: RecordId | null;
  handle?: Ref<GridHandle>;
  onSelect?(record: RecordId): void;
  /** Without this, the table cannot be edited. */
  onChange?(batch: Batch): void;
  /** The user wants to edit nested fields. */
  onOpen?(record: RecordId, address: Address): void;
}

function marksOf({ columns }: Table, findings: Finding[]): Marks {
  const marks: Marks = new Map();
  for (const finding of findings.toSorted(
    (a, b) => Number(a.severity === "error") - Number(b.severity === "error"),
  )) {
    if (finding.record === null || finding.severity === "note") continue;
    const column = columns.findIndex(({ address }) => isWithin(finding.address, address));
    marks.set(
      finding.record,
      (marks.get(finding.record) ?? new Map()).set(Math.max(column, 0), finding),
    );
  }
  return marks;
}

const NO_FINDINGS: Finding[] = [];

export function Grid(props: Props) {
  const { table, label, findings = NO_FINDINGS, missed, showsFilters = false, record } = props;
  const [host, input] = [useRef<HTMLDivElement>(null), useRef<CellInputHandle>(null)];
  const [surface, setSurface] = useState<Surface>();
  const [order, setOrder] = useState<Order | null>(null);
  const [filters, setFilters] = useState<Record<string, string>>({});
  const latest = useRef(props);
  latest.current = props;
  const keys = useMemo(
    () => table.columns.map(({ address }) => JSON.stringify(address)),
    [table.columns],
  );
  const layout = keys.join();

  const arrangement = useMemo((): Arrangement => {
    const tests = keys.flatMap((key, column) =>
      showsFilters && filters[key] ? [[column, filterOf(filters[key])] as const] : [],
    );
    const isHidden = (row: Row) =>
      missed?.has(row.record) || !tests.every(([column, test]) => test(row.cells[column] ?? ""));
    const inOrder = order && sorted(table.rows, keys.indexOf(order.column), order.direction);
    return {
      hidden: new Set(table.rows.filter(isHidden).map((row) => row.record)),
      places: inOrder && new Map(inOrder.map((row, place) => [row.record, place])),
    };
  }, [order, filters, showsFilters, missed]);
  const rows = useMemo(() => arranged(table.rows, arrangement), [table, arrangement]);
  const marks = useMemo(() => marksOf(table, findings), [layout, findings]);

  useLayoutEffect(() => {
    const element = host.current?.appendChild(document.createElement("div")) as HTMLElement;
    const hadKeyboard = host.current?.dataset.hadKeyboard === "true";
    const made = new Surface(element, table, label, ({ top, left, right }) => {
      const row = made.rows[top];
      if (left === right && made.scroller.scrollLeft > 0)
        made.revealColumn(made.headings[left]?.closest(".tabulator-col") as HTMLElement, left);
      if (row) latest.current.onSelect?.(row.record);
    });
    let isWanted = true;
    made.ready.then(() => {
      if (isWanted) setSurface(made);
      if (isWanted && hadKeyboard) made.scroller.focus();
    });
    return () => {
      isWanted = false;
      if (host.current)
        host.current.dataset.hadKeyboard = `${element.contains(document.activeElement)}`;
      setSurface(undefined);
      made.destroy();
      element.remove();
    };
  }, [layout]);

  useLayoutEffect(() => {
    for (const [column, element] of surface?.headings.entries() ?? []) {
      const key = keys[column] ?? "";
      const direction = order?.column === key ? order.direction : null;
      element.closest(".tabulator-col")?.setAttribute("aria-sort", direction ?? "none");
      const heading = (
        <Heading
          label={table.columns[column]?.label ?? ""}
          direction={direction}
          filter={showsFilters ? (filters[key] ?? "") : null}
          onSort={(next) => setOrder(next && { column: key, direction: next })}
          onFilter={(text) => setFilters((others) => ({ ...others, [key]: text }))}
        />
      );
      render(heading, element);
    }
  }, [surface, order, filters, showsFilters]);
  useLayoutEffect(() => surface?.resize(), [surface, showsFilters]);

  const shownArrangement = useRef(arrangement);
  useLayoutEffect(() => {
    if (!surface) return;
    const isRearranged = shownArrangement.current !== arrangement;
    shownArrangement.current = arrangement;
    if (isRearranged) surface.scroller.scrollTop = 0;
    const { top: was, left } = surface.range;
    const before = surface.rows[was]?.record;
    surface.show(rows, marks);
    const placeOf = (wanted: RecordId | null | undefined) =>
      rows.findIndex((row) => row.record === wanted);
    const isAsInFile = arrangement.places === null && arrangement.hidden.size === 0;
    const selectRow = (top: number) => surface.select({ top, bottom: top, left, right: left });
    if (isRearranged || (before !== undefined && placeOf(before) < 0 && !isAsInFile)) {
      // Only the grid knows which row has taken the place of a deleted one.
      const top = isRearranged ? 0 : Math.min(was, rows.length - 1);
      selectRow(top);
      if (rows[top]) props.onSelect?.(rows[top].record);
    } else if (placeOf(record) < 0) {
      // The form may show a record that is filtered out. It stays out, or the next change would reach it.
      if (placeOf(before) !== surface.range.top) selectRow(Math.max(placeOf(before), 0));
    } else if (placeOf(record) !== surface.range.top || before !== record) {
      selectRow(placeOf(record));
      surface.reveal(placeOf(record), left);
    }
  }, [surface, rows, marks, record]);

  const selection = (): Selection | undefined =>
    surface && { ...surface.range, table, rows: surface.rows };
  useImperativeHandle(props.handle ?? null, () => ({
    selection,
    focus: () => surface?.scroller.focus(),
  }));

  const act = (batchOf: (selected: Selection) => Batch) => {
    const selected = selection();
    try {
      if (selected) props.onChange?.(batchOf(selected));
    } catch (error) {
      showAlert(error);
    }
  };
  const moveTo = (row: number, column: number) => {
    if (!surface) return;
    const [top, left] = [
      Math.min(Math.max(row, 0), rows.length - 1),
      Math.min(Math.max(column, 0), keys.length - 1),
    ];
    surface.select({ top, bottom: top, left, right: left });
    surface.reveal(top, left);
    if (rows[top]) props.onSelect?.(rows[top].record);
  };
  /** Opens the first selected cell, with its text or without. */
  const startTyping = (keepsText: boolean) => {
    const { top = 0, left = 0 } = surface?.range ?? {};
    const [row, column] = [rows[top], table.columns[left]];
    if (!surface || !row || !column || !props.onChange) return false;
    if (row.nested.includes(left)) {
      props.onOpen?.(row.record, column.address);
      return false;
    }
    moveTo(top, left);
    const name = `${column.label} of ${row.label}`;
    input.current?.open(
      surface.reveal(top, left) as HTMLElement,
      name,
      row.cells[left] ?? "",
      keepsText,
      (text, move) => {
        const edits = [
          {
            action: "setCell" as const,
            record: row.record,
            address: column.address,
            text: text ?? "",
          },
        ];
        if (text !== null)
          latest.current.onChange?.({ label: `Change ${name}`, edits, remarks: [] });
        if (move === null) return;
        surface.scroller.focus();
        moveTo(top + move[0], left + move[1]);
      },
    );
    return true;
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (!surface || event.target !== surface.scroller) return;
    const { top, left } = surface.range;
    // AltGr, with which many keyboards type signs, counts as Control and Alt.
    const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
    const all: Range = { top: 0, bottom: rows.length - 1, left: 0, right: keys.length - 1 };
    const next = left + (event.shiftKey ? -1 : 1);
    const actions: Record<string, (() => unknown) | false> = {
      Enter: () => startTyping(true),
      F2: () => startTyping(true),
      Delete: () => act((selected) => setAll(selected, "")),
      Backspace: () => act((selected) => setAll(selected, "")),
      // At either end of a row, Tab leaves the table.
      Tab: next in keys && (() => moveTo(top, next)),
      Home: () => moveTo(isCommand ? 0 : top, 0),
      End: () => moveTo(isCommand ? all.bottom : top, all.right),
      PageUp: () => moveTo(top - surface.rowsInSight, left),
      PageDown: () => moveTo(top + surface.rowsInSight, left),
      d: isCommand && (() => act(fillDown)),
      a: isCommand && (() => surface.select(all)),
    };
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isText =
      !isCommand && ([...event.key].length === 1 || ["Dead", "Process"].includes(event.key));
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      action();
    } else if (isText && !startTyping(false)) {
      event.preventDefault();
    }
  };

  // The browser aims these at its own selection of text, which need not lie in the table.
  const onClipboard = useRef((_: ClipboardEvent) => {});
  onClipboard.current = (event) => {
    const [selected, data] = [selection(), event.clipboardData];
    if (!selected || !data || document.activeElement !== surface?.scroller) return;
    event.preventDefault();
    if (event.type === "paste") {
      if (data.types.includes("text/plain"))
        act(() => paste(selected, fromText(data.getData("text/plain"))));
      return;
    }
    data.setData("text/plain", toText(cellsOf(selected)));
    data.setData("text/html", toHtml(cellsOf(selected)));
    if (event.type === "cut") act(() => setAll(selected, ""));
  };
  useLayoutEffect(() => {
    const stop = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const) {
      document.addEventListener(type, (event) => onClipboard.current(event), {
        signal: stop.signal,
      });
    }
    return () => stop.abort();
  }, []);

  const onDoubleClick = ({ target }: MouseEvent) =>
    (target as HTMLElement).closest(".tabulator-cell") && startTyping(true);
  const onHeadingClick = ({ target }: MouseEvent) =>
    (target as HTMLElement).matches(".tabulator-col :not(input)") &&
    !(target as HTMLElement).closest("button") &&
    surface?.scroller.focus();
  return (
    <div class="grid">
      {/* biome-ignore lint/a11y: the grid inside has the role and the keyboard */}
      <div
        class="host"
        ref={host}
        onKeyDownCapture={onKeyDown}
        onDblClick={onDoubleClick}
        onClick={onHeadingClick}
      />
      <CellInput handle={input} />
      {rows.length === 0 && (
        <p class="empty">
          {table.rows.length > 0 ? "No row of this table matches." : "There are no records yet."}
        </p>
      )}
    </div>
  );
}
