// A temporary folder to run the command line in, for the bytes that the page must match.

import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

export const repository = resolve(import.meta.dirname, "../../../..");
const program = process.env.LOREPORT ?? join(repository, "target/debug/loreport");

/** Each file's bytes, one character a byte, by its path. */
export type Tree = Record<string, string>;

/** The first of these programs that is on the path. */
export function programPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function fixture(path: string): string {
  return join(repository, "fixtures", path);
}

export function corpus(path: string): string {
  const root = process.env.LOREPORT_CORPUS;
  if (root === undefined) throw new Error("LOREPORT_CORPUS must name the folder of real files");
  return resolve(repository, root, path);
}

function filesAt(path: string, name: string): [string, string][] {
  if (statSync(path).isFile()) return [[name, readFileSync(path, "latin1")]];
  return readdirSync(path).flatMap((entry) =>
    filesAt(join(path, entry), name ? `${name}/${entry}` : entry),
  );
}

export function unzipped(bytes: Uint8Array): Tree {
  const members = Object.entries(unzipSync(bytes));
  return Object.fromEntries(members.map(([path, content]) => [path, strFromU8(content, true)]));
}

/** A lone file is downloaded under its name, without its folders. */
export function asDownload(tree: Tree): Tree {
  const [[path, bytes] = ["", ""], ...others] = Object.entries(tree);
  return others.length > 0 ? tree : { [basename(path)]: bytes };
}

export class Scratch {
  readonly folder = mkdtempSync(join(tmpdir(), "loreport-"));

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** Copies a file or a folder. The copy is writable even if the original is not. */
  copy(from: string, name: string): void {
    for (const [path, bytes] of filesAt(from, name)) this.write(path, Buffer.from(bytes, "latin1"));
  }

  read(name: string): string {
    return readFileSync(this.path(name), "latin1");
  }

  /** The files at or under `name`, by their paths from `shownAs`. */
  tree(name: string, shownAs = name): Tree {
    return Object.fromEntries(filesAt(this.path(name), shownAs));
  }

  /** What a download holds once `change` has been made: one file, or a zip file of several. */
  changesOf(name: string, change: () => void): Tree {
    const before = this.tree(name);
    change();
    const changed = Object.entries(this.tree(name)).filter(
      ([path, bytes]) => before[path] !== bytes,
    );
    expect(changed.length, "changed files").toBeGreaterThan(0);
    return asDownload(Object.fromEntries(changed));
  }

  /** Changes a cell through a workbook, and returns what a download of that would hold. */
  editByWorkbook(name: string, old: string, text: string): Tree {
    return this.changesOf(name, () => {
      this.run("convert", name, "cli.xlsx");
      this.editCell("cli.xlsx", old, text);
      this.run("convert", "cli.xlsx", name, "--allow-errors");
    });
  }

  /** Replaces the first `old`, which must be there. */
  replace(name: string, old: string, text: string): void {
    expect(this.read(name)).toContain(old);
    this.write(
      name,
      Buffer.from(
        this.read(name).replace(old, () => text),
        "latin1",
      ),
    );
  }

  /** Changes every cell of a workbook that holds exactly `old`, as a spreadsheet program would. */
  editCell(name: string, old: string, text: string): void {
    const members = unzipSync(readFileSync(this.path(name)));
    let changes = 0;
    for (const [path, bytes] of Object.entries(members)) {
      const parts = strFromU8(bytes).split(`>${old}</t>`);
      changes += parts.length - 1;
      if (parts.length > 1) members[path] = strToU8(parts.join(`>${text}</t>`));
    }
    expect(changes, `cells that hold ${old}`).toBeGreaterThan(0);
    this.write(name, zipSync(members));
  }

  /** Runs the command line, and returns what it printed. Only `diff` and `check` may exit with 1. */
  run(...words: string[]): string {
    const result = spawnSync(program, words, {
      cwd: this.folder,
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    const allowed = ["diff", "check"].includes(words[0] ?? "") ? [0, 1] : [0];
    expect(allowed, result.stderr ?? String(result.error)).toContain(result.status);
    return result.stdout;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }
}

/** The files of a layer without the stamp's mark of where its source lay, which is no place on the page. */
export function unplaced(layer: Record<string, string>): Record<string, string> {
  const files = Object.entries(layer);
  return Object.fromEntries(
    files.map(([name, text]) => [name, text.replace(/, "from": "\w+"/, "")]),
  );
}
