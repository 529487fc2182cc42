// Drives the built page from `file://`, as a person would.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { repository, Scratch, type Tree, unzipped } from "./scratch.ts";

export const pagePath = join(repository, "target/web/loreport.html");

export class User {
  readonly page: Page;
  readonly scratch = new Scratch();

  constructor(page: Page) {
    this.page = page;
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async goTo(screen: string): Promise<void> {
    await this.page.getByRole("banner").getByRole("button", { name: screen, exact: true }).click();
  }

  /** Picks a file or folder of the scratch folder in the drop zone called `zone`. */
  async choose(zone: string, name: string, ...more: string[]): Promise<void> {
    const path = this.scratch.path(name);
    const button = statSync(path).isFile() ? "Choose a file" : "Choose a folder";
    const dialog = this.page.waitForEvent("filechooser");
    await this.page
      .getByRole("region", { name: zone })
      .getByRole("button", { name: button })
      .click();
    await (await dialog).setFiles([path, ...more.map((other) => this.scratch.path(other))]);
  }

  async open(name: string, ...more: string[]): Promise<void> {
    await this.goTo("Open");
    await this.choose("Open", name, ...more);
    await expect(this.form).toBeVisible();
  }

  async openSample(program = "Chummer"): Promise<void> {
    await this.page.locator(".samples").getByRole("button", { name: program }).click();
    await expect(this.form).toBeVisible();
  }

  /** Drags files or folders of the scratch folder onto a point of the window. */
  async drop(name: string, [x, y] = [20, 700]): Promise<void> {
    const browser = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [this.scratch.path(name)], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await browser.send("Input.dispatchDragEvent", { type, x, y, data });
    }
  }

  /** Waits until the work is kept, loads the page anew, and takes the work up again. */
  async reload(): Promise<void> {
    await this.kept();
    await this.page.reload();
    await this.button("Continue").first().click();
    await expect(this.page.getByRole("heading", { name: "Make your game" })).toHaveCount(0);
    await this.settle();
  }

  async kept(): Promise<void> {
    await this.settle();
    await expect(this.page.locator(".keeping[aria-busy=false]")).toContainText("is kept");
  }

  /** The texts of the rows that are drawn, in one column of the grid. */
  async column(label: string): Promise<Locator> {
    await expect(this.page.locator(".tabulator-col-title").first()).not.toBeEmpty();
    const labels = await this.page.locator(".tabulator-col-title > span").allTextContents();
    expect(labels).toContain(label);
    return this.page.locator(`.tabulator-cell[tabulator-field="c${labels.indexOf(label)}"]`);
  }

  async cell(name: string, label: string): Promise<Locator> {
    const first = this.page
      .locator(".tabulator-cell:first-child")
      .and(this.page.getByText(name, { exact: true }));
    return this.page
      .getByRole("row")
      .filter({ has: first })
      .getByRole("gridcell")
      .and(await this.column(label))
      .first();
  }

  async pick(name: string, label: string, withShift = false): Promise<void> {
    const cell = await this.cell(name, label);
    // The first column stays in place, and would lie over a cell at the left edge.
    await cell.evaluate((element) =>
      element.scrollIntoView({ block: "nearest", inline: "center" }),
    );
    await cell.click({ modifiers: withShift ? ["Shift"] : [] });
  }

  /** Pastes into whatever has the keyboard. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((own) => navigator.clipboard.writeText(own), text);
    await this.page.keyboard.press("Control+v");
  }

  /** Opens a folder of several datasets, and then `file` in it. */
  async openIn(folder: string, file: string): Promise<void> {
    await this.choose("Open", folder);
    await this.page
      .getByRole("region", { name: "Contents" })
      .getByText(file, { exact: true })
      .first()
      .click();
    await expect(this.form).toBeVisible();
  }

  get form(): Locator {
    return this.page.getByRole("region", { name: "Record", exact: true });
  }

  /** The report in the frame. */
  get report(): Locator {
    return this.page.frameLocator("iframe").locator("body");
  }

  async select(name: string): Promise<void> {
    await this.page
      .locator(".tabulator-cell")
      .and(this.page.getByText(name, { exact: true }))
      .first()
      .click();
    await expect(this.form.getByRole("heading")).toHaveText(name);
  }

  input(label: string): Locator {
    return this.form.getByLabel(label, { exact: true }).first();
  }

  async enter(label: string, text: string): Promise<void> {
    await this.settle();
    await this.input(label).fill(text);
    await this.input(label).blur();
    await this.settle();
  }

  /** Waits until the engine has done all that it was asked to. */
  async settle(): Promise<void> {
    await expect(this.page.locator(".activity")).toHaveCount(0);
  }

  /** Presses a button that asks for the new record's name. */
  async addRecord(button: string | RegExp, name: string): Promise<void> {
    await this.button(button).first().click();
    await this.page.getByRole("dialog").getByLabel("name").fill(name);
    await this.page.keyboard.press("Enter");
    await expect(this.form.getByRole("heading")).toHaveText(name);
  }

  /** Presses a button, and returns the file that this downloads, or the members of a zip file. */
  async download(button: string | RegExp): Promise<Tree> {
    const started = this.page.waitForEvent("download");
    await this.button(button).click();
    const download = await started;
    const [name, bytes] = [download.suggestedFilename(), readFileSync(await download.path())];
    return name.endsWith(".zip") ? unzipped(bytes) : { [name]: bytes.toString("latin1") };
  }

  /** Puts what was downloaded into a folder of the scratch folder. */
  unpack(tree: Tree, folder = "."): void {
    for (const [name, bytes] of Object.entries(tree))
      this.scratch.write(`${folder}/${name}`, Buffer.from(bytes, "latin1"));
  }

  async save(): Promise<Tree> {
    await this.goTo("Review and save");
    return this.download("Download");
  }
}

/** Every test also fails if the page makes a request or has an error that it does not handle. */
export const test = base.extend<{ user: User }>({
  user: async ({ page }, use) => {
    const address = pathToFileURL(pagePath).href;
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (request.url() !== address && !/^(blob|data):/.test(request.url()))
        faults.push(request.url());
    });
    // Playwright can fill only the plain dialog, which is the one that Firefox and Safari have.
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.context().addInitScript(() => {
      window.showOpenFilePicker = undefined;
      window.showDirectoryPicker = undefined;
    });
    await page.goto(address);
    const user = new User(page);
    await use(user);
    user.scratch.remove();
    expect(faults.filter((fault) => !fault.includes("on purpose"))).toEqual([]);
  },
});
