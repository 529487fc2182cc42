// What the editor offers, and how it keeps the user's work.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { corpus, fixture } from "./scratch.ts";
import { test, type User } from "./user.ts";

const MENTORS = fixture("chummer/v1/mentors.xml");

/** The sample mentors with Heron on page 14, as {@link editHeron} leaves them. */
const EDITED = { "mentors.xml": readFileSync(MENTORS, "latin1").replace(">12<", ">14<") };

async function editHeron(user: User): Promise<void> {
  await user.openSample();
  await user.enter("Page", "14");
}

test("a bonus is found by its meaning, and has its own inputs", async ({ user, page }) => {
  await user.openSample();
  await user.button("Add to Bonus").first().click();
  await page.keyboard.type("free levels");
  await page.getByRole("option", { name: /^Adept power/ }).click();
  const power = user.form.getByRole("group", { name: "Adept power" }).first();
  await expect(power.getByLabel("Name", { exact: true })).toBeFocused();
  await expect(power.locator(".hint")).toContainText("adept");
  await page.keyboard.type("Still");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const saved = (await user.save())["mentors.xml"];
  expect(saved).toMatch(/<\/specificskill>\s*<specificpower>\s*<name>Stillness<\/name>\s*<\/spec/);
});

test("what is typed while other data opens stays with its own record", async ({ user, page }) => {
  user.scratch.copy(fixture("chummer/sr4/mentors.xml"), "old.xml");
  await user.openSample();
  await user.input("Page").fill("14");
  await user.drop("old.xml");
  await expect(page.getByRole("heading", { name: "old.xml" })).toBeVisible();
  await expect(user.button("Undo")).toBeDisabled();
  await user.goTo("Open");
  await user.button("Continue").click();
  await expect(user.input("Page")).toHaveValue("14");
  expect(await user.save()).toEqual(EDITED);
});

test("Tab leads to the next input, and a field is removed by a key of its own", async ({
  user,
  page,
}) => {
  await user.openSample();
  await user.input("Advantage").fill("First");
  await page.keyboard.press("Tab");
  await expect(user.input("Disadvantage")).toBeFocused();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("and then more");
  await user.input("Page").press("Alt+Delete");
  const saved = (await user.save())["mentors.xml"];
  expect(saved).toMatch(/<advantage>First<\/advantage>\s*<disadvantage>and then more</);
  expect(saved).not.toContain("<page>12<");
});

test("a taken id is refused at its field, and a rename says what follows it", async ({
  user,
  page,
}) => {
  user.scratch.copy(fixture("poi/v1/resources"), "resources");
  await user.open("resources");
  await user.select("the scree slope");
  await user.enter("ID", "moon_glowgrotto");
  await expect(user.input("ID")).toHaveAccessibleDescription(/taken/);
  await user.enter("ID", "terrain_shale");
  expect(await user.save()).toEqual(
    user.scratch.editByWorkbook("resources", "terrain_scree", "terrain_shale"),
  );

  await user.goTo("Edit");
  await page.getByText("moon_glowgrotto").click();
  await user.enter("ID", "moon_grotto");
  await expect(page.getByRole("contentinfo")).toContainText(/Renamed there too.*general.json/);
});

test("a double click deletes one record, which is named beside an undo", async ({ user, page }) => {
  await user.openSample();
  await user.button("Delete").click();
  await expect(page.getByRole("contentinfo")).toContainText("Delete Heron");
  await user.settle();
  await user.button("Delete").dispatchEvent("click", { detail: 2 });
  await user.goTo("Convert");
  await page.keyboard.press("Control+z");
  await user.goTo("Edit");
  await expect(await user.column("Name")).toHaveText(["Otter", "Moth", "Leech", "Bog Oak"]);
  await user.button("Undo this").click();
  await expect(await user.column("Name")).toHaveCount(5);
});

test("a record's own list shows its entries, and gets its first", async ({ user, page }) => {
  user.scratch.copy(corpus("effects/module-5e/client.xml"), "client.xml");
  await user.open("client.xml");
  await page.getByLabel("Table", { exact: true }).selectOption("item");
  const list = user.form.getByRole("group", { name: "Effects" });
  await expect(list.locator("textarea, input")).toHaveCount(0);
  await list.getByRole("button", { name: /^Add/ }).click();
  await page.getByRole("dialog").getByRole("textbox").first().fill("Glowing");
  await page.keyboard.press("Enter");
  await expect(user.form.getByRole("heading")).toHaveText("Glowing");
  expect((await user.save())["client.xml"]).toMatch(
    /<effectlist>\s*<id-00001>\s*<\w+ type="string">Glowing<\/\w+>\s*<\/id-00001>\s*<\/effectlist>/,
  );
});

