// The choices that converting and importing offer.

import { expect } from "@playwright/test";
import { fixture } from "./scratch.ts";
import { test } from "./user.ts";

test.beforeEach(({ user }) => {
  user.scratch.copy(fixture("chummer/v1/mentors.xml"), "mentors.xml");
  user.scratch.copy(fixture("import/totems.csv"), "totems.csv");
});

test("a word is translated otherwise, and the residue leads back", async ({ user, page }) => {
  const { scratch } = user;
  await user.open("mentors.xml");
  await user.goTo("Convert");
  await page.getByLabel("Format").selectOption("effects:list");
  await expect(page.getByLabel("Perception")).toHaveAttribute("placeholder", "Notice");
  await page.getByLabel("Perception").fill("Research");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("grid")).toContainText("Research +2");
  for (const button of ["Download", "Residue", "Map"]) {
    for (const [name, bytes] of Object.entries(await user.download(button))) {
      scratch.write(name, Buffer.from(bytes, "latin1"));
    }
  }
  scratch.run("convert", "mentors.xml", "cli.txt", "--to", "effects", "--map", "map.toml");
  expect(scratch.read("effects.txt")).toBe(scratch.read("cli.txt"));

  await user.open("effects.txt", "effects.txt.residue.json");
  await user.goTo("Convert");
  await page.getByLabel("Format").selectOption("chummer:sr5");
  expect(await user.download("Download")).toEqual(scratch.tree("mentors.xml"));
});

test("a sheet that is opened is added to the open data, with a kept map", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  scratch.copy(fixture("import/totems.toml"), "totems.toml");
  await user.open("mentors.xml");
  await user.goTo("Open");
  await user.choose("Open", "totems.csv");
  const dialog = page.waitForEvent("filechooser");
  await user.button("Use a map that you kept").click();
  await (await dialog).setFiles(scratch.path("totems.toml"));
  await expect(page.getByLabel("Column Played by")).toHaveValue("notes");
  await expect(user.report).toContainText("Ann");
  await user.button("Take these changes").click();
  scratch.run("convert", "totems.csv", "mentors.xml", "--update", "--map", "totems.toml");
  expect(await user.download("Download")).toEqual(scratch.tree("mentors.xml"));
});

test("headings that mean nothing are matched by hand, and the result is edited", async ({
  user,
  page,
}) => {
  user.scratch.write(
    "notes.csv",
    "A1,B2\nWren,Sings at dawn for luck\nCrake,Hides its trail well\n",
  );
  await user.choose("Open", "notes.csv");
  await page.getByLabel("Format").selectOption("chummer:sr5");
  await expect(page.getByRole("alert")).toContainText("name");
  await user.button("Perhaps name? Use it").click();
  await page.getByLabel("Column B2").selectOption("advantage");
  await page.getByLabel("source", { exact: true }).fill("SG");
  await page.keyboard.press("Tab");
  await user.button("Edit it here").click();
  await expect(user.input("advantage")).toHaveValue("Sings at dawn for luck");
  expect((await user.save())["mentors.xml"]).toContain("<source>SG</source>");
});
