// Somebody's own sheet, and the corrections to how it is read.

import { expect } from "@playwright/test";
import { corpus, fixture } from "./scratch.ts";
import { test, type User } from "./user.ts";

async function importAs(user: User, name: string, target: string): Promise<void> {
  user.scratch.copy(fixture(`page/${name}`), name);
  await user.choose("Open", name);
  await user.page.getByLabel("Format").selectOption(target);
}

/** Drops a sheet on the game's weapons, and gives their text. */
async function importIntoWeapons(user: User, name: string): Promise<string> {
  user.scratch.copy(corpus("releases/5.226.0/data/weapons.xml"), "weapons.xml");
  user.scratch.copy(fixture(`page/${name}`), name);
  await user.open("weapons.xml");
  await user.drop(name);
  await expect(user.button("Take these changes")).toBeVisible();
  return user.scratch.read("weapons.xml");
}

const withoutRecords = (text = "", names: string) =>
  text.replace(
    new RegExp(`\\s*<weapon>\\s*<id>[^<]*</id>\\s*<name>(${names})</name>.*?</weapon>`, "gs"),
    "",
  );

test("matching one column changes no other, and several feed one field", async ({ user, page }) => {
  await importAs(user, "three.xls", "optolith:v2");
  await page.getByLabel("Plant").fill("Elemental");
  await page.keyboard.press("Tab");
  await page.getByLabel("Column Astral").selectOption("ae_cost");
  await expect(await user.column("AE cost")).toHaveText(["4", "2", "8"]);
  for (const number of [1, 2, 3])
    await expect(page.getByLabel(`Column Skill ${number}`)).toHaveValue("skills");
  await expect((await user.column("Skills")).first()).toHaveText("Perception, Fishing, Stealth");
});

test("what is typed for a sheet touches only its own rows", async ({ user, page }) => {
  const original = await importIntoWeapons(user, "minimal.xlsx");
  await page.getByLabel("Reach", { exact: true }).fill("1");
  await page.getByLabel("Source", { exact: true }).fill("RG");
  await user.button("Take these changes").click();
  const saved = (await user.download("Download"))["weapons.xml"];
  expect(saved).toMatch(/Bog Knife<\/name>\s*<category>Blades<.*?<reach>1<.*?<source>RG</s);
  expect(withoutRecords(saved, "Fen Pistol|Bog Knife")).toBe(original);
});

test("a taken name is added or replaced as the user says, and blank cells remove nothing", async ({
  user,
  page,
}) => {
  const original = await importIntoWeapons(user, "blank.xlsx");
  await expect(user.button("Take these changes")).toBeDisabled();
  await page.getByLabel("Add it under another name").check();
  await expect(await user.column("Name")).toHaveText(["Katana (house rule)", "Fen Pistol"]);
  await page.getByLabel("Replace its values").check();
  await user.button("Take these changes").click();
  const saved = withoutRecords(
    (await user.download("Download"))["weapons.xml"],
    "Fen Pistol",
  ).split("\n");
  const changed = original
    .split("\n")
    .flatMap((line, index) => (line === saved[index] ? [] : saved[index]?.trim()));
  expect(changed.sort()).toEqual([
    "<accuracy>9</accuracy>",
    "<cost>50000</cost>",
    "<damage>(STR+5)P</damage>",
  ]);
});

test("choices outlast a corrected sheet and a reload", async ({ user, page }) => {
  const rows = "Wren,Sings at dawn for luck\nDraft,Not to be used at all\n";
  user.scratch.write("notes.csv", `A1,B2\n${rows}`);
  user.scratch.write("notes (1).csv", `A1,B2\nCrake,Hides its trail well\n${rows}`);
  await user.choose("Open", "notes.csv");
  await page.getByLabel("Format").selectOption("chummer:sr5");
  await page.getByLabel("Each row is one").selectOption("mentors");
  await page.getByLabel("Column A1").selectOption("name");
  await page.getByLabel("Column B2").selectOption("advantage");
  await page.getByLabel("Row 3").selectOption("other");
  await page.getByLabel("Source", { exact: true }).fill("SG");
  await page.keyboard.press("Tab");
  await user.choose("Your sheet", "notes (1).csv");
  await expect(await user.column("Name")).toHaveText(["Crake", "Wren"]);
  await user.reload();
  await user.button("Edit it here").click();
  await expect(user.input("Advantage")).toHaveValue("Hides its trail well");
  expect(Object.values(await user.save())[0]).toContain("<source>SG</source>");
});

test("each tab has its own matches", async ({ user, page }) => {
  await importAs(user, "tabs.xlsx", "chummer:sr5");
  await user.button("Melee").click();
  await page.getByLabel("Column Hurt").selectOption("damage");
  await expect(await user.column("Damage")).toHaveText(["9P", "7P", /1\)P/, /5\)P/]);
});

test("one tab is left out, and another is read", async ({ user }) => {
  await importAs(user, "same.xlsx", "chummer:sr5");
  await user.button("Melee").click();
  await user.button("Leave it out").click();
  await expect(await user.column("Name")).toHaveText(["Fen Pistol"]);
  await user.button(/^Ideas/).click();
  await user.button("Read this tab").click();
  await expect(await user.column("Name")).toHaveText(["Fen Pistol", "Do not use"]);
});

test("a table's range and a row's role are corrected", async ({ user, page }) => {
  await importAs(user, "sections.xlsx", "chummer:sr5");
  await page.getByLabel("Row 9").selectOption("other");
  await expect(await user.column("Name")).toHaveText(["Fen Pistol", "Fen Axe"]);
  await page.getByLabel("Cells", { exact: true }).fill("A3:O5");
  await page.keyboard.press("Enter");
  await expect(await user.column("Name")).toHaveText(["Fen Pistol"]);
});

test("a table's kind is chosen", async ({ user, page }) => {
  await importAs(user, "acc.xlsx", "chummer:sr5");
  await page.getByLabel("Each row is one").selectOption("gear");
  expect((await user.download("Download"))["custom_gear.xml"]).toContain("<gear>");
  await page.getByLabel("Each row is one").selectOption("accessory");
  expect((await user.download("Download"))["custom_weapons.xml"]).toMatch(
    /<accessory>.*<mount>Top</s,
  );
});

test("a sheet is added to the open data, with a kept map", async ({ user, page }) => {
  const { scratch } = user;
  for (const name of ["chummer/v1/mentors.xml", "import/totems.csv", "import/totems.toml"])
    scratch.copy(fixture(name), name.replace(/.*\//, ""));
  await user.open("mentors.xml");
  await user.drop("totems.csv");
  const dialog = page.waitForEvent("filechooser");
  await user.button("Use a map that you kept").click();
  await (await dialog).setFiles(scratch.path("totems.toml"));
  await expect(page.getByLabel("Column Played by")).toHaveValue("notes");
  await user.button("Take these changes").click();
  scratch.run("convert", "totems.csv", "mentors.xml", "--update", "--map", "totems.toml");
  expect(await user.download("Download")).toEqual(scratch.tree("mentors.xml"));
});
