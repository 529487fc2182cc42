// The open work, what the editor shows of it, and the actions that change either.
//
// Actions take turns, so each sees all that the earlier ones did. An edit names its record by id,
// and so means the same whenever its turn comes.

import { batch, computed, signal } from "@preact/signals";
import { Engine } from "../engine/client.ts";
import type {
  Address,
  Edit,
  Form,
  OtherFile,
  RecordId,
  Summary,
  Table,
  TableName,
} from "../engine/protocol.ts";
import { Refusal } from "../engine/refusal.ts";
import { clearAlerts, showAlert, task } from "../tasks.ts";
import { count } from "../words.ts";
import {
  type Checkpoint,
  checkpointOf,
  dataOf,
  type Focus,
  isUnsaved,
  stepOf,
  type Work,
  withStep,
} from "./work.ts";

export interface View {
  /** The likeliest to be wanted come first. */
  datasets: Summary[];
  others: OtherFile[];
  table: Table | null;
  record: RecordId | null;
  /** It follows `record` after a moment. */
  form: Form | null;
  /** Changes when the form's inputs no longer stand for the same fields. */
  visit: number;
}

/** What a screen that works on the open data is given. */
export interface Bench {
  engine: Engine;
  work: Work;
  view: View;
}

/** What the last action did, and what else came of it. */
export interface Notice {
  text: string;
  details: string[];
  offersUndo: boolean;
}

export const bench = signal<Bench | null>(null);
export const notice = signal<Notice | null>(null);

/** How many inputs hold text that is no edit yet. */
export const drafts = signal(0);

/** How many actions are waiting that may move fields. The form takes no input until they are done. */
export const pendingMoves = signal(0);

/** The field that the form is to move the cursor to. */
export const wantedField = signal<Address | null>(null);

export const hasUnsavedEdits = computed(() => bench.value !== null && isUnsaved(bench.value.work));

export function datasetOf({ datasets, table }: View): Summary {
  return (datasets.find(({ path }) => path === table?.path) ?? datasets[0]) as Summary;
}

