// A stand-in for the browser's file handles. No test can answer the question that a browser asks
// before it writes to the real disk.

import type { Tree } from "./scratch.ts";
import type { User } from "./user.ts";

declare global {
  interface Window {
    disk: Tree;
  }
}

/** Opens a folder through handles that write to `window.disk`. */
export async function openWritable(user: User, folder: string): Promise<void> {
  await user.page.evaluate(
    ([tree, root]) => {
      window.disk = tree;
      class Handle {
        kind: string;
        name: string;
        path: string;
        constructor(path: string, kind: string) {
          [this.kind, this.name, this.path] = [kind, path.split("/").at(-1) ?? "", path];
        }
        async getFile() {
          const text = tree[this.path];
          if (text === undefined) throw new DOMException(this.path, "NotFoundError");
          return new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
        }
        async createWritable() {
          let text = "";
          return {
            write: async (bytes: Uint8Array) => {
              for (const byte of bytes) text += String.fromCharCode(byte);
            },
            close: async () => {
              tree[this.path] = text;
            },
          };
        }
        async getFileHandle(name: string) {
          return new Handle(`${this.path}/${name}`, "file");
        }
        async getDirectoryHandle(name: string) {
          return new Handle(`${this.path}/${name}`, "directory");
        }
        async removeEntry(name: string) {
          delete tree[`${this.path}/${name}`];
        }
        values() {
          const depth = this.path.split("/").length + 1;
          const inside = Object.keys(tree).filter((other) => other.startsWith(`${this.path}/`));
          const children = new Set(inside.map((other) => other.split("/", depth).join("/")));
          return [...children].map(
            (child) => new Handle(child, child in tree ? "file" : "directory"),
          );
        }
      }
      window.showDirectoryPicker = async () =>
        new Handle(root, "directory") as unknown as FileSystemDirectoryHandle;
    },
    [user.scratch.tree(folder), folder] as const,
  );
  await user.goTo("Open");
  await user.button("Choose a folder").click();
  await user.page.evaluate(() => {
    window.showDirectoryPicker = undefined;
  });
}

export function diskOf(user: User): Promise<Tree> {
  return user.page.evaluate(() => window.disk);
}
