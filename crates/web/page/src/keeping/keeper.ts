// Keeps all that the user has done in the browser, as it happens.

import { computed, effect, signal } from "@preact/signals";
import { type Converting, converting } from "../conversion/converting.ts";
import { checker } from "../engine/client.ts";
import { problemsOf } from "../engine/refusal.ts";
import { type Files, joined } from "../files/files.ts";
import { type Importing, importing } from "../importing/choices.ts";
import { type Screen, screen } from "../screen.ts";
import { bench, focusOf } from "../work/bench.ts";
import { shownFiles } from "../work/rendering.ts";
import { checkpointOf, type Focus, isUnsaved, type Step, stepOf, type Work } from "../work/work.ts";
import {
  changeShelf,
  type Heading,
  readHeadings,
  remove,
  removeAll,
  SIDECARS,
  Slot,
} from "./store.ts";

/** Tells one build of the engine from another. */
declare const ENGINE_ID: string;

/** Work that has been saved is kept only for convenience, and so only the latest. */
const MAX_SAVED_KEPT = 3;

/** How long editing must pause before the edited files themselves are kept too. */
const PAUSE_MS = 2000;

export interface Kept {
  engine: string;
  work: Work | null;
  /** The work as files. Another engine may number records otherwise, and so cannot redo the edits. */
  asFiles: Step | null;
  focus: Focus | null;
  screen: Screen;
  importing: Importing | null;
  converting: Converting;
}

export type Keeping =
  { is: "idle" | "writing" | "kept" | "forgotten" } | { is: "failing"; reason: string };

export const keeping = signal<Keeping>({ is: "idle" });

/** The work that can be taken up again, other than this tab's. */
export const headings = signal<Heading[]>([]);

const work = computed(() => bench.value?.work ?? null);
const asFiles = signal<Step | null>(null);
const table = computed(() => JSON.stringify(bench.value && focusOf(bench.value.view)?.table));

let slot = new Slot();
let shelvedSidecars: Files | undefined;
let writing: Promise<void> = Promise.resolve();
let isDue = false;

export function isFromThisEngine(kept: Kept): boolean {
  return kept.engine === ENGINE_ID;
}

async function write(): Promise<void> {
  const [open, sheet] = [bench.peek(), importing.peek()];
  const kept: Kept = {
    engine: ENGINE_ID,
    work: open?.work ?? null,
    asFiles: asFiles.peek(),
    focus: open && focusOf(open.view),
    screen: screen.peek(),
    importing: sheet,
    converting: converting.peek(),
  };
  const name = open?.work.name ?? sheet?.sheet.path ?? "";
  const unsaved = open === null || isUnsaved(open.work);
  await slot.write({ name, isUnsaved: unsaved }, kept);
  // Edits that are never saved must come again when their workbook does.
  const sidecars = open?.work.sidecars;
  if (!unsaved && sidecars?.size && sidecars !== shelvedSidecars) {
    await changeShelf(SIDECARS, (held) => joined(held ?? [], sidecars));
    shelvedSidecars = sidecars;
  }
}

function failure(error: unknown): Keeping {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return {
    is: "failing",
    reason: isFull ? "its storage is full" : `it refuses (${problemsOf(error)[0]?.message})`,
  };
}

/** Writes the present state, after any write that is under way. */
export function keep(): void {
  if (keeping.peek().is !== "failing") keeping.value = { is: "writing" };
  if (isDue) return;
  isDue = true;
  writing = writing.then(async () => {
    isDue = false;
    const outcome = await write().then((): Keeping => ({ is: "kept" }), failure);
    if (!isDue && keeping.peek().is !== "forgotten") keeping.value = outcome;
  });
}

/** Whether all that has been done so far is in the storage. */
export async function isKept(): Promise<boolean> {
  await writing;
  return keeping.peek().is === "kept";
}

export async function listKept(): Promise<void> {
  try {
    const others = (await readHeadings()).filter(({ id }) => id !== slot.id);
    const surplus = others.filter((heading) => !heading.isUnsaved).slice(MAX_SAVED_KEPT);
    headings.value = others.filter((heading) => !surplus.includes(heading));
    for (const { id } of surplus) await remove(id);
  } catch (error) {
    keeping.value = failure(error);
  }
}

/** Leaves the open work as it is kept. What comes next is kept apart, or where it was `resumed` from. */
export function keepApart(resumed?: { slot: Slot; state: Kept }): void {
  slot = resumed?.slot ?? (work.peek() ? new Slot() : slot);
  keeping.value = { is: "idle" };
  asFiles.value = resumed?.state.asFiles ?? null;
  listKept();
}

export async function forget(id: string): Promise<void> {
  await remove(id);
  await listKept();
}

/** Empties the storage. What is open stays open, and is not kept until the user asks. */
export async function forgetAll(): Promise<void> {
  const others = headings
    .peek()
    .filter((heading) => heading.isUnsaved)
    .map(({ name }) => name);
  if (
    others.length > 0 &&
    !confirm(`Your changes to ${others.join(", ")} are not saved. Discard them?`)
  )
    return;
  keeping.value = { is: work.peek() || importing.peek() ? "forgotten" : "idle" };
  await writing;
  await removeAll();
  shelvedSidecars = undefined;
  await listKept();
}

export function startKeeping(): void {
  listKept();
  effect(() => {
    const [open, sheet] = [
      work.value,
      importing.value,
      converting.value,
      asFiles.value,
      table.value,
      screen.value,
    ];
    if ((open || sheet) && keeping.peek().is !== "forgotten") keep();
  });
  const step = computed(() => work.value && stepOf(work.value));
  effect(() => {
    const [own, open] = [step.value, work.peek()];
    if (open === null) return;
    const render = async () => {
      const files = await shownFiles({ engine: checker, work: open });
      if (step.peek() === own)
        asFiles.value = { ...stepOf(open), change: { ...checkpointOf(open), files }, focus: null };
    };
    // Review says why, if the files cannot be made.
    const timer = setTimeout(() => render().catch(() => {}), PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
