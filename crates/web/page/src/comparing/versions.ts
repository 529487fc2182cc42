// The two versions that are compared. The newer may be given as a patch to the older.

import { signal } from "@preact/signals";
import { jobs } from "../engine/client.ts";
import type { ReportKind, Winner } from "../engine/protocol.ts";
import { type Files, joined, pathIn, rootOf, STAGES, withChanges } from "../files/files.ts";
import type { Given } from "../files/picking.ts";
import { remembering } from "../tasks.ts";
import { bench, inTurn } from "../work/bench.ts";
import { ownFiles } from "../work/rendering.ts";

export const older = signal<Files | null>(null);
export const newer = signal<Files | null>(null);
export const patch = signal<(Given & { winner: Winner | null }) | null>(null);

/** The kinds and the fields that the reports leave out. */
export const skipped = signal<string[]>([]);

export async function giveVersion(side: typeof older, files: Files): Promise<void> {
  const [[path = "", bytes] = []] = files;
  const mayBePatch = files.size === 1 && path.toLowerCase().endsWith(".json");
  const [other] = mayBePatch ? await jobs.ask({ files }, { job: "passedOver" }) : [];
  skipped.value = [];
  if (other?.is === "patch" && bytes) {
    [patch.value, newer.value] = [{ path, bytes, winner: null }, null];
    return;
  }
  side.value = files;
  if (side === newer) patch.value = null;
}

/** A patch that was dropped on the open data is meant for that. */
export async function givePatch(given: Given): Promise<void> {
  if (bench.peek()) older.value = await inTurn("Reading the patch", ownFiles);
  [patch.value, newer.value, skipped.value] = [{ ...given, winner: null }, null, []];
}

export const patched = remembering(
  async (files: Files, given: Given & { winner: Winner | null }) => {
    const path = pathIn(STAGES.other, given.path);
    const request = {
      job: "patch" as const,
      file: rootOf(files),
      patch: path,
      winner: given.winner,
    };
    const outcome = await jobs.onFiles(joined(files, [[path, given.bytes]]), request);
    return { ...outcome, files: withChanges(files, outcome) };
  },
);

export function compare(before: Files, after: Files, format: ReportKind, skip: string[]) {
  const paths = [rootOf(before), rootOf(after)] as [string, string];
  // The report calls the versions by their own names, if those tell them apart.
  const areDistinct = paths[0] !== paths[1] && !paths.includes("");
  const names = areDistinct
    ? paths
    : ([pathIn("old", paths[0]), pathIn("new", paths[1])] as [string, string]);
  return jobs.compare(before, after, { versions: { paths, names }, format, skip });
}
