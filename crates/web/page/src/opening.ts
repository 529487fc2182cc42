// Turns the files that the user gives into a workspace.

import { batch, signal } from "@preact/signals";
import { checker, engine, problemsOf, Refusal } from "./engine/client.ts";
import type { Finding, Jobs, SheetDescription, Summary } from "./engine/protocol.ts";
import { decodeBase64, type Files, NO_FILES, rootOf } from "./files/files.ts";
import { type Choice, read } from "./files/picking.ts";
import { alerts, attempt, type Progress } from "./tasks.ts";
import {
  hasUnsavedEdits,
  history,
  ownFiles,
  screen,
  sideEffects,
  view,
  viewOf,
  workspace,
} from "./workspace.ts";

/** The files of each format's sample, in base64. The build supplies them from `fixtures/`. */
declare const SAMPLE_FILES: Record<string, [path: string, content: string][]>;

/** One file that the user gave. */
export interface Given {
  path: string;
  files: Files;
}

export type GivenSheet = Given & SheetDescription;

export const about = signal<Jobs["about"]["value"]>({ targets: [], extensions: [] });

/** The spreadsheet whose edits are being looked at. */
export const returnedSheet = signal<GivenSheet | null>(null);

/** The sheet that is being imported as new data. */
export const legacySheet = signal<GivenSheet | null>(null);

export function startEngine(): Promise<void> {
  return attempt("Starting", async () => {
    about.value = await engine.ask(NO_FILES, "about", {});
  });
}

export async function readOne(choice: Choice, progress: Progress): Promise<Given> {
  const files = await read(choice, progress);
  const [path, ...others] = files.keys();
  if (path === undefined || others.length > 0) throw Refusal.of("not-one", "choose one file");
  return { path, files };
}

/** Reads the one sheet that was chosen. A game's own table counts as a sheet here. */
export async function readSheet(choice: Choice, progress: Progress): Promise<GivenSheet> {
  const given = await readOne(choice, progress);
  const found = await engine.ask(given.files, "describe", { path: given.path });
  if (found.is !== "data") return { ...found, ...given };
  return { is: "sheet", target: `${found.format}:${found.dialect}`, ...given };
}

export function openChoice(choice: Choice): Promise<void> {
  const mayBeData = (path: string) =>
    about.value.extensions.some((extension) => path.toLowerCase().endsWith(`.${extension}`));
  return attempt("Opening", async (progress) => {
    await open(await read(choice, progress, mayBeData), choice.handles, progress);
  });
}

export function openSample(format: string): Promise<void> {
  const sample = SAMPLE_FILES[format] ?? [];
  const files = new Map(sample.map(([path, content]) => [path, decodeBase64(content)]));
  return attempt("Opening", (progress) => open(files, [], progress));
}

/** Opens files that the page has made, and that are therefore saved nowhere yet. */
export function openUnsaved(files: Files): Promise<void> {
  return attempt("Opening", (progress) => open(files, [], progress, NO_FILES));
}

/** A game's own records come before other records, and those before a file of mere settings. */
function rank({ isGeneric, records }: Summary): number {
  return records === 0 ? 2 : Number(isGeneric);
}

async function recognise(files: Files, progress: Progress) {
  const paths = await engine.ask(files, "list", {});
  const found = {
    datasets: [] as Summary[],
    sheets: [] as GivenSheet[],
    problems: [] as Finding[],
  };
  for (const [index, path] of paths.entries()) {
    progress(index, paths.length);
    try {
      const description = await engine.ask(files, "describe", { path });
      if (description.is === "data") found.datasets.push(description);
      else found.sheets.push({ ...description, path, files });
    } catch (error) {
      found.problems.push(...problemsOf(error).slice(0, paths.length > 1 ? 1 : undefined));
    }
  }
  progress(paths.length, paths.length);
  found.datasets.sort((a, b) => rank(a) - rank(b));
  return found;
}

/** A workbook goes back into the open data, and any other sheet is imported. */
function showSheet(sheet: GivenSheet): void {
  if (sheet.is !== "sheet" && workspace.value !== null) {
    returnedSheet.value = sheet;
    screen.value = "spreadsheet";
  } else if (sheet.is === "folderWorkbook") {
    const help = "open the folder that it was made from, and then drop the workbook again";
    throw Refusal.of("no-data", `${sheet.path} is the workbook of a whole folder`, help);
  } else {
    legacySheet.value = sheet;
    screen.value = "import";
  }
}

async function open(
  files: Files,
  handles: FileSystemHandle[],
  progress: Progress,
  onDisk = ownFiles(files),
): Promise<void> {
  const { datasets, sheets, problems } = await recognise(files, progress);
  const [first, second] = datasets;
  const [sheet] = sheets;
  if (first === undefined && sheet !== undefined) {
    showSheet(sheet);
    return;
  }
  if (first === undefined) {
    if (problems.length > 0) throw new Refusal(problems);
    throw Refusal.of("unrecognised", `there is no game data in ${rootOf(files) || "these files"}`);
  }
  if (hasUnsavedEdits.value && !confirm("Your changes are not saved. Discard them?")) return;
  // What the engines have learned of a file must not carry over to another of the same name.
  for (const each of [engine, checker]) each.stop();
  const next = await viewOf({ files, path: first.path, record: null });
  const hasChoice = second !== undefined && rank(second) === rank(first);
  batch(() => {
    workspace.value = { datasets, hasChoice, opened: files, onDisk, saved: onDisk, handles };
    history.value = { past: [], future: [] };
    view.value = next;
    returnedSheet.value = null;
    sideEffects.value = [];
    screen.value = hasChoice ? "start" : "edit";
    // A folder holds many things that are no data, and only a damaged file is worth a word.
    alerts.value = problems.filter(({ code }) => code !== "unrecognised");
  });
}
