// Tabulator scrolls, sizes and selects. The cells' contents are drawn here, and only ever as text.

import {
  FrozenColumnsModule,
  InteractionModule,
  KeybindingsModule,
  ResizeColumnsModule,
  ResizeTableModule,
  type RowComponent,
  SelectRangeModule,
  Tabulator,
} from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.min.css";
import type { Finding, RecordId, Row, Table } from "../engine/protocol.ts";
import { numberIn, type Range } from "./changes.ts";

declare module "tabulator-tables" {
  interface Options {
    selectableRangeAutoFocus?: boolean;
  }
}

Tabulator.registerModule([
  FrozenColumnsModule,
  InteractionModule,
  KeybindingsModule,
  ResizeColumnsModule,
  ResizeTableModule,
  SelectRangeModule,
]);

/** As `grid.css` sets it. */
const ROW_HEIGHT = 30;

const MAX_WIDTH = 250;

/** The findings on a row, by column. Those on the record as a whole stand in the first. */
export type Marks = Map<RecordId, Map<number, Finding>>;

/** A width for each column that fits its heading and most of its cells. Long texts share any room that is left. */
function widthsOf({ columns, rows }: Table, element: HTMLElement): number[] {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  pen.font = `600 14px ${getComputedStyle(element).fontFamily}`;
  const sample = rows.filter((_, index) => index % Math.ceil(rows.length / 100) === 0);
  const wanted = columns.map(({ label }, column) => {
    const texts = sample.map((row) => row.cells[column] ?? "").sort((a, b) => a.length - b.length);
    const usual = pen.measureText(texts[Math.floor(texts.length * 0.9)]?.slice(0, 200) ?? "").width;
    return Math.ceil(
      Math.max(usual + 24, pen.measureText(label).width + 38, column === 0 ? 140 : 72),
    );
  });
  const [narrow, long] = [
    wanted.filter((width) => width <= MAX_WIDTH),
    wanted.filter((width) => width > MAX_WIDTH),
  ];
  const share =
    (element.clientWidth - 16 - narrow.reduce((sum, width) => sum + width, 0)) / long.length;
  // The first column stays in place, and must leave room for the others.
  return wanted.map((width, column) =>
    Math.min(
      width,
      Math.max(share || 0, MAX_WIDTH),
      column === 0 ? element.clientWidth / 2 : width,
    ),
  );
}

export class Surface {
  /** The element that scrolls, and that has the keyboard. */
  scroller!: HTMLElement;
  headings: HTMLElement[] = [];
  rows: Row[] = [];
  readonly ready: Promise<void>;
  readonly #grid: Tabulator;
  readonly #id = `grid${Math.random().toString(36).slice(2)}`;
  #places = new Map<RecordId, number>();
  #marks: Marks = new Map();
  /** The rows that have elements. */
  #drawn = new Map<RecordId, RowComponent>();
  #isMoving = false;

