// The table as a spreadsheet.

import { expect } from "@playwright/test";
import { filterOf } from "../src/grid/arrangement.ts";
import { fromText, toText } from "../src/grid/clipboard.ts";
import { corpus, fixture } from "./scratch.ts";
import { test, type User } from "./user.ts";

const PRICES = { Reed: "9", Sedge: "100", Rush: "25", Flag: "Rating * 5", Moss: "" };

function gearOf(prices: Record<string, string>): string {
  const record = ([name, cost]: [string, string]) =>
    `<gear><name>${name}</name>${cost && `<cost>${cost}</cost>`}<source>FEN</source></gear>\n`;
  return `<chummer><gears>\n${Object.entries(prices).map(record).join("")}</gears></chummer>`;
}

async function openGear(user: User) {
  user.scratch.write("gear.xml", gearOf(PRICES));
  await user.open("gear.xml");
  return { names: await user.column("Name"), costs: await user.column("Cost") };
}

test("cells are typed in and marked, by keyboard alone", async ({ user, page }) => {
  const { costs } = await openGear(user);
  await user.pick("Reed", "Cost");
  await page.keyboard.type("10\n110\n");
  await page.keyboard.press("F2");
  await page.keyboard.type("0\n");
  await page.keyboard.type("lost");
  await page.keyboard.press("Escape");
  await expect(costs).toHaveText(["10", "110", "250", "Rating * 5", ""]);
  await expect(page.locator("[data-look~=changed]")).toHaveCount(3);
  await page.keyboard.press("Control+z");
  await expect(costs.nth(2)).toHaveText("25");
  await page.keyboard.press("Control+s");
  expect(await user.download("Download")).toEqual({
    "gear.xml": gearOf({ ...PRICES, Reed: "10", Sedge: "110" }),
  });
});

test("numbers are sorted and filtered as numbers, and only the rows in sight are changed", async ({
  user,
  page,
}) => {
  const { names, costs } = await openGear(user);
  await user.button("Sort by Cost").click();
  await expect(names).toHaveText(["Reed", "Rush", "Sedge", "Flag", "Moss"]);
  await user.button("Filter").click();
  await page.getByLabel("Filter Cost").fill(">= 10");
  await expect(names).toHaveText(["Rush", "Sedge"]);
  await page.getByRole("columnheader").getByText("Cost").click();
  await user.button("Change cells").click();
  await page.getByLabel("How").selectOption("percentage");
  await page.getByLabel("Percentage, with").fill("-90");
  await user.button("Change").click();
  await expect(costs).toHaveText(["3", "10"]);
  expect(await user.save()).toEqual({ "gear.xml": gearOf({ ...PRICES, Rush: "3", Sedge: "10" }) });
});

test("an amount skips formulas, and filling down is one step of undo", async ({ user, page }) => {
  const { costs } = await openGear(user);
  await user.pick("Reed", "Cost");
  await user.pick("Moss", "Cost", true);
  await user.button("Change cells").click();
  await page.getByLabel("How").selectOption("amount");
  await page.getByLabel("Amount, with").fill("0.1");
  await user.button("Change").click();
  await expect(costs).toHaveText(["9.1", "100.1", "25.1", "Rating * 5", ""]);
  await expect(page.getByRole("contentinfo")).toContainText("1 cell without a plain number");
  await page.keyboard.press("Control+d");
  await expect(costs).toHaveText(Array(5).fill("9.1"));
  await user.button("Undo").click();
  await expect(costs).toHaveText(["9.1", "100.1", "25.1", "Rating * 5", ""]);
});

test("a range is copied, and rows that are pasted past the end are added", async ({
  user,
  page,
}) => {
  const { names, costs } = await openGear(user);
  await user.pick("Reed", "Name");
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("Control+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^Reed\t9\r?\nSedge\t100\r?\n$/,
  );
  await user.pick("Moss", "Name");
  await user.paste('Moss\t1\r\n6" Pike\t2\r\nFern\t3\r\n');
  await expect(names).toHaveText([...Object.keys(PRICES), '6" Pike', "Fern"]);
  await expect(costs).toHaveText(["9", "100", "25", "Rating * 5", "1", "2", "3"]);
  await user.pick("Fern", "Cost");
  await user.paste("4\n5");
  await expect(page.getByRole("alert")).toContainText("there is room for 1");
  await user.button("Undo").click();
  await expect(costs).toHaveText(Object.values(PRICES));
});

