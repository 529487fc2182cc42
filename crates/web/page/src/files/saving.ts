// Gives files back to the user: in place, or as a download.

import { zipSync } from "fflate";
import type { Bytes, Changes } from "../engine/protocol.ts";
import { changedPaths, type Files, nameOf, sameBytes } from "./files.ts";

export function download(name: string, content: Bytes | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // The browser may still be asking where to save it.
  setTimeout(() => URL.revokeObjectURL(link.href), 10 * 60 * 1000);
}

/** Downloads one file as it is and several as `stem.zip`, and returns the download's name. */
export function downloadAll(stem: string, files: Iterable<[string, Bytes]>): string {
  const [only, ...others] = [...files];
  if (only === undefined || others.length > 0) return downloadZip(stem, files);
  download(nameOf(only[0]), only[1]);
  return nameOf(only[0]);
}

export function downloadZip(stem: string, files: Iterable<[string, Bytes]>): string {
  download(`${stem}.zip`, zipSync(Object.fromEntries(files)) as Bytes);
  return `${stem}.zip`;
}

/** The handle that was chosen at the top of `path`. */
function topOf(handles: FileSystemHandle[], path: string): FileSystemHandle | undefined {
  return handles.find((handle) => handle.name === path.split("/")[0]);
}

/** Whether the browser has given us the means to make all of `changes`. */
export function canSaveInPlace(handles: FileSystemHandle[], changes: Changes): boolean {
  return (
    changes.writes.every(([path]) => topOf(handles, path) !== undefined) &&
    changes.removals.every((path) => topOf(handles, path)?.kind === "directory")
  );
}

async function folderOf(handles: FileSystemHandle[], path: string, create: boolean) {
  let folder = topOf(handles, path) as FileSystemDirectoryHandle;
  for (const name of path.split("/").slice(1, -1)) {
    folder = await folder.getDirectoryHandle(name, { create });
  }
  return folder;
}

async function fileOf(handles: FileSystemHandle[], path: string, create: boolean) {
  if (!path.includes("/")) return topOf(handles, path) as FileSystemFileHandle;
  return (await folderOf(handles, path, create)).getFileHandle(nameOf(path), { create });
}

/** What the disk holds at `path` now, or `undefined` if there is no such file. */
async function readBack(handles: FileSystemHandle[], path: string): Promise<Bytes | undefined> {
  try {
    const file = await (await fileOf(handles, path, false)).getFile();
    return new Uint8Array(await file.arrayBuffer());
  } catch (error) {
    if (error instanceof DOMException && error.name === "NotFoundError") return undefined;
    throw error;
  }
}

/**
 * Makes `changes` on the disk, which should hold `expected`. If a file to be changed holds anything
 * else, nothing is written and the paths of such files are returned.
 */
export async function saveInPlace(
  handles: FileSystemHandle[],
  expected: Files,
  changes: Changes,
): Promise<string[]> {
  // The browser's question may stay open for long, so it comes before the files are compared.
  for (const top of new Set(changedPaths(changes).map((path) => topOf(handles, path)))) {
    const answer = await top?.requestPermission?.({ mode: "readwrite" });
    if (answer === "denied") throw new Error(`the browser may not change ${top?.name}`);
  }
  const stale = [];
  for (const path of changedPaths(changes)) {
    if (!sameBytes(await readBack(handles, path), expected.get(path))) stale.push(path);
  }
  if (stale.length > 0) return stale;

  // A stream fills a temporary file and replaces its target on closing, so all are filled first.
  const streams = [];
  try {
    for (const [path, bytes] of changes.writes) {
      const stream = await (await fileOf(handles, path, true)).createWritable();
      streams.push(stream);
      await stream.write(bytes);
    }
  } catch (error) {
    await Promise.allSettled(streams.map((stream) => stream.abort()));
    const created = changes.writes.filter(([path]) => !expected.has(path));
    await Promise.allSettled(created.map(([path]) => remove(handles, path)));
    throw error;
  }
  for (const stream of streams) await stream.close();
  for (const path of changes.removals.filter((path) => expected.has(path)))
    await remove(handles, path);
  return [];
}

async function remove(handles: FileSystemHandle[], path: string): Promise<void> {
  await (await folderOf(handles, path, false)).removeEntry(nameOf(path));
}

declare global {
  interface FileSystemHandle {
    requestPermission?(options: { mode: "readwrite" }): Promise<PermissionState>;
  }
}