function current(): Bench {
  const open = bench.peek();
  if (open === null) throw new Error("nothing is open");
  return open;
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** Runs `action` once every earlier one has ended. */
export function inTurn<T>(label: string, action: (open: Bench) => Promise<T>): Promise<T> {
  const earlier = lastTurn;
  const result = task(label, () => earlier.then(() => action(current())));
  lastTurn = result.catch(() => {});
  return result;
}

/** Enters what is being typed, and waits until no action is left. */
export async function settle(): Promise<void> {
  for (let awaited: unknown; ; ) {
    const active = document.activeElement;
    if (active instanceof HTMLElement && active.matches("input, textarea")) active.blur();
    if (awaited === lastTurn) return;
    awaited = lastTurn;
    await lastTurn;
  }
}

/** Changes what is known about the work, other than its steps. */
export function amend(changes: Partial<Work>): void {
  const open = current();
  bench.value = { ...open, work: { ...open.work, ...changes } };
}

function show(changes: Partial<View>, work = current().work): void {
  const open = current();
  bench.value = { ...open, work, view: { ...open.view, ...changes } };
}

function moving<T>(action: Promise<T>): Promise<T> {
  pendingMoves.value++;
  return action.finally(() => pendingMoves.value--);
}

/** A game's own records come before other records, and those before a file of mere settings. */
export function rank({ isGeneric, records }: Summary): number {
  return records === 0 ? 2 : Number(isGeneric);
}

export function focusOf({ table, record }: View): Focus | null {
  return table && { table: { path: table.path, kind: table.kind }, record };
}

let visits = 0;

/** Asks `engine` what `work` looks like, as near to `focus` as there is something to see. */
export async function viewOf(engine: Engine, work: Work, focus: Focus | null): Promise<View> {
  const data = dataOf(work);
  const datasets = (await engine.ask(data, { job: "datasets" })).toSorted(
    (a, b) => rank(a) - rank(b),
  );
  const others = await engine.ask(data, { job: "passedOver" });
  const view: View = { datasets, others, table: null, record: null, form: null, visit: ++visits };
  const [first, second] = datasets;
  const isClear = first !== undefined && (second === undefined || rank(second) > rank(first));
  const dataset = focus
    ? (datasets.find(({ path }) => path === focus.table.path) ?? first)
    : isClear && first;
  if (!dataset) return view;
  const kind = (dataset.tables.find(({ kind }) => kind === focus?.table.kind) ?? dataset.tables[0])
    ?.kind;
  if (kind === undefined) return view;
  const table = await engine.ask(data, { job: "table", table: { path: dataset.path, kind } });
  const record =
    (table.rows.find((row) => row.record === focus?.record) ?? table.rows[0])?.record ?? null;
  const form = record === null ? null : await engine.ask(data, { job: "form", record });
  return { ...view, table, record, form };
}

async function refreshForm(
  { engine, work, view: { record } }: Bench,
  visit?: number,
): Promise<void> {
  const form = record === null ? null : await engine.ask(dataOf(work), { job: "form", record });
  show(visit === undefined ? { form } : { form, visit });
}

/** Shows the form of a record of the table. */
export function select(record: RecordId): void {
  if (current().view.record === record) return;
  show({ record });
  const load = async (open: Bench) => {
    if (open.view.form?.record !== open.view.record) await refreshForm(open);
  };
  inTurn("Opening the record", load).catch(showAlert);
}

/** Shows a table, with the cursor in a `field` of a `record` if those are given. */
export function showTable(
  table: TableName,
  record: RecordId | null = null,
  field: Address | null = null,
): Promise<void> {
  clearAlerts();
  const action = inTurn("Opening the table", async ({ engine, work }) => {
    show(await viewOf(engine, work, { table, record }));
    wantedField.value = field;
  });
  return moving(action).catch(showAlert);
}

/** Shows a record of the dataset at `path`, whichever table has it. */
export async function showRecord(
  path: string,
  record: RecordId,
  field: Address | null = null,
): Promise<void> {
  const { engine, work } = current();
  const { kind } = await engine.ask(dataOf(work), { job: "form", record });
  await showTable({ path, kind }, record, field);
}

/** Makes a batch of edits, which is one step of undo. It fails if the engine refuses any of them. */
export function edit(label: string, edits: Edit[], remarks: string[] = []): Promise<void> {
  const meantFor = checkpointOf(current().work);
  const onlySets = edits.every(({ action }) => action === "set" || action === "setCell");
  const action = inTurn("Making the change", async ({ engine, work, view }) => {
    if (checkpointOf(work) !== meantFor)
      throw Refusal.of("outdated", "the data was replaced while you typed", "enter it again");
    const focus = focusOf(view);
    if (focus === null) throw new Error("no table is shown");
    const [applied, touched] = await engine.ask(dataOf(work), {
      job: "edit",
      edits,
      table: focus.table,
    });
    const { added, changed, removed, addedFields, followed, notFollowed } = applied;
    const subject = edits.find((each) => "record" in each)?.record ?? focus.record;
    const isEffective = added.length + changed.length + removed.length > 0;
    const next = isEffective
      ? withStep(current().work, {
          label,
          change: edits,
          focus: { ...focus, record: subject },
          doubts: notFollowed,
        })
      : current().work;
    const deleted = edits.filter(({ action }) => action === "delete").length;
    const details = [
      ...remarks,
      ...(removed.length > deleted
        ? [`also deleted: ${count(removed.length - deleted, "record")} that belonged there`]
        : []),
      ...followed.map((place) => `renamed there too: ${place}`),
      ...notFollowed.map((place) => `left as it was, since it may mean something else: ${place}`),
    ];
    const isWorthTelling = details.length > 0 || (isEffective && (deleted > 0 || edits.length > 1));
    const tell = () => {
      clearAlerts();
      notice.value = isWorthTelling ? { text: label, details, offersUndo: isEffective } : null;
    };
    const rows = view.table?.rows ?? [];
    if (
      added.length + removed.length === 0 &&
      JSON.stringify(touched.columns) === JSON.stringify(view.table?.columns)
    ) {
      const fresh = new Map(touched.rows.map((row) => [row.record, row]));
      batch(() => {
        show(
          { table: { ...touched, rows: rows.map((row) => fresh.get(row.record) ?? row) } },
          next,
        );
        tell();
      });
      // Setting a value moves no field, so the inputs stay, and with them the cursor.
      await refreshForm(current(), onlySets ? undefined : ++visits);
    } else {
      const [first] = edits;
      const table = first?.action === "add" ? { ...focus.table, kind: first.kind } : focus.table;
      const place = rows.findIndex((row) => row.record === view.record);
      const nearest = [...rows.slice(place), ...rows.slice(0, place).reverse()].find(
        (row) => !removed.includes(row.record),
      );
      const record = (edits.length === 1 ? added[0] : undefined) ?? nearest?.record ?? null;
      const after = await viewOf(engine, next, { table, record });
      batch(() => {
        show(onlySets ? { ...after, visit: view.visit } : after, next);
        tell();
      });
    }
    wantedField.value = addedFields[0] ?? null;
  });
  return onlySets ? action : moving(action);
}

/** Goes on from other files, as one step of undo. Call this within a turn. */
export async function advance(
  label: string,
  change: Checkpoint,
  options: { path?: string; changesFiles?: boolean } = {},
): Promise<void> {
  const { engine, work, view } = current();
  const table = { path: options.path ?? datasetOf(view).path, kind: view.table?.kind ?? "" };
  const focus = { table, record: null };
  const next = withStep(work, { label, change, focus }, options.changesFiles);
  const after = await viewOf(engine, next, focus);
  batch(() => {
    show(after, next);
    notice.value = null;
  });
}

function travel(direction: -1 | 1): void {
  const [doing, done] = direction < 0 ? ["Undoing", "Undone"] : ["Redoing", "Redone"];
  clearAlerts();
  const action = inTurn(doing, async ({ engine, work, view }) => {
    const position = work.position + direction;
    if (work.steps[position] === undefined) return;
    const next = { ...work, position };
    const { label, focus } = stepOf(direction < 0 ? work : next);
    const after = await viewOf(engine, next, focus ?? focusOf(view));
    batch(() => {
      show(after, next);
      notice.value = { text: `${done}: ${label}`, details: [], offersUndo: false };
    });
  });
  moving(action).catch(showAlert);
}

export const undo = () => travel(-1);
export const redo = () => travel(1);

let spare = new Engine();

/** An engine for new work. It has been started already, which saves a moment. */
export function takeEngine(): Engine {
  const taken = spare;
  spare = new Engine();
  return taken;
}

export function startEngine() {
  return spare.about();
}
