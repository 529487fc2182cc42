// The main path in Firefox. Playwright drives only its own build of that, so Puppeteer does this.

import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";
import { fixture, programPath, Scratch } from "./scratch.ts";
import { pagePath } from "./user.ts";

test("a file is opened, edited, reloaded and downloaded in Firefox", async () => {
  const [scratch, mentors] = [new Scratch(), fixture("chummer/v1/mentors.xml")];
  const browser = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? programPath("firefox-esr", "firefox"),
    defaultViewport: { width: 1366, height: 820 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": scratch.folder },
  });
  try {
    const page = await browser.newPage();
    const click = (selector: string) => page.locator(selector).click();
    const press = (name: string) => click(`::-p-xpath(//button[normalize-space()="${name}"])`);
    await page.goto(pathToFileURL(pagePath).href);
    // The dialog's input is in no document, where Puppeteer could not fill it.
    await page.evaluate(() => {
      HTMLInputElement.prototype.click = function () {
        document.body.append(this);
      };
    });
    await press("Choose a file");
    await (await page.waitForSelector("input[type=file]"))?.uploadFile(mentors);

    await click(".tabulator-cell::-p-text(Leech)");
    await page.keyboard.type("Bloodworm\n");
    await page.waitForSelector(".tabulator-cell::-p-text(Bloodworm)");
    await page.waitForSelector(".keeping[aria-busy=false]");
    await page.reload();
    await press("Continue");
    await page.waitForSelector(".tabulator-cell[data-look~=changed]::-p-text(Bloodworm)");
    await press("Review and save");
    await press("Download");
    const expected = readFileSync(mentors, "latin1").replace("<name>Leech<", "<name>Bloodworm<");
    await expect
      .poll(() => existsSync(scratch.path("mentors.xml")) && scratch.read("mentors.xml"))
      .toBe(expected);
  } finally {
    await browser.close();
    scratch.remove();
  }
});
