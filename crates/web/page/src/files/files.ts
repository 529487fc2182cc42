// Sets of files in memory. A set is never changed, so an older one is a complete step to undo to.

import type { Bytes } from "../engine/protocol.ts";

/** The bytes of each file, by a relative path with `/`. */
export type Files = ReadonlyMap<string, Bytes>;

export interface Changes {
  writes: [path: string, bytes: Bytes][];
  removals: string[];
}

export const NO_FILES: Files = new Map();

export function sameBytes(a: Bytes | undefined, b: Bytes | undefined): boolean {
  if (a === b) return true;
  return a !== undefined && a.length === b?.length && a.every((byte, index) => byte === b[index]);
}

/** What turns `from` into `to`. */
export function difference(from: Files, to: Files): Changes {
  return {
    writes: [...to].filter(([path, bytes]) => !sameBytes(from.get(path), bytes)),
    removals: [...from.keys()].filter((path) => !to.has(path)),
  };
}

export function changedPaths({ writes, removals }: Changes): string[] {
  return [...writes.map(([path]) => path), ...removals];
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

/** The files under `folder`, by their paths from there. */
export function takenFrom(folder: string, files: Iterable<[string, Bytes]>): Files {
  const inside = [...files].filter(([path]) => path.startsWith(`${folder}/`));
  return new Map(inside.map(([path, bytes]) => [path.slice(folder.length + 1), bytes]));
}

/** The one file or folder that holds all of `files`, or `""` if there are several. */
export function rootOf(files: Files): string {
  const [first = "", ...others] = new Set([...files.keys()].map((path) => path.split("/")[0]));
  return others.length === 0 ? first : "";
}

/** `name`, with a number if `files` has a file or folder called that. */
export function unusedName(files: Files, name: string): string {
  const taken = new Set([...files.keys()].map((path) => path.split("/")[0]));
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name} ${number}`;
  return unused;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The name without its extension. */
export function stemOf(path: string): string {
  return nameOf(path).replace(/\.[^.]*$/, "") || "data";
}

export function decodeBase64(text: string): Bytes {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}
