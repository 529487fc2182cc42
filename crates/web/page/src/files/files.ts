// Sets of files in memory. A set is never changed, so an older one is a complete step to undo to.

import type { Bytes, Changes } from "../engine/protocol.ts";

/** The bytes of each file, by a relative path with `/`. */
export type Files = ReadonlyMap<string, Bytes>;

export const NO_FILES: Files = new Map();

/** The folders in which a job keeps its own files apart from the user's. No message shows them. */
export const STAGES = { sheet: "~sheet", result: "~result", game: "~game", other: "~other" };

export function withoutStages(text: string): string {
  return Object.values(STAGES).reduce((rest, stage) => rest.replaceAll(`${stage}/`, ""), text);
}

export function sameBytes(a: Bytes | undefined, b: Bytes | undefined): boolean {
  if (a === b) return true;
  return a !== undefined && a.length === b?.length && a.every((byte, index) => byte === b[index]);
}

/** What turns `from` into `to`. */
export function difference(from: Files, to: Files): Changes {
  if (from === to) return { writes: [], removals: [] };
  return {
    writes: [...to].filter(([path, bytes]) => !sameBytes(from.get(path), bytes)),
    removals: [...from.keys()].filter((path) => !to.has(path)),
  };
}

export function changedPaths({ writes, removals }: Changes): string[] {
  return [...writes.map(([path]) => path), ...removals];
}

export function isEmpty(changes: Changes): boolean {
  return changes.writes.length + changes.removals.length === 0;
}

export function withChanges(files: Files, { writes, removals }: Changes): Files {
  const changed = new Map(files);
  for (const path of removals) changed.delete(path);
  for (const [path, bytes] of writes) changed.set(path, bytes);
  return changed;
}

export function joined(...sets: Iterable<readonly [string, Bytes]>[]): Files {
  return new Map(sets.flatMap((files) => [...files]));
}

export function pathIn(folder: string, path: string): string {
  return [folder, path].filter(Boolean).join("/");
}

/** The same files, moved into `folder`. */
export function inFolder(folder: string, files: Files): Files {
  return new Map([...files].map(([path, bytes]) => [pathIn(folder, path), bytes]));
}

/** Whether `path` is `folder` or lies in it. Everything lies in `""`. */
export function isUnder(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

export function only(
  files: Iterable<readonly [string, Bytes]>,
  isWanted: (path: string) => boolean,
): Files {
  return new Map([...files].filter(([path]) => isWanted(path)));
}

/** The files under `folder`, by their paths from there. */
export function takenFrom(folder: string, files: Iterable<[string, Bytes]>): Files {
  const prefix = folder && `${folder}/`;
  const inside = [...files].filter(([path]) => path.startsWith(prefix));
  return new Map(inside.map(([path, bytes]) => [path.slice(prefix.length), bytes]));
}

/** The one file or folder that holds all of `files`, or `""` if there are several. */
export function rootOf(files: Files): string {
  const [first = "", ...others] = new Set([...files.keys()].map((path) => path.split("/")[0]));
  return others.length === 0 ? first : "";
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The name without its extension. Files of one record each, such as `items/*.yml`, go by their folder. */
export function stemOf(path: string): string {
  if (nameOf(path).startsWith("*")) return stemOf(folderOf(path));
  return nameOf(path).replace(/\.[^.]*$/, "") || "data";
}

/** The stem without what a browser or Windows adds to the name of a copy. */
export function originalStemOf(path: string): string {
  return stemOf(path).replace(/( ?\(\d+\)| - Copy)+$/, "");
}

export function decodeBase64(text: string): Bytes {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}
