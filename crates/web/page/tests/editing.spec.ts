// What the editor offers, and how it keeps the user's work.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { fixture, unplaced } from "./scratch.ts";
import { test, type User } from "./user.ts";

const MENTORS = fixture("chummer/v1/mentors.xml");

/** The sample mentors with Heron on page 14, as {@link editHeron} leaves them. */
const EDITED = { "mentors.xml": readFileSync(MENTORS, "latin1").replace(">12<", ">14<") };

async function editHeron(user: User): Promise<void> {
  await user.button(/^Chummer/).click();
  await user.enter("page", "14");
}

test("the table is searched and sorted, and all of it works by keyboard", async ({
  user,
  page,
}) => {
  await user.button(/^Chummer/).press("Enter");
  const names = page.locator("tbody td:first-child");
  await user.button("name").press("Enter");
  await expect(names).toHaveText(["Bog Oak", "Heron", "Leech", "Moth", "Otter"]);
  await page.getByRole("grid").press("End");
  await expect(user.form.getByRole("heading")).toHaveText("Otter");
  await page.getByLabel("Search").fill("STILLNESS");
  await expect(names).toHaveText(["Heron"]);
  await page.getByRole("grid").press("ArrowDown");
  await expect(user.form.getByRole("heading")).toHaveText("Heron");
  await user.input("page").fill("14");
  await page.keyboard.press("Enter");
  await user.settle();
  await page.keyboard.press("Control+z");
  await expect(user.input("page")).toHaveValue("12");
  await page.keyboard.press("Control+y");
  await expect(user.input("page")).toHaveValue("14");
  await page.keyboard.press("Control+s");
  expect(await user.download("Download")).toEqual(EDITED);
});

test("a bonus is picked from suggestions and filled in", async ({ user, page }) => {
  await user.button(/^Chummer/).click();
  await user.button("Add to bonus").first().click();
  await page.keyboard.type("specificp");
  await page.getByRole("option", { name: "specificpower" }).click();
  const power = user.form.getByRole("group", { name: "specificpower" }).first();
  await expect(power.getByLabel("name", { exact: true })).toBeFocused();
  await page.keyboard.type("Still");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const saved = (await user.save())["mentors.xml"];
  expect(saved).toMatch(/<\/specificskill>\s*<specificpower>\s*<name>Stillness<\/name>\s*<\/spec/);
});

test("an effect is explained as it is typed", async ({ user }) => {
  await user.button(/^Fantasy Grounds/).click();
  await user.input("expression").fill("Toughness +3");
  await expect(user.form.locator(".hint")).toContainText("Toughness");
  await expect(user.button("Undo")).toBeDisabled();
});

test("a finding stands beside its field, and the list leads there", async ({ user, page }) => {
  await user.button(/^Chummer/).click();
  await user.enter("id", "nonsense");
  await expect(user.input("id")).toHaveAttribute("aria-invalid", "true");
  await user.select("Moth");
  await page.getByText("1 error").click();
  await user.button(/Heron:/).click();
  await expect(user.input("id")).toBeFocused();
  await expect(user.input("id")).toHaveAccessibleDescription(/nonsense/);
});

test("house rules are the layer that the command line makes", async ({ user, page }) => {
  await editHeron(user);
  await user.goTo("Review and save");
  await page.getByLabel("Name").fill("Fen Rules");
  const zip = await user.download("Save as house rules");
  user.scratch.write("mentors.xml", Buffer.from(EDITED["mentors.xml"], "latin1"));
  user.scratch.run("layer", "make", MENTORS, "mentors.xml", "-o", "Fen Rules");
  expect(unplaced(zip)).toEqual(unplaced(user.scratch.tree("Fen Rules")));
  await expect(page.getByText("beside Chummer5.exe")).toBeVisible();
});

test("a workbook's conflicts and mistakes are shown by cell", async ({ user, page }) => {
  const { scratch } = user;
  scratch.run("convert", MENTORS, "conflict.xlsx");
  scratch.copy(scratch.path("conflict.xlsx"), "mistake.xlsx");
  scratch.editCell("conflict.xlsx", "All: +2 dice for Perception tests.", "From the sheet");
  scratch.editCell("mistake.xlsx", "31abcead-188a-57ec-9edc-aab49d6888d6", "nonsense");
  await user.button(/^Chummer/).click();
  await user.enter("advantage", "From the form");
  await user.goTo("Spreadsheet");
  await user.choose("Edited workbook", "conflict.xlsx");
  await expect(page.getByRole("alert")).toContainText(/From the sheet.*mentors![A-Z]2/);
  await user.choose("Edited workbook", "mistake.xlsx");
  await expect(page.getByRole("alert")).toContainText(/nonsense.*mentors!A\d/);
  await expect(page.getByRole("alert")).not.toContainText("--");
  await user.button("Take the changes with their mistakes").click();
  await user.button("Take these changes").click();
  expect((await user.download("Download"))["mentors.xml"]).toMatch(/From the form.*nonsense/s);
});

