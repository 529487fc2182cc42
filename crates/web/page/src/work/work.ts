// The user's work, as plain values: what was opened, and each step since.

import type { Data } from "../engine/client.ts";
import type { Edit, RecordId, TableName } from "../engine/protocol.ts";
import { difference, type Files, isEmpty, NO_FILES } from "../files/files.ts";

/** A set of Chummer house rules that the game is shown with. */
export interface Rules {
  /** The game's data folder, or its one file. */
  base: string;
  /** The set's folder, which need not exist yet. */
  folder: string;
  /** The user's files when the set was applied, and what that made of them. */
  own: Files;
  applied: Files;
  /** The data of the release before, by paths within it, once the set has been updated from that. */
  previous: Files | null;
}

/** Files to make edits on. A record's id holds only until the next checkpoint. */
export interface Checkpoint {
  files: Files;
  rules: Rules | null;
}

/** What the editor shows. */
export interface Focus {
  table: TableName;
  record: RecordId | null;
}

/** One step of undo. */
export interface Step {
  label: string;
  change: Checkpoint | Edit[];
  /** Steps that would save the same files have the same version. */
  version: number;
  /** The places that still have a name which this step has changed. */
  doubts?: string[];
  /** Where it happened. */
  focus: Focus | null;
}

export interface Work {
  name: string;
  /** The first is a checkpoint. */
  steps: Step[];
  position: number;
  lastVersion: number;
  /** The version that was last saved or downloaded. */
  savedVersion: number | null;
  /** The files as the disk holds them, for all that we know. */
  onDisk: Files;
  /** The paths that a download has changed, of which we cannot know what the disk holds. */
  downloaded: string[];
  handles: FileSystemHandle[];
  /** What has been taken from each workbook. Undo leaves it, or an undone edit would come back. */
  sidecars: Files;
  /** The sets of house rules whose hand-written files may be rewritten. */
  rewritable: string[];
  /** The open points of house rules on which the user has kept the rule. */
  keptPoints: string[];
}

export function startWork(
  name: string,
  files: Files,
  handles: FileSystemHandle[],
  isOnDisk: boolean,
): Work {
  return {
    name,
    steps: [{ label: "Open", change: { files, rules: null }, version: 0, focus: null }],
    position: 0,
    lastVersion: 0,
    savedVersion: isOnDisk ? 0 : null,
    onDisk: isOnDisk ? files : NO_FILES,
    downloaded: [],
    handles,
    sidecars: NO_FILES,
    rewritable: [],
    keptPoints: [],
  };
}

export function stepOf(work: Work): Step {
  return work.steps[work.position] as Step;
}

export function isUnsaved(work: Work): boolean {
  return stepOf(work).version !== work.savedVersion;
}

function lastCheckpoint({ steps, position }: Work): number {
  return steps.findLastIndex(({ change }, index) => index <= position && !Array.isArray(change));
}

export function checkpointOf(work: Work): Checkpoint {
  return work.steps[lastCheckpoint(work)]?.change as Checkpoint;
}

/** The data as it is now. It is compared with the game under house rules, or else with the disk. */
export function dataOf(work: Work): Data {
  const { files, rules } = checkpointOf(work);
  const since = work.steps.slice(lastCheckpoint(work) + 1, work.position + 1);
  const batches = since.map(({ change }) => change as Edit[]);
  const earlier = rules?.own ?? work.onDisk;
  const isSame = isEmpty(difference(earlier, files));
  return { files, batches, path: rules?.base, earlier: isSame ? undefined : earlier };
}

/** `work` after one more step, and without those that were undone. */
export function withStep(work: Work, step: Omit<Step, "version">, changesFiles = true): Work {
  const lastVersion = work.lastVersion + 1;
  const version = changesFiles ? lastVersion : stepOf(work).version;
  const steps = [...work.steps.slice(0, work.position + 1), { ...step, version }];
  return { ...work, steps, position: steps.length - 1, lastVersion };
}
