// What is open: the files with every edit so far, the way back, and what the editor shows.

import { batch, computed, signal } from "@preact/signals";
import { engine } from "./engine/client.ts";
import type { Address, Edit, Form, Summary, Table } from "./engine/protocol.ts";
import { changedPaths, difference, type Files, NO_FILES, withChanges } from "./files/files.ts";
import { attempt, task } from "./tasks.ts";
import { count } from "./widgets/Messages.tsx";

/** Each step holds a copy of the files that it changed. Past this size, the oldest steps go. */
const MAX_HISTORY_BYTES = 256 * 1024 * 1024;

export type Screen = "start" | "edit" | "spreadsheet" | "import" | "convert" | "review" | "compare";

export interface Workspace {
  /** The likeliest to be wanted come first. */
  datasets: Summary[];
  /** Whether more than one of them is likely, so that the user is asked. */
  hasChoice: boolean;
  /** The files as they were opened, which house rules are made against. */
  opened: Files;
  /** The files as the disk holds them, for all that we know. */
  onDisk: Files;
  /** The files as they were last saved or downloaded. */
  saved: Files;
  handles: FileSystemHandle[];
}

/** A state to return to. */
export interface Step {
  files: Files;
  /** The dataset being shown. */
  path: string;
  record: number | null;
}

export interface View extends Step {
  tables: Table[];
  form: Form | null;
  /** Changes when the form stops showing what the user was typing in. */
  visit: number;
}

export const screen = signal<Screen>("start");
export const workspace = signal<Workspace | null>(null);
export const view = signal<View | null>(null);
export const history = signal<{ past: Step[]; future: Step[] }>({ past: [], future: [] });

/** How many inputs hold text that is not in the files yet. */
export const drafts = signal(0);

/** How many tasks are waiting that will replace the form. It takes no input until they are done. */
export const pendingMoves = signal(0);

/** What the last edit did besides itself, such as changing other files that name the record. */
export const sideEffects = signal<string[]>([]);

/** The field that the form is to move the cursor to. */
export const wantedField = signal<Address | null>(null);

export const dataset = computed(() =>
  workspace.value?.datasets.find(({ path }) => path === view.value?.path),
);

/** The user's files, without the notes that the engine keeps about imported workbooks. */
export function ownFiles(files: Files): Files {
  return new Map([...files].filter(([path]) => !path.endsWith(".loreport")));
}

const files = computed(() => view.value?.files ?? NO_FILES);

export const hasUnsavedEdits = computed(() => {
  const saved = workspace.value?.saved ?? NO_FILES;
  return changedPaths(difference(saved, ownFiles(files.value))).length > 0;
});

/** Asks the engine what `step` looks like. Without a record, it shows the first. */
export async function viewOf(step: Step): Promise<View> {
  const { files, path } = step;
  const shown = view.value;
  const isSameData = shown?.files === files && shown.path === path;
  const tables = isSameData ? shown.tables : await engine.ask(files, "tables", { path });
  const record = step.record ?? tables[0]?.rows[0]?.record ?? null;
  const form = record === null ? null : await engine.ask(files, "form", { path, record });
  return { files, path, record, tables, form, visit: (shown?.visit ?? 0) + 1 };
}

function currentStep(): Step {
  if (view.value === null) throw new Error("nothing is open");
  const { files, path, record } = view.value;
  return { files, path, record };
}

/** Locks the form until `work` ends: what was typed meanwhile would go to another record or field. */
function moving(work: Promise<void>): Promise<void> {
  pendingMoves.value++;
  return work.finally(() => pendingMoves.value--);
}

export function select(record: number, field: Address | null = null): Promise<void> {
  const work = attempt("Opening the record", async () => {
    if (record !== view.value?.record) view.value = await viewOf({ ...currentStep(), record });
    wantedField.value = field;
    sideEffects.value = [];
  });
  return moving(work);
}

export function showDataset(path: string, record: number | null = null): Promise<void> {
  const work = attempt(`Opening ${path}`, async () => {
    view.value = await viewOf({ ...currentStep(), path, record });
    sideEffects.value = [];
  });
  return moving(work);
}

/** Shows `next`, and remembers the present state for undoing. */
export function advance(next: View): void {
  const past = [...history.value.past, currentStep()];
  const kept = new Set<Uint8Array>();
  let size = 0;
  const tooOld = past.findLastIndex((step) => {
    for (const bytes of step.files.values()) {
      if (!kept.has(bytes)) size += bytes.length;
      kept.add(bytes);
    }
    return size > MAX_HISTORY_BYTES;
  });
  batch(() => {
    history.value = { past: past.slice(Math.min(tooOld + 1, past.length - 1)), future: [] };
    view.value = next;
  });
}

/** Makes an edit to the record that is shown. It fails if the engine refuses the edit. */
export function edit(change: Edit): Promise<void> {
  const work = task("Making the change", async () => {
    const { files, path, record } = currentStep();
    const outcome = await engine.run(files, "edit", { path, record, edit: change });
    const edited = withChanges(files, outcome);
    if (changedPaths(difference(files, edited)).length === 0) return;
    const next = await viewOf({ files: edited, path, record: outcome.value.record });
    // Setting a value moves no field, so the inputs stay, and with them the cursor.
    advance(change.action === "set" ? { ...next, visit: next.visit - 1 } : next);
    if (outcome.value.field !== null) wantedField.value = outcome.value.field;
    const { alsoDeleted } = outcome.value;
    const deletions = `also deleted: ${count(alsoDeleted, "record")} that belonged to it`;
    sideEffects.value = [...outcome.notes, ...(alsoDeleted > 0 ? [deletions] : [])];
  });
  return change.action === "set" ? work : moving(work);
}

function travel(from: "past" | "future", to: "past" | "future"): Promise<void> {
  const work = attempt(from === "past" ? "Undoing" : "Redoing", async () => {
    const steps = history.value;
    const step = steps[from].at(-1);
    if (step === undefined) return;
    const next = await viewOf(step);
    batch(() => {
      history.value = {
        ...steps,
        [from]: steps[from].slice(0, -1),
        [to]: [...steps[to], currentStep()],
      };
      view.value = next;
      sideEffects.value = [];
    });
  });
  return moving(work);
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

/** What a screen that works on the open data is given. */
export interface Opened {
  workspace: Workspace;
  view: View;
  dataset: Summary;
}
