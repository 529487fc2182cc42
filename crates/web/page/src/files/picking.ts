// Gets files from the user, by a dialog or a drop.

import { signal } from "@preact/signals";
import type { About, Bytes } from "../engine/protocol.ts";
import { Refusal } from "../engine/refusal.ts";
import type { Progress } from "../tasks.ts";
import type { Files } from "./files.ts";
import { isZip, unpack } from "./unpacking.ts";

/** What the engine reads and writes. */
export const about = signal<About>({ targets: [], extensions: [] });

// Browsers other than Chromium lack these, and so does TypeScript's description of the DOM.
declare global {
  interface Window {
    showOpenFilePicker?(options: { multiple: boolean }): Promise<FileSystemFileHandle[]>;
    showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
  }
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
}

/** What the user chose. No file has been read yet. */
export interface Choice {
  list(): Promise<Listed[]>;
  /** What was chosen at the top, if this browser can write it back. */
  handles: FileSystemHandle[];
}

type Listed = [path: string, open: () => Promise<File>];

/** Each read waits for another process, and a system allows only so many open files. */
const FILES_AT_ONCE = 64;

/** Such as `.git`, which is large and is no data. */
function isHidden(name: string): boolean {
  return name.startsWith(".");
}

async function listHandle(handle: FileSystemHandle, path: string): Promise<Listed[]> {
  if (handle.kind === "file") return [[path, () => (handle as FileSystemFileHandle).getFile()]];
  const listed: Listed[] = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values()) {
    if (!isHidden(child.name)) listed.push(...(await listHandle(child, `${path}/${child.name}`)));
  }
  return listed;
}

async function listEntry(entry: FileSystemEntry, path: string): Promise<Listed[]> {
  if (entry.isFile) {
    const file = entry as FileSystemFileEntry;
    return [[path, () => new Promise((resolve, reject) => file.file(resolve, reject))]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const listed: Listed[] = [];
  // A folder's entries come in batches, and an empty batch is the last.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return listed;
    for (const child of batch.filter(({ name }) => !isHidden(name))) {
      listed.push(...(await listEntry(child, `${path}/${child.name}`)));
    }
  }
}

function ofHandles(handles: FileSystemHandle[]): Choice {
  const list = () => Promise.all(handles.map((handle) => listHandle(handle, handle.name)));
  return { handles, list: async () => (await list()).flat() };
}

export function ofFiles(files: File[]): Choice {
  const listed = files.map(
    (file): Listed => [file.webkitRelativePath || file.name, async () => file],
  );
  const visible = listed.filter(([path]) => !path.split("/").slice(1).some(isHidden));
  return { handles: [], list: async () => visible };
}

/** What was dropped. Call this during the event, since the browser then empties `transfer`. */
export async function dropped(transfer: DataTransfer): Promise<Choice> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const files = [...transfer.files];
  const entries = items.map((item) => item.webkitGetAsEntry());
  const handles = await Promise.all(
    items.map((item) => item.getAsFileSystemHandle?.().catch(() => null)),
  );
  if (handles.every((handle) => !!handle)) return ofHandles(handles);
  if (!entries.every((entry) => !!entry) || entries.every((entry) => entry.isFile)) {
    return ofFiles(files);
  }
  const list = () => Promise.all(entries.map((entry) => listEntry(entry, entry.name)));
  return { handles: [], list: async () => (await list()).flat() };
}

/** Shows the browser's dialog. The result is `null` if the user closes it. */
export async function pick(what: "files" | "folder"): Promise<Choice | null> {
  try {
    if (what === "files" && window.showOpenFilePicker) {
      return ofHandles(await window.showOpenFilePicker({ multiple: true }));
    }
    if (what === "folder" && window.showDirectoryPicker) {
      return ofHandles([await window.showDirectoryPicker()]);
    }
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return null;
    // A page inside another site's frame may not use those dialogs, and gets the plain one.
  }
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: what === "folder" });
  return new Promise((resolve) => {
    input.onchange = () => resolve(ofFiles([...(input.files ?? [])]));
    input.oncancel = () => resolve(null);
    input.click();
  });
}

/** A game's folder also holds programs, pictures and books, which are large. */
async function mayBeData(path: string, file: Blob): Promise<boolean> {
  const hasEnding = (extension: string) => path.toLowerCase().endsWith(`.${extension}`);
  return (
    about.peek().extensions.some(hasEnding) || /^\s*[<{[]/.test(await file.slice(0, 64).text())
  );
}

/** Reads what was chosen, with each zip file unpacked. Of a folder, only what may be data. */
export async function read(choice: Choice, progress: Progress): Promise<Files> {
  const listed = await choice.list();
  const files = new Map<string, Bytes>();
  let done = 0;
  const readListed = async ([path, open]: Listed): Promise<[string, Bytes][]> => {
    const [file, isChosen] = [await open(), !path.includes("/")];
    if (!isChosen && !(await mayBeData(path, file))) return [];
    const bytes = new Uint8Array(await file.arrayBuffer());
    progress(++done, listed.length);
    if (!isChosen || !isZip(path)) return [[path, bytes]];
    const members = unpack(path, bytes, (member) => !member.split("/").some(isHidden));
    const isData = await Promise.all(
      [...members].map(([name, data]) => mayBeData(name, new Blob([data.subarray(0, 64)]))),
    );
    return [...members].filter((_, index) => isData[index]);
  };
  for (let start = 0; start < listed.length; start += FILES_AT_ONCE) {
    const found = await Promise.all(listed.slice(start, start + FILES_AT_ONCE).map(readListed));
    for (const [path, bytes] of found.flat()) files.set(path, bytes);
  }
  return files;
}

/** One file that the user gave. */
export interface Given {
  path: string;
  bytes: Bytes;
}

export async function readOne(choice: Choice, progress: Progress): Promise<Given> {
  const [first, ...others] = await read(choice, progress);
  if (first === undefined || others.length > 0) throw Refusal.of("not-one", "choose one file");
  return { path: first[0], bytes: first[1] };
}
