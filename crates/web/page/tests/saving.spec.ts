// Dropping files, and saving them in place.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect } from "@playwright/test";
import { openWritable } from "./disk.ts";
import { fixture } from "./scratch.ts";
import { pagePath, test, User } from "./user.ts";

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
  await user.enter("Page", "14");
  await user.goTo("Review and save");
  await user.button("Save").click();
  await expect.poll(onDisk).toBe(original.replace(">12<", ">14<"));

  await page.evaluate(() => {
    window.disk["data/mentors.xml"] = "newer work";
  });
  await user.goTo("Edit");
  await user.enter("Page", "15");
  await user.goTo("Review and save");
  expect(await user.download("Save")).toEqual({ "mentors.xml": original.replace(">12<", ">15<") });
  await expect(page.getByText("changed on your disk")).toBeVisible();
  expect(await onDisk()).toBe("newer work");
});

test("a dropped folder opens, and several changed files come as one zip file", async ({ user }) => {
  const { scratch } = user;
  scratch.copy(fixture("poi/v1/resources"), "resources");
  await user.drop("resources");
  await user.select("the scree slope");
  await user.enter("ID", "terrain_shale");
  const changed = scratch.editByWorkbook("resources", "terrain_scree", "terrain_shale");
  expect(Object.keys(changed).length).toBeGreaterThan(1);
  expect(await user.save()).toEqual(changed);
});

test("a module is opened and saved as a module", async ({ user }) => {
  const { scratch } = user;
  scratch.run("convert", fixture("effects/module"), "fen.mod");
  await user.open("fen.mod");
  const name = await user.form.getByRole("heading").innerText();
  await user.enter("Name", "Renamed");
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
  await user.enter("Page", "14");
  await user.goTo("Review and save");
  await user.button("Save").click();
  await expect(page.getByText("Saved mentors.xml")).toBeVisible();
  const saved = await handle.evaluate(async (file) => (await file.getFile()).text());
  expect(saved).toBe(original.replace(">12<", ">14<"));
  user.scratch.remove();
});

test("a later download makes good an earlier one", async ({ user, page }) => {
  await user.openSample("Optolith");
  await user.addRecord("New patron", "Fen Lark");
  expect(Object.keys(await user.save())).toEqual(["104_Fen-Lark.yml"]);
  await user.goTo("Edit");
  await user.button("Rename").click();
  await page.keyboard.type("Fen Wren\n");
  expect(Object.keys(await user.save())).toEqual(["104_Fen-Wren.yml"]);
  await expect(page.getByText("Delete Data/Patrons/104_Fen-Lark.yml")).toBeVisible();

  await user.goTo("Open");
  await user.openSample();
  await expect(user.form.getByRole("heading")).toHaveText("Heron");
  await user.enter("Page", "14");
  await user.save();
  await user.button("Undo").click();
  await user.settle();
  expect(await user.download("Download")).toEqual({
    "mentors.xml": readFileSync(fixture("chummer/v1/mentors.xml"), "latin1"),
  });
});