test("a value that would be read back as another field is refused", async ({ user }) => {
  await user.openSample("UniForge");
  await user.enter("Book", "My Book");
  await expect(user.input("Book")).toHaveAttribute("aria-invalid", "true");
  await expect(user.input("Page")).toHaveValue("112");
  await expect(user.button("Undo")).toBeDisabled();
});

test("a file of lists is not taken for mentors", async ({ user, page }) => {
  user.scratch.write(
    "licenses.xml",
    "<chummer><licenses><license>Boat</license><license>Net</license></licenses></chummer>",
  );
  await user.open("licenses.xml");
  await expect(page.locator("main")).not.toContainText(/mentor/i);
  await expect(
    user.form.getByRole("textbox").or(user.form.getByRole("combobox")).first(),
  ).toHaveValue("Boat");
});

test("a picture is not taken for text, and its alert goes with the next action", async ({
  user,
  page,
}) => {
  await user.openSample();
  user.scratch.copy(fixture("../docs/images/page.png"), "map.png");
  await user.drop("map.png");
  await expect(page.getByRole("alert")).toContainText("map.png");
  await expect(page.getByRole("alert")).not.toContainText("UTF-8");
  await user.enter("Page", "14");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a file that is dropped on a report opens in the page", async ({ user, page }) => {
  user.scratch.copy(fixture("effects/v1/effects.txt"), "effects.txt");
  await editHeron(user);
  await user.goTo("Review and save");
  await expect(user.report).toContainText("Heron");
  await user.drop("effects.txt", [900, 500]);
  await expect(page.getByRole("heading", { name: "effects.txt" })).toBeVisible();
  expect(page.context().pages()).toHaveLength(1);
});

test("an effect is explained as it is typed", async ({ user }) => {
  await user.button(/^Fantasy Grounds/).click();
  await user.input("Effect").fill("Toughness +3");
  await expect(user.form.locator(".hint")).toContainText("Toughness");
  await expect(user.button("Undo")).toBeDisabled();
});

test("a finding stands beside its field, and the list leads there", async ({ user, page }) => {
  await user.openSample();
  await user.enter("ID", "nonsense");
  await expect(user.input("ID")).toHaveAttribute("aria-invalid", "true");
  await user.select("Moth");
  await page.getByText("1 error").click();
  await user.button(/Heron:/).click();
  await expect(user.input("ID")).toBeFocused();
  await expect(user.input("ID")).toHaveAccessibleDescription(/nonsense/);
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
  await user.openSample();
  await expect(page.getByText("No problems found")).toBeVisible();
  await page.workers()[0]?.evaluate(() => {
    const answer = self.onmessage;
    self.onmessage = (event) => {
      if (event.data.call.includes('"edit"')) throw new Error("a crash on purpose");
      answer?.call(self, event);
    };
  });
  await user.enter("Page", "14");
  await expect(user.input("Page")).toHaveAccessibleDescription(/stopped unexpectedly/);
  await user.input("Page").press("Enter");
  expect(await user.save()).toEqual(EDITED);
});

test("a choice is added to a list, and does not replace it", async ({ user, page }) => {
  await user.button(/^Optolith/).click();
  await user.input("Skills").fill("Swimming, Body Control, Perc");
  await page.getByRole("option", { name: /^Perception/ }).click();
  await user.settle();
  await expect(user.input("Skills")).toHaveValue("Swimming, Body Control, Perception");
});

test("long work is cancelled, and loses no edit", async ({ user, page }) => {
  await editHeron(user);
  await expect(page.getByText("No problems found")).toBeVisible();
  // A worker that takes no more calls stands for one that is busy.
  await page.workers()[0]?.evaluate(() => {
    self.onmessage = null;
  });
  await page.setViewportSize({ width: 390, height: 800 });
  await user.select("Heron");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(user.button("Cancel")).toBeInViewport({ ratio: 1 });
  await user.button("Cancel").click();
  expect(await user.save()).toEqual(EDITED);
});

test("users' text is never markup", async ({ user, page }) => {
  const name = '<img src="data:," onerror="document.title=1"> `<b>';
  await user.openSample();
  await user.enter("Name", name);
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