test("a finding marks its cell", async ({ user, page }) => {
  await user.openSample();
  await user.pick("Otter", "ID");
  await page.keyboard.type("nonsense\n");
  await expect(await user.cell("Otter", "ID")).toHaveAttribute("data-look", "changed error");
});

test("a search finds values in every table and stays, and a new row is in sight", async ({
  user,
  page,
}) => {
  for (const table of ["mentors", "skills"])
    user.scratch.copy(corpus(`chummer/sr5/data/${table}.xml`), `data/${table}.xml`);
  await user.openIn("data", "mentors.xml");
  await page.getByLabel("Search").fill("specificskill");
  await expect(page.getByText("No row of this table matches")).toBeVisible();
  await page.getByLabel("Search").fill("tracking");
  await user.goTo("Convert");
  await user.goTo("Edit");
  await page.getByRole("navigation", { name: "Also found in" }).getByRole("button").first().click();
  await expect(page.getByLabel("File")).toHaveValue("data/skills.xml");
  await expect(page.getByLabel("Search")).toHaveValue("tracking");
  await user.addRecord(/^New /, "Punting");
  await expect(await user.cell("Punting", "Name")).toBeInViewport();
  await page.getByLabel("Search").fill("");
  await user.addRecord(/^New /, "Wading");
  await expect(await user.cell("Wading", "Name")).toBeInViewport();
});

test("any texts survive the clipboard, and a filter's sign needs a number", () => {
  const cells = [
    ['"quoted"', "two\nlines", ""],
    ['6" and 7"', "a\tb", '"'],
  ];
  expect(fromText(toText(cells))).toEqual(cells);
  expect(fromText("\r\n")).toEqual([[""]]);
  expect(["5", "50", "5R", ""].filter(filterOf("< 10"))).toEqual(["5"]);
  expect(["5", "50", "5R", ""].filter(filterOf("="))).toEqual([""]);
  expect(["<b>", "b"].filter(filterOf("<b"))).toEqual(["<b>"]);
});

test("deleting and undoing bring no other row into a sorted or filtered table", async ({
  user,
  page,
}) => {
  const { names } = await openGear(user);
  await user.pick("Flag", "Cost");
  await page.keyboard.type("none\n");
  await user.button("Sort by Cost").click();
  await user.button("Filter").click();
  await page.getByLabel("Filter Cost").fill("> 0");
  await user.button("Undo").click();
  await expect(user.form.getByRole("heading")).toHaveText("Flag");
  await expect(names).toHaveText(["Reed", "Rush", "Sedge"]);
  await user.select("Rush");
  await user.button("Delete rows").click();
  await expect(user.form.getByRole("heading")).toHaveText("Sedge");
  await user.button("Delete rows").click();
  await expect(names).toHaveText(["Reed"]);
});

test("what did not follow a swap of names is listed before saving", async ({ user, page }) => {
  user.scratch.copy(fixture("renaming/data/qualities.xml"), "qualities.xml");
  await user.open("qualities.xml");
  await user.pick("Webbed", "Name");
  await user.paste("Diver\nWebbed");
  await user.goTo("Review and save");
  await expect(page.getByRole("region", { name: "Reminders" })).toContainText("Required");
});

test("the summary of nested fields is never pasted as a value", async ({ user, page }) => {
  await user.openSample();
  await user.pick("Bog Oak", "Name");
  await user.paste("Bog Oak\nEel\tSlips away\tShuns light\tResist damage: 2");
  await expect(page.getByRole("contentinfo")).toContainText("nested fields");
  const saved = (await user.save())["mentors.xml"];
  expect(saved).toContain("Shuns light");
  expect(saved).not.toContain("Resist damage");
});
