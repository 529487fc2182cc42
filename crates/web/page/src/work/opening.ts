// Takes the files that the user gives to wherever they belong.

import { batch } from "@preact/signals";
import { givePatch } from "../comparing/versions.ts";
import { converting, giveResidue, NO_CHOICES } from "../conversion/converting.ts";
import { checker } from "../engine/client.ts";
import type { Bytes, OtherFile } from "../engine/protocol.ts";
import { Refusal } from "../engine/refusal.ts";
import { decodeBase64, type Files, nameOf, only, rootOf } from "../files/files.ts";
import { about, type Choice, read } from "../files/picking.ts";
import { giveSheet, importing } from "../importing/choices.ts";
import { isFromThisEngine, isKept, type Kept, keepApart, keeping } from "../keeping/keeper.ts";
import { Slot } from "../keeping/store.ts";
import { goTo } from "../screen.ts";
import { returnedSheet } from "../spreadsheet/taking.ts";
import { alerts, attempt, type Progress, showAlert } from "../tasks.ts";
import { count } from "../words.ts";
import {
  type Bench,
  bench,
  hasUnsavedEdits,
  notice,
  settle,
  startEngine,
  takeEngine,
  viewOf,
} from "./bench.ts";
import { type Focus, startWork, stepOf, type Work } from "./work.ts";

/** The files of each format's sample, in base64. The build supplies them from `fixtures/`. */
declare const SAMPLE_FILES: Record<string, [path: string, content: string][]>;

let started: Promise<void>;

export function start(): void {
  started = attempt("Starting", async () => {
    about.value = await startEngine();
  });
}

export function openChoice(choice: Choice): Promise<void> {
  return attempt("Opening", async (progress) => {
    await started;
    await open(await read(choice, progress), progress, choice.handles);
  });
}

export function openSample(format: string): Promise<void> {
  const sample = SAMPLE_FILES[format] ?? [];
  const files = new Map(sample.map(([path, content]) => [path, decodeBase64(content)]));
  return attempt("Opening", (progress) => open(files, progress));
}

/** Opens files that the page has made, and that are therefore saved nowhere yet. */
export function openUnsaved(files: Files, progress: Progress): Promise<void> {
  return open(files, progress, [], false);
}

/** Takes up work that the browser has kept. */
export function resume(id: string): Promise<void> {
  return attempt("Opening", async (progress) => {
    await started;
    const found = await Slot.read<Kept>(id);
    if (found === undefined)
      throw Refusal.of("not-found", "this work has been forgotten in another tab");
    const kept = found.state;
    let { work } = kept;
    if (work && !isFromThisEngine(kept)) {
      work = {
        ...work,
        steps: kept.asFiles ? [kept.asFiles] : work.steps.slice(0, 1),
        position: 0,
      };
    }
    const lacksEdits = work && kept.work && stepOf(work).version !== stepOf(kept.work).version;
    const next = work && (await prepare(work, kept.focus, progress));
    if (!(await mayLeave(next))) return;
    batch(() => {
      replace(next, found);
      if (lacksEdits)
        showAlert(
          Refusal.of(
            "outdated",
            "another release of this page kept this work, and its very last edits are missing",
          ),
        );
      [importing.value, converting.value] = [kept.importing, kept.converting];
      goTo(
        next === null
          ? "import"
          : kept.screen === "start" && next.view.table
            ? "edit"
            : kept.screen,
      );
    });
  });
}

/** New work gets an engine of its own, so that the open work can go on meanwhile. */
async function prepare(work: Work, focus: Focus | null, progress: Progress): Promise<Bench> {
  const engine = takeEngine();
  try {
    progress(0, 0);
    const view = await viewOf(engine, work, focus);
    progress(0, 0);
    return { engine, work, view };
  } catch (error) {
    engine.stop();
    throw error;
  }
}

/** Whether the open work, with all that has been typed, is safe or is given up. */
async function mayLeave(next: Bench | null): Promise<boolean> {
  let [before, isSafe]: [Bench | null | undefined, boolean] = [undefined, false];
  for (await settle(); before !== bench.peek(); await settle()) {
    before = bench.peek();
    isSafe = (await isKept()) || !hasUnsavedEdits.peek();
  }
  if (isSafe || confirm("Your changes are not saved. Discard them?")) return true;
  next?.engine.stop();
  return false;
}

function replace(next: Bench | null, resumed?: { slot: Slot; state: Kept }): void {
  const left = hasUnsavedEdits.peek() && keeping.peek().is === "kept" && bench.peek()?.work.name;
  bench.peek()?.engine.stop();
  checker.stop();
  keepApart(resumed);
  [bench.value, returnedSheet.value, converting.value] = [next, null, NO_CHOICES];
  const text = `Your changes to ${left} are not saved. You can take them up again under Open`;
  notice.value = left ? { text, details: [], offersUndo: false } : null;
}

async function open(
  given: Files,
  progress: Progress,
  handles: FileSystemHandle[] = [],
  isOnDisk = true,
): Promise<void> {
  const isSidecar = (path: string) => path.endsWith(".loreport");
  const files = only(given, (path) => !isSidecar(path));
  const name = rootOf(files) || count(files.size, "file");
  const sidecars = new Map(
    [...only(given, isSidecar)].map(([path, bytes]) => [nameOf(path), bytes]),
  );
  const next = await prepare(
    { ...startWork(name, files, handles, isOnDisk), sidecars },
    null,
    progress,
  );
  const { datasets, others } = next.view;
  const problems = others.flatMap((other) =>
    other.is === "unreadable" ? other.problems.slice(0, others.length > 1 ? 1 : undefined) : [],
  );
  if (datasets.length === 0) {
    next.engine.stop();
    const other = others.find(({ is }) => is !== "unreadable");
    if (other) return await passOn(other, files.get(other.path) as Bytes);
    if (problems.length > 0) throw new Refusal(problems);
    throw Refusal.of("unrecognised", `there is no game data in ${rootOf(files) || "these files"}`);
  }
  if (!(await mayLeave(next))) return;
  batch(() => {
    replace(next);
    goTo(next.view.table ? "edit" : "start");
    // A folder holds many things that are no data, and only a damaged file is worth a word.
    alerts.value = problems.filter(({ code }) => code !== "unrecognised");
  });
}

/** Shows a file that is no data on the screen that has a use for it. */
async function passOn(other: OtherFile, bytes: Bytes): Promise<void> {
  await settle();
  const [given, isOpen] = [{ ...other, path: nameOf(other.path), bytes }, bench.peek() !== null];
  if (given.is === "patch") {
    await givePatch(given);
    goTo("compare");
  } else if (given.is === "residue") {
    if (!isOpen)
      throw Refusal.of(
        "no-data",
        `${given.path} leads back from converted data`,
        "open that data, and then drop this again",
      );
    giveResidue(given);
    goTo("convert");
  } else if (given.is !== "sheet" && isOpen) {
    returnedSheet.value = given;
    goTo("spreadsheet");
  } else if (given.is === "folderWorkbook") {
    const help = "open the folder that it was made from, and then drop the workbook again";
    throw Refusal.of("no-data", `${given.path} is the workbook of a whole folder`, help);
  } else {
    await giveSheet(given, "target" in given ? given.target : null);
    goTo("import");
  }
}
