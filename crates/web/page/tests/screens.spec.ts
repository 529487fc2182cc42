// Every screen, with something on it. `PICTURES` names a folder that gets a picture of each.

import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { corpus, fixture } from "./scratch.ts";
import { test, type User } from "./user.ts";

/** Flags, the page's own folders, raw markup, and names that only the code should know. */
const INNER_WORDS =
  /carrier|sidecar|\bIR\b| --[a-z]|~\w|`|\b(before|after)\/|\bpoi\b|\w_entry|\bgears\b|\bechos\b|loreport (convert|layer|check)\b/;

async function look(user: User, name: string): Promise<void> {
  const { page } = user;
  await user.settle();
  await expect(page.getByText("Checking")).toHaveCount(0);
  expect.soft(await page.locator("body").innerText(), name).not.toMatch(INNER_WORDS);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    if (process.env.PICTURES)
      await page.screenshot({ path: `${process.env.PICTURES}/${name}-${colorScheme}.png` });
    // The reports are the engine's, in a frame that no script can enter.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ iframes: false });
    const { violations } = await (colorScheme === "dark"
      ? axe.withRules("color-contrast")
      : axe
    ).analyze();
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    expect
      .soft(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`),
        `${name}, ${colorScheme}`,
      )
      .toEqual([]);
  }
  const size = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 800 });
  const overflow = () =>
    page.evaluate(
      () =>
        Math.max(document.body.scrollWidth, document.querySelector("main")?.scrollWidth ?? 0) -
        innerWidth,
    );
  await expect.soft.poll(overflow, `${name} on a phone`).toBeLessThanOrEqual(0);
  if (process.env.PICTURES)
    await page.screenshot({ path: `${process.env.PICTURES}/${name}-phone.png` });
  if (size) await page.setViewportSize(size);
}

test("Chummer's screens are plain and accessible", async ({ user, page }) => {
  const { scratch } = user;
  for (const table of ["books", "echoes", "mentors", "weapons"])
    scratch.copy(corpus(`releases/5.226.0/data/${table}.xml`), `Chummer/data/${table}.xml`);
  scratch.copy(fixture("layer/Old Rules"), "Chummer/customdata/Old Rules");
  await look(user, "start");
  await user.choose("Open", "Chummer");
  await expect(page.getByRole("region", { name: "Contents" })).toBeVisible();
  await look(user, "contents");
  await user.button(/^mentors.xml/).click();
  await user.enter("Source", "NOPE");
  await user.enter("Advantage", "From the form");
  await user.button("Filter").click();
  await look(user, "edit");
  await user.button("Change cells").click();
  await look(user, "dialog");
  await page.keyboard.press("Escape");
  await user.goTo("Review and save");
  await look(user, "review");
  scratch.run("convert", "Chummer/data/mentors.xml", "mentors.xlsx");
  scratch.editCell(
    "mentors.xlsx",
    /<advantage>([^<]*)/.exec(scratch.read("Chummer/data/mentors.xml"))?.[1] ?? "",
    "From the sheet",
  );
  scratch.editCell("mentors.xlsx", "Cat", "Lynx");
  await user.drop("mentors.xlsx");
  await expect(page.getByRole("region", { name: "Conflicts" })).toBeVisible();
  await look(user, "spreadsheet");
  await user.goTo("Convert");
  await page.getByLabel("Format").selectOption("effects:xml");
  await expect(page.getByRole("grid")).toBeVisible();
  await look(user, "convert");
  await user.goTo("House rules");
  await user.button("Undo").click();
  await user.button("Undo").click();
  await user.button("Old Rules").click();
  await expect(page.getByRole("region", { name: "Open points" })).toBeVisible();
  await look(user, "rules");
});

test("importing and comparing are plain and accessible", async ({ user, page }) => {
  const { scratch } = user;
  scratch.copy(corpus("releases/5.226.0/data/weapons.xml"), "weapons.xml");
  scratch.copy(corpus("releases/5.225.0/data/weapons.xml"), "old/weapons.xml");
  scratch.copy(fixture("page/blank.xlsx"), "blank.xlsx");
  await user.open("weapons.xml");
  await look(user, "weapons");
  await user.drop("blank.xlsx");
  await expect(page.getByText("Names that are taken")).toBeVisible();
  await look(user, "import");
  await user.goTo("Compare");
  await user.choose("Older version", "old/weapons.xml");
  await user.choose("Newer version", "weapons.xml");
  await expect(user.report).toBeVisible();
  await look(user, "compare");
});

test("the other games are plain and accessible", async ({ user, page }) => {
  for (const [name, path] of [
    ["clangen", corpus("poi/envenomated/resources")],
    ["module", corpus("effects/module-5e")],
    ["optolith", fixture("optolith/v2")],
  ] as const) {
    user.scratch.copy(path, name);
    await user.open(name);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(name);
    await look(user, name);
  }
  await expect(user.input("Category")).toHaveValue(/[a-z]/);

  await user.goTo("Open");
  await user.openSample("Fantasy Grounds");
  await user.enter("Effect", "Toughness +3");
  await user.goTo("Review and save");
  await expect(user.report).toContainText("Toughness +3");
  await look(user, "effect");
  await user.goTo("Convert");
  await expect(page.getByLabel("Format")).not.toContainText(/clangen|tsondb|UUID/);
});