test("bad input gets the engine's message, and the open work stays", async ({ user, page }) => {
  await editHeron(user);
  user.scratch.write("broken.xml", "<chummer>\n<mentors></chummer>");
  await user.goTo("Open");
  await user.choose("Open", "broken.xml");
  await expect(page.getByRole("alert")).toContainText("broken.xml, line 2");
  expect(await user.save()).toEqual(EDITED);
});

test("a crash of the worker loses no edit", async ({ user, page }) => {
  await editHeron(user);
  await expect(page.getByText("No problems found")).toBeVisible();
  const [worker] = page.workers();
  const closed = worker?.waitForEvent("close");
  await worker?.evaluate(() => {
    setTimeout(() => {
      throw new Error("a crash on purpose");
    });
  });
  await closed;
  await user.select("Moth");
  expect(await user.save()).toEqual(EDITED);
});

test("text that the worker crashed on stays in its input, and is entered again", async ({
  user,
  page,
}) => {
  await user.button(/^Chummer/).click();
  await expect(page.getByText("No problems found")).toBeVisible();
  await page.workers()[0]?.evaluate(() => {
    const answer = self.onmessage;
    self.onmessage = (event) => {
      if (event.data.request.includes('"edit"')) throw new Error("a crash on purpose");
      answer?.call(self, event);
    };
  });
  await user.enter("page", "14");
  await expect(user.input("page")).toHaveAccessibleDescription(/stopped unexpectedly/);
  await user.input("page").press("Enter");
  expect(await user.save()).toEqual(EDITED);
});

test("a choice is added to a list, and does not replace it", async ({ user, page }) => {
  await user.button(/^Optolith/).click();
  await user.input("skills").fill("Swimming, Body Control, Perc");
  await page.getByRole("option", { name: /^Perception/ }).click();
  await user.settle();
  await expect(user.input("skills")).toHaveValue("Swimming, Body Control, Perception");
});

test("every screen fits a tablet, and speaks of no flags", async ({ user, page }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  await editHeron(user);
  for (const screen of [
    "Open",
    "Edit",
    "Spreadsheet",
    "Import",
    "Convert",
    "Compare",
    "Review and save",
  ]) {
    await user.goTo(screen);
    if (screen === "Convert") await page.getByLabel("Format").selectOption("optolith:v2");
    await user.settle();
    await expect(page.locator("body")).not.toContainText(/carrier|\bIR\b| --[a-z]/);
    const overflow = await page.locator("main").evaluate((main) => main.scrollWidth - innerWidth);
    expect(overflow, screen).toBeLessThanOrEqual(0);
  }
});

test("long work is cancelled, and loses no edit", async ({ user, page }) => {
  await editHeron(user);
  await expect(page.getByText("No problems found")).toBeVisible();
  // A worker that takes no more calls stands for one that is busy.
  await page.workers()[0]?.evaluate(() => {
    self.onmessage = null;
  });
  await user.goTo("Spreadsheet");
  await user.button(/^Download/).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await user.button("Cancel").click();
  expect(await user.save()).toEqual(EDITED);
});

test("leaving or opening something else asks first, until the edits are saved", async ({
  user,
  page,
}) => {
  const questions: string[] = [];
  page.on("dialog", (dialog) => {
    questions.push(dialog.type());
    dialog.dismiss();
  });
  await editHeron(user);
  await page.evaluate(() => location.reload());
  await user.goTo("Open");
  await user.button(/^ClanGen/).click();
  await expect.poll(() => questions).toEqual(["beforeunload", "confirm"]);
  expect(await user.save()).toEqual(EDITED);
  await page.reload();
  expect(questions).toHaveLength(2);
});

test("users' text is never markup", async ({ user, page }) => {
  const name = '<img src="data:," onerror="document.title=1"> `<b>';
  await user.button(/^Chummer/).click();
  await user.enter("name", name);
  await expect(user.form.getByRole("heading")).toHaveText(name);
  await expect(page.locator("img")).toHaveCount(0);
  await user.goTo("Review and save");
  await expect(user.report).toContainText(name);
  await expect(user.report.locator("img")).toHaveCount(0);
});

test("the content security policy allows no request", async ({ user }) => {
  const violated = await user.page.evaluate(() => {
    fetch("data:,").catch(() => {});
    return new Promise((resolve) =>
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)),
    );
  });
  expect(violated).toBe("connect-src");
});
