// Turns the files that the user gives into a workspace.

import { batch, signal } from "@preact/signals";
import { ask, problemsOf, Refusal } from "./engine/client.ts";
import type { Finding, Jobs, Summary } from "./engine/protocol.ts";
import { decodeBase64, type Files, NO_FILES, rootOf } from "./files/files.ts";
import { type Choice, read } from "./files/picking.ts";
import { alerts, attempt, type Progress } from "./tasks.ts";
import {
  hasUnsavedEdits,
  history,
  ownFiles,
  screen,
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

export const about = signal<Jobs["about"]["value"]>({ targets: [], extensions: [] });

/** The spreadsheet whose edits are being looked at. */
export const returnedSheet = signal<Given | null>(null);

/** The sheet that is being imported as new data. */
export const legacySheet = signal<Given | null>(null);

export function startEngine(): Promise<void> {
  return attempt("Starting", async () => {
    about.value = await ask(NO_FILES, "about", {});
  });
}

export async function readOne(choice: Choice, progress: Progress): Promise<Given> {
  const files = await read(choice, progress);
  const [path, ...others] = files.keys();
  if (path === undefined || others.length > 0) throw Refusal.of("not-one", "choose one file");
  return { path, files };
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

async function recognise(files: Files, progress: Progress) {
  const paths = await ask(files, "list", {});
  const found = { datasets: [] as Summary[], sheets: [] as string[], problems: [] as Finding[] };
  for (const [index, path] of paths.entries()) {
    progress(index, paths.length);
    try {
      const summary = await ask(files, "describe", { path });
      if (summary === null) found.sheets.push(path);
      else found.datasets.push(summary);
    } catch (error) {
      found.problems.push(...problemsOf(error).slice(0, paths.length > 1 ? 1 : undefined));
    }
  }
  progress(paths.length, paths.length);
  return found;
}

async function open(
  files: Files,
  handles: FileSystemHandle[],
  progress: Progress,
  onDisk = ownFiles(files),
): Promise<void> {
  const { datasets, sheets, problems } = await recognise(files, progress);
  const [first] = datasets;
  const [sheet] = sheets;
  if (first === undefined && sheet !== undefined) {
    if (workspace.value === null) throw Refusal.of("no-data", "open this sheet's data file first");
    returnedSheet.value = { path: sheet, files };
    screen.value = "spreadsheet";
    return;
  }
  if (first === undefined) {
    if (problems.length > 0) throw new Refusal(problems);
    throw Refusal.of("unrecognised", `there is no game data in ${rootOf(files) || "these files"}`);
  }
  const next = await viewOf({ files, path: first.path, record: null });
  if (hasUnsavedEdits.value && !confirm("Your changes are not saved. Discard them?")) return;
  batch(() => {
    workspace.value = { datasets, opened: files, onDisk, saved: onDisk, handles };
    history.value = { past: [], future: [] };
    view.value = next;
    returnedSheet.value = null;
    screen.value = "edit";
    // A folder holds many things that are no data, and only a damaged file is worth a word.
    alerts.value = problems.filter(({ code }) => code !== "unrecognised");
  });
}
