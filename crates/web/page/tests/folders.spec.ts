// Chummer's real tables, which name each other's records.

import { expect } from "@playwright/test";
import { corpus, unplaced } from "./scratch.ts";
import { test } from "./user.ts";

test.beforeEach(({ user }) => {
  for (const table of ["books", "mentors", "paragons", "skills"]) {
    user.scratch.copy(corpus(`chummer/sr5/data/${table}.xml`), `data/${table}.xml`);
  }
});

test("names are offered from the other tables, and checked before saving", async ({
  user,
  page,
}) => {
  await user.openIn("data", "mentors.xml");
  await user.select("Bear");
  await user.input("Source").fill("RG");
  // No mentor is from this book.
  await expect(page.getByRole("option", { name: "RG", exact: true })).toBeVisible();
  await user.enter("Source", "NOPE");
  await user.select("Cat");
  await user.goTo("Review and save");
  await page
    .getByRole("region", { name: "New problems" })
    .getByRole("button", { name: /NOPE/ })
    .click();
  await expect(user.input("Source")).toHaveValue("NOPE");
  await expect(user.input("Source")).toBeFocused();
});

test("a record says where it is named, and deleting it brings a warning", async ({
  user,
  page,
}) => {
  await user.openIn("data", "skills.xml");
  await page.getByLabel("Search").fill("Tracking");
  await user.select("Tracking");
  await page.getByText(/^Named in/).click();
  await expect(user.form).toContainText("mentors.xml");
  await user.button("Delete").click();
  await user.goTo("Review and save");
  await expect(page.getByRole("region", { name: "New problems" })).toContainText("still named");
});

test("one workbook edits several tables, which are saved as files or as house rules", async ({
  user,
}) => {
  const { scratch } = user;
  await user.openIn("data", "mentors.xml");
  await user.goTo("Spreadsheet");
  scratch.run("convert", "data", "data.xlsx");
  expect(await user.download(/^All of data/)).toEqual(scratch.tree("data.xlsx"));
  scratch.editCell("data.xlsx", "Bear", "Grizzly");
  scratch.editCell("data.xlsx", "Delphi (The Oracle)", "Oracle of the Fen");
  await user.choose("Edited workbook", "data.xlsx");
  await user.button("Take these changes").click();

  scratch.copy(scratch.path("data"), "original");
  const changed = scratch.changesOf("data", () => scratch.run("convert", "data.xlsx", "data"));
  expect(Object.keys(changed)).toEqual(["data/mentors.xml", "data/paragons.xml"]);
  expect(await user.download("Download")).toEqual(changed);
  scratch.run("layer", "make", "original", "data", "-o", "My house rules");
  const saved = await user.download("Save as house rules");
  expect(unplaced(saved)).toEqual(unplaced(scratch.tree("My house rules")));
});

test("two releases are compared", async ({ user }) => {
  const { scratch } = user;
  for (const release of ["5.225.0", "5.226.0"]) {
    for (const table of ["books.xml", "mentors.xml", "powers.xml"]) {
      scratch.copy(corpus(`releases/${release}/data/${table}`), `${release}/${table}`);
    }
  }
  await user.goTo("Compare");
  await user.choose("Older version", "5.225.0");
  await user.choose("Newer version", "5.226.0");
  scratch.run("diff", "5.225.0", "5.226.0", "--format", "markdown", "-o", "changes.md");
  expect(await user.download("Release notes")).toEqual(scratch.tree("changes.md"));
});

test("a folder of one-record files is one table, and a cell changes one line of one file", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  for (const [name, cost] of [
    ["Axe", 3],
    ["Bow", 5],
    ["Club", 1],
  ]) {
    scratch.write(
      `pack/${name}.yml`,
      `id: ${name}1\nname: ${name} # mine\nsystem:\n  cost: ${cost}\n`,
    );
  }
  await user.open("pack");
  await user.goTo("Spreadsheet");
  expect(Object.keys(await user.download(/^Download/))).toEqual(["pack.xlsx"]);
  await user.goTo("Edit");
  await user.pick("Bow", "System, cost");
  await page.keyboard.type("6\n");
  scratch.replace("pack/Bow.yml", "5", "6");
  expect(await user.save()).toEqual(scratch.tree("pack/Bow.yml", "Bow.yml"));
  await expect(user.report).toContainText("Bow");
  await expect(page.getByText("no new problems")).toBeVisible();
});