  constructor(element: HTMLElement, table: Table, label: string, onSelect: (range: Range) => void) {
    const off = [
      "navNext",
      "navPrev",
      "scrollPageUp",
      "scrollPageDown",
      "scrollToStart",
      "scrollToEnd",
    ];
    this.#grid = new Tabulator(element, {
      height: "100%",
      rowHeight: ROW_HEIGHT,
      renderVerticalBuffer: 4 * ROW_HEIGHT,
      columns: widthsOf(table, element).map((width, column) => ({
        title: "",
        field: `c${column}`,
        width,
        resizable: "header",
      })),
      selectableRange: 1,
      selectableRangeColumns: true,
      selectableRangeAutoFocus: false,
      keybindings: Object.fromEntries(off.map((name) => [name, false])),
      rowFormatter: (row) => {
        this.#drawn.set(row.getIndex(), row);
        this.#draw(row);
      },
    });
    // One click makes several changes, of which only the last is meant.
    let isDue = false;
    const report = () => {
      if (this.#isMoving || isDue) return;
      isDue = true;
      queueMicrotask(() => {
        isDue = false;
        this.#announce();
        onSelect(this.range);
      });
    };
    this.#grid.on("rangeAdded", report);
    this.#grid.on("rangeChanged", report);
    this.ready = new Promise((resolve) => {
      this.#grid.on("tableBuilt", () => {
        this.#adopt(element, label);
        resolve();
      });
    });
  }

  /** Moves the role of a grid to the element that has the keyboard, as screen readers expect. */
  #adopt(element: HTMLElement, label: string): void {
    const part = (name: string) => element.querySelector(`.tabulator-${name}`) as HTMLElement;
    this.scroller = part("tableholder");
    this.headings = [...element.querySelectorAll<HTMLElement>(".tabulator-col-title")];
    for (const heading of this.headings) heading.replaceChildren();
    for (const name of ["role", "aria-owns"]) element.removeAttribute(name);
    part("header").removeAttribute("tabindex");
    part("header-contents").id = `${this.#id}-head`;
    part("header-contents").role = "rowgroup";
    part("header").removeAttribute("role");
    part("table").id = `${this.#id}-body`;
    Object.assign(this.scroller, { role: "grid", ariaLabel: label, ariaMultiSelectable: "true" });
    this.scroller.setAttribute("aria-owns", `${this.#id}-head ${this.#id}-body`);
    this.scroller.style.scrollPaddingLeft = `${this.headings[0]?.closest<HTMLElement>(".tabulator-col")?.offsetWidth}px`;
  }

  #draw(component: RowComponent): void {
    const place = this.#places.get(component.getIndex()) ?? -1;
    const row = this.rows[place];
    if (row === undefined) return;
    const marks = this.#marks.get(row.record);
    component.getElement().ariaRowIndex = `${place + 2}`;
    component.getElement().dataset.state = row.isNew
      ? "new"
      : row.changed.length > 0
        ? "changed"
        : "";
    for (const [column, cell] of component.getCells().entries()) {
      const [element, text, finding] = [
        cell.getElement(),
        row.cells[column] ?? "",
        marks?.get(column),
      ];
      const isChanged = row.changed.includes(column);
      if (element.textContent !== text) element.textContent = text;
      if (column === 0) element.dataset.label = row.label;
      const looks = [
        row.nested.includes(column) ? "nested" : column > 0 && numberIn(text) !== null && "number",
        isChanged && "changed",
        finding?.severity,
      ];
      const look = looks.filter(Boolean).join(" ");
      if ((element.dataset.look ?? "") !== look) element.dataset.look = look;
      const title = finding?.message.replaceAll("`", "") ?? (isChanged ? "Changed" : "");
      if (element.title !== title) element.title = title;
    }
  }

  #cell(row: number, column: number) {
    const component = this.rows[row] && this.#grid.getRow(this.rows[row].record);
    return component ? component.getCells()[column] : undefined;
  }

  #announce(): void {
    const { top, left } = this.range;
    const cell = this.#cell(top, left)?.getElement();
    this.scroller.removeAttribute("aria-activedescendant");
    if (cell === undefined) return;
    cell.id = `${this.#id}-${this.rows[top]?.record}-${left}`;
    this.scroller.setAttribute("aria-activedescendant", cell.id);
  }

  get range(): Range {
    const [range] = this.#grid.getRanges();
    if (!range) return { top: 0, bottom: 0, left: 0, right: 0 };
    return {
      top: range.getTopEdge(),
      bottom: range.getBottomEdge(),
      left: range.getLeftEdge(),
      right: range.getRightEdge(),
    };
  }

  get rowsInSight(): number {
    return Math.floor(this.scroller.clientHeight / ROW_HEIGHT);
  }

  /** Shows `rows`. If they are the same records in the same order, only what differs is drawn again. */
  show(rows: Row[], marks: Marks): void {
    const [before, oldMarks, { left }] = [this.rows, this.#marks, this.range];
    [this.rows, this.#marks] = [rows, marks];
    if (
      rows.length === before.length &&
      rows.every((row, place) => row.record === before[place]?.record)
    ) {
      for (const [record, component] of this.#drawn) {
        const place = this.#places.get(record) ?? -1;
        if (rows[place] !== before[place] || marks.get(record) !== oldMarks.get(record))
          this.#draw(component);
      }
      return;
    }
    this.#places = new Map(rows.map((row, place) => [row.record, place]));
    this.#drawn.clear();
    this.scroller.ariaRowCount = `${rows.length + 1}`;
    this.#quietly(() => {
      const { scrollTop, scrollLeft } = this.scroller;
      this.#grid.rowManager.setData(rows.map(({ record }) => ({ id: record })));
      this.scroller.scrollTo(scrollLeft, scrollTop);
    });
    this.select({ top: 0, bottom: 0, left, right: left });
  }

  /** Selects cells without reporting it. */
  select({ top, bottom, left, right }: Range): void {
    const [start, end] = [this.#cell(top, left), this.#cell(bottom, right)];
    if (start && end) {
      this.#quietly(() => {
        // Otherwise a column that was selected by its heading would stay selected whole.
        this.#grid.modules.selectRange.selecting = "cell";
        this.#grid.getRanges()[0]?.setBounds(start, end);
      });
    }
    this.#announce();
  }

  /** Scrolls a cell into sight, and gives its element. */
  reveal(row: number, column: number): HTMLElement | undefined {
    const { scrollTop, clientHeight } = this.scroller;
    const wanted = Math.min(
      Math.max(scrollTop, (row + 1) * ROW_HEIGHT - clientHeight),
      row * ROW_HEIGHT,
    );
    if (wanted !== scrollTop) {
      this.scroller.scrollTop = wanted;
      // The browser would tell Tabulator only at the next frame.
      this.scroller.dispatchEvent(new Event("scroll"));
    }
    const cell = this.#cell(row, column)?.getElement();
    if (cell) this.revealColumn(cell, column);
    return cell;
  }

  revealColumn({ offsetLeft, offsetWidth, parentElement }: HTMLElement, column: number): void {
    const { scrollLeft, clientWidth } = this.scroller;
    const frozen = (parentElement?.firstElementChild as HTMLElement | null)?.offsetWidth ?? 0;
    if (column > 0)
      this.scroller.scrollLeft = Math.min(
        Math.max(scrollLeft, offsetLeft + offsetWidth - clientWidth),
        offsetLeft - frozen,
      );
  }

  /** Fits the rows under headings whose height has changed. */
  resize(): void {
    this.#quietly(() => {
      this.#grid.columnManager.verticalAlignHeaders();
      this.#grid.rowManager.adjustTableSize();
    });
  }

  destroy(): void {
    this.ready.then(() => this.#grid.destroy());
  }

  #quietly(action: () => void): void {
    this.#isMoving = true;
    action();
    this.#isMoving = false;
  }
}
