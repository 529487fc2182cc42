// What an edited workbook would do to the open data.

import { signal } from "@preact/signals";
import { jobs } from "../engine/client.ts";
import type { Finding, Order, OtherFile } from "../engine/protocol.ts";
import { problemsOf, Refusal } from "../engine/refusal.ts";
import {
  difference,
  type Files,
  inFolder,
  isEmpty,
  isUnder,
  joined,
  NO_FILES,
  only,
  originalStemOf,
  pathIn,
  rootOf,
  STAGES,
  stemOf,
  takenFrom,
  withChanges,
} from "../files/files.ts";
import type { Given } from "../files/picking.ts";
import { fromShelf, SIDECARS } from "../keeping/store.ts";
import { type Bench, datasetOf } from "../work/bench.ts";
import type { Proposal } from "../work/proposal.ts";
import { reportChanges, shownFiles } from "../work/rendering.ts";
import { checkpointOf, dataOf, stepOf } from "../work/work.ts";

export type GivenSheet = Given & OtherFile;

/** The spreadsheet whose edits are being looked at. */
export const returnedSheet = signal<GivenSheet | null>(null);

/** What the user has allowed or decided for one sheet. */
export interface Permissions
  extends Pick<Order, "update" | "force" | "allowErrors" | "takenCells"> {
  /** Whether edits count that were taken before. */
  repeats?: boolean;
}

export interface Taking {
  proposal: Proposal;
  output: string;
  html: string | null;
  notes: string[];
  warnings: Finding[];
  conflicts: Finding[];
  /** Whether the result would be another if no edit had been taken before. */
  skipsEdits: boolean;
}

/** A game's own table counts as a sheet here. */
export async function describeSheet(given: Given): Promise<GivenSheet> {
  const [other] = await jobs.ask(
    { files: new Map([[given.path, given.bytes]]) },
    { job: "passedOver" },
  );
  if (other?.is === "unreadable") throw new Refusal(other.problems);
  return { ...(other ?? { is: "sheet", target: null }), ...given };
}

/** The folder whose workbook would hold all the open data, if it is more than one dataset. */
export function wholeOf({ work, view }: Bench): string | undefined {
  const { files, rules } = checkpointOf(work);
  return view.datasets.length > 1 ? (rules?.base ?? rootOf(files)) : undefined;
}

/** The file or folder that the sheet was made from. */
async function destination(open: Bench, sheet: GivenSheet): Promise<string> {
  const paths = [datasetOf(open.view), ...open.view.datasets].map(({ path }) => path);
  let candidates = paths;
  if (sheet.is === "folderWorkbook") {
    const folders = sheet.paths.flatMap((inner) =>
      paths
        .filter((path) => `/${path}`.endsWith(`/${inner}`))
        .map((path) => path.slice(0, -inner.length).replace(/\/$/, "")),
    );
    candidates = [...Map.groupBy(folders, (folder) => folder)]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, 1)
      .map(([folder]) => folder);
  } else if (sheet.is === "workbook") {
    const sources = await open.engine.ask(dataOf(open.work), {
      job: "sources",
      name: sheet.path,
      bytes: [...sheet.bytes],
    });
    candidates = paths.filter((path) => sources.includes(path));
  }
  const found =
    candidates.find((path) => stemOf(path) === originalStemOf(sheet.path)) ?? candidates[0];
  if (found !== undefined) return found;
  throw Refusal.of(
    "no-data",
    `${sheet.path} was made from data that is not open`,
    "open that, and then drop the workbook again",
  );
}

export async function preview(
  open: Bench,
  sheet: GivenSheet,
  { repeats, ...permissions }: Permissions,
): Promise<Taking> {
  const [before, output] = [await shownFiles(open), await destination(open, sheet)];
  const order = { ...permissions, input: pathIn(STAGES.sheet, sheet.path), output };
  const run = async (sidecars: Files, more: Partial<Order>) => {
    const staged = inFolder(STAGES.sheet, joined(sidecars, [[sheet.path, sheet.bytes]]));
    const outcome = await jobs.onFiles(joined(before, staged), {
      job: "convert",
      order: { ...order, ...more },
    });
    return {
      ...outcome,
      files: only(withChanges(before, outcome), (path) => !isUnder(STAGES.sheet, path)),
    };
  };
  const sidecars = repeats
    ? NO_FILES
    : joined((await fromShelf(SIDECARS)) ?? [], open.work.sidecars);

  let conflicts: Finding[] = [];
  const outcome = await run(sidecars, { takenCells: [] }).catch((error) => {
    conflicts = problemsOf(error).filter(({ code }) => code === "conflict");
    if (conflicts.length === 0) throw error;
    return run(sidecars, { winner: "ours" });
  });
  const { files, warnings, notes, writes } = outcome;
  const afresh =
    sidecars.size > 0 &&
    (await run(NO_FILES, { winner: "theirs", allowErrors: true }).catch(() => null));
  const known =
    afresh && conflicts.length > 0
      ? (await run(sidecars, { winner: "theirs", allowErrors: true })).files
      : files;
  return {
    proposal: {
      label: `Take the edits of ${sheet.path}`,
      step: stepOf(open.work),
      files,
      path: sheet.is === "folderWorkbook" ? undefined : output,
      sidecars: takenFrom(STAGES.sheet, writes),
    },
    output,
    html: await reportChanges(before, files, output),
    // The conflicts have a table of their own.
    notes: conflicts.length > 0 ? [] : notes,
    warnings,
    conflicts,
    skipsEdits: !!afresh && !isEmpty(difference(known, afresh.files)),
  };
}
