// Dropping files, and saving them in place.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect } from "@playwright/test";
import { fixture, type Tree } from "./scratch.ts";
import { pagePath, test, User } from "./user.ts";

declare global {
  interface Window {
    disk: Tree;
  }
}

/**
 * Opens a folder through a stand-in for the browser's handles, which writes to `window.disk`. No
 * test can answer the question that a browser asks before it writes to the real disk.
 */
async function openWritable(user: User, folder: string): Promise<void> {
  await user.page.evaluate(
    ([tree, root]) => {
      window.disk = tree;
      const nameOf = (path: string) => path.split("/").at(-1) ?? "";
      const file = (path: string) => ({
        kind: "file",
        name: nameOf(path),
        async getFile() {
          const text = tree[path];
          if (text === undefined) throw new DOMException(path, "NotFoundError");
          return new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
        },
        async createWritable() {
          let text = "";
          return {
            write: async (bytes: Uint8Array) => {
              text += String.fromCharCode(...bytes);
            },
            close: async () => {
              tree[path] = text;
            },
          };
        },
      });
      const directory = (path: string): object => ({
        kind: "directory",
        name: nameOf(path),
        getFileHandle: async (name: string) => file(`${path}/${name}`),
        getDirectoryHandle: async (name: string) => directory(`${path}/${name}`),
        removeEntry: async (name: string) => delete tree[`${path}/${name}`],
        values() {
          const depth = path.split("/").length + 1;
          const inside = Object.keys(tree).filter((other) => other.startsWith(`${path}/`));
          const children = new Set(inside.map((other) => other.split("/", depth).join("/")));
          return [...children].map((child) => (child in tree ? file(child) : directory(child)));
        },
      });
      window.showDirectoryPicker = async () => directory(root) as FileSystemDirectoryHandle;
    },
    [user.scratch.tree(folder), folder] as const,
  );
  await user.button("Choose a folder").click();
}

test("a folder is saved in place, with the files that come and go", async ({ user, page }) => {
  const { scratch } = user;
  scratch.copy(fixture("optolith/v2"), "Data");
  await openWritable(user, "Data");
  await user.select("Ember Mother");
  await user.button("Delete").click();
  await user.addRecord("New patron", "Fen Lark");
  await user.goTo("Review and save");
  await user.button("Save").click();
  await expect(page.getByText("There are no changes to save")).toBeVisible();
  const paths = Object.keys(await page.evaluate(() => window.disk));
  expect(paths.filter((path) => path.includes("Patrons/")).sort()).toEqual([
    "Data/Patrons/101_Reed-Otter.yml",
    "Data/Patrons/103_Nebelkraehe.yml",
    "Data/Patrons/104_Fen-Lark.yml",
  ]);
});

test("a file that changed meanwhile is left alone, and the edit is downloaded", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  scratch.copy(fixture("chummer/v1"), "data");
  const original = scratch.read("data/mentors.xml");
  const onDisk = () => page.evaluate(() => window.disk["data/mentors.xml"]);
  await openWritable(user, "data");
  await user.enter("page", "14");
  await user.goTo("Review and save");
  await user.button("Save").click();
  await expect.poll(onDisk).toBe(original.replace(">12<", ">14<"));

  await page.evaluate(() => {
    window.disk["data/mentors.xml"] = "newer work";
  });
  await user.goTo("Edit");
  await user.enter("page", "15");
  await user.goTo("Review and save");
  expect(await user.download("Save")).toEqual({ "mentors.xml": original.replace(">12<", ">15<") });
  await expect(page.getByText("changed on your disk")).toBeVisible();
  expect(await onDisk()).toBe("newer work");
});

test("a dropped folder opens, and several changed files come as one zip file", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  scratch.copy(fixture("poi/v1/resources"), "resources");
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [scratch.path("resources")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 20, y: 300, data });
  }
  await user.select("the scree slope");
  await user.enter("id", "terrain_shale");
  const changed = scratch.editByWorkbook("resources", "terrain_scree", "terrain_shale");
  expect(Object.keys(changed).length).toBeGreaterThan(1);
  expect(await user.save()).toEqual(changed);
});

test("a module is opened and saved as a module", async ({ user }) => {
  const { scratch } = user;
  scratch.run("convert", fixture("effects/module"), "fen.mod");
  await user.open("fen.mod");
  const name = await user.form.getByRole("heading").innerText();
  await user.enter("name", "Renamed");
  expect(await user.save()).toEqual(scratch.editByWorkbook("fen.mod", name, "Renamed"));
  await expect(user.report).toContainText("Renamed");
});

test("on a static host, the browser's own file handles are written", async ({ page }) => {
  const server = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html").end(readFileSync(pagePath));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  server.close();

  // A site's private folder needs no permission, but a page from `file://` has none.
  const original = readFileSync(fixture("chummer/v1/mentors.xml"), "utf8");
  const handle = await page.evaluateHandle(async (text) => {
    const folder = await navigator.storage.getDirectory();
    const file = await folder.getFileHandle("mentors.xml", { create: true });
    await new Blob([text]).stream().pipeTo(await file.createWritable());
    window.showOpenFilePicker = async () => [file];
    return file;
  }, original);
  const user = new User(page);
  await user.button("Choose a file").click();
  await user.enter("page", "14");
  await user.goTo("Review and save");
  await user.button("Save").click();
  await expect(page.getByText("Saved mentors.xml")).toBeVisible();
  const saved = await handle.evaluate(async (file) => (await file.getFile()).text());
  expect(saved).toBe(original.replace(">12<", ">14<"));
  user.scratch.remove();
});
