// Taking the edits of a workbook that the page has made.

import { expect } from "@playwright/test";
import { fixture } from "./scratch.ts";
import { test } from "./user.ts";

const ADVANTAGE = "All: +2 dice for Perception tests.";

test.beforeEach(({ user: { scratch } }) => {
  scratch.copy(fixture("chummer/v1/mentors.xml"), "mentors.xml");
  scratch.run("convert", "mentors.xml", "mentors.xlsx");
});

test("edits that were taken and then reverted do not come back", async ({ user, page }) => {
  const { scratch } = user;
  scratch.editCell("mentors.xlsx", ADVANTAGE, "From the sheet");
  await user.open("mentors.xml");
  await user.drop("mentors.xlsx");
  await user.button("Take these changes").click();
  await user.settle();
  await user.goTo("Edit");
  await user.enter("Advantage", ADVANTAGE);
  await user.enter("Page", "14");
  user.unpack(await user.save());
  await user.kept();
  await page.reload();

  scratch.editCell("mentors.xlsx", "Leech", "Bloodworm");
  scratch.copy(scratch.path("mentors.xlsx"), "mentors (1).xlsx");
  await user.open("mentors.xml");
  await user.drop("mentors (1).xlsx");
  await expect(user.button("Take those again too")).toBeVisible();
  await user.button("Take these changes").click();
  scratch.replace("mentors.xml", "<name>Leech<", "<name>Bloodworm<");
  expect(await user.download("Download")).toEqual(scratch.tree("mentors.xml"));
});

test("a workbook goes to the file that it was made from", async ({ user, page }) => {
  const { scratch } = user;
  scratch.copy(fixture("renaming/data/qualities.xml"), "qualities.xml");
  scratch.run("convert", "qualities.xml", "qualities - Copy.xlsx");
  scratch.editCell("qualities - Copy.xlsx", "Diver", "Plunger");
  await user.open("mentors.xml");
  await user.drop("qualities - Copy.xlsx");
  await expect(page.getByRole("alert")).toContainText("not open");

  await user.goTo("Open");
  await user.choose("Open", "mentors.xml", "qualities.xml");
  await user.button(/^mentors.xml/).click();
  await user.drop("qualities - Copy.xlsx");
  await user.button("Take these changes").click();
  scratch.replace("qualities.xml", "Diver", "Plunger");
  expect(await user.download("Download")).toEqual(scratch.tree("qualities.xml"));
});

test("conflicts are settled cell by cell, and hold up no other edit", async ({ user, page }) => {
  const { scratch } = user;
  scratch.editCell("mentors.xlsx", ADVANTAGE, "From the sheet");
  scratch.editCell("mentors.xlsx", "Otter", "Mink");
  scratch.editCell("mentors.xlsx", "Leech", "Bloodworm");
  await user.open("mentors.xml");
  await user.enter("Advantage", "From the form");
  await user.select("Otter");
  await user.enter("Name", "Stoat");
  await user.drop("mentors.xlsx");
  await expect(page.getByRole("region", { name: "Conflicts" })).toContainText(
    /2 conflicts.*From the form.*From the sheet/,
  );
  await page.getByLabel(/The workbook.*Mink/).check();
  await expect(user.report).toContainText("Mink");
  await user.button("Take these changes").click();
  expect((await user.download("Download"))["mentors.xml"]).toMatch(
    /From the form.*>Mink<.*>Bloodworm</s,
  );
});

test("a workbook's mistakes are shown by cell", async ({ user, page }) => {
  user.scratch.editCell("mentors.xlsx", "31abcead-188a-57ec-9edc-aab49d6888d6", "nonsense");
  await user.open("mentors.xml");
  await user.goTo("Spreadsheet");
  await user.choose("Edited workbook", "mentors.xlsx");
  await expect(page.getByRole("alert")).toContainText(/nonsense.*mentors![A-Z]\d/);
  await expect(page.getByRole("alert")).not.toContainText(/--|~/);
  await user.button("Take the changes with their mistakes").click();
  await user.button("Take these changes").click();
  expect((await user.download("Download"))["mentors.xml"]).toContain("nonsense");
});
