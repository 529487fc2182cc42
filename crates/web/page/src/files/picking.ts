// Gets files from the user, by a dialog or a drop.

import type { Progress } from "../tasks.ts";
import type { Files } from "./files.ts";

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

/** Reads what was chosen. Of a folder's files, only those that `isWanted` accepts. */
export async function read(
  choice: Choice,
  progress: Progress,
  isWanted: (path: string) => boolean = () => true,
): Promise<Files> {
  const listed = (await choice.list()).filter(([path]) => !path.includes("/") || isWanted(path));
  const files = new Map();
  for (const [path, open] of listed) {
    progress(files.size, listed.length);
    files.set(path, new Uint8Array(await (await open()).arrayBuffer()));
  }
  return files;
}
