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
    await expect(this.page.getByRole("grid")).toBeVisible();
  }

  /** Opens a folder of several datasets, and then `file` in it. */
  async openIn(folder: string, file: string): Promise<void> {
    await this.choose("Open", folder);
    await this.page.getByRole("region", { name: "Contents" }).getByText(file).click();
    await expect(this.page.getByRole("grid")).toBeVisible();
  }

  get form(): Locator {
    return this.page.getByRole("region", { name: "Record", exact: true });
  }

  /** The report in the frame. */
  get report(): Locator {
    return this.page.frameLocator("iframe").locator("body");
  }

  async select(name: string): Promise<void> {
    await this.page.getByRole("gridcell", { name, exact: true }).first().click();
    await expect(this.form.getByRole("heading")).toHaveText(name);
  }

  input(label: string): Locator {
    return this.form.getByLabel(label, { exact: true }).first();
  }

  async enter(label: string, text: string): Promise<void> {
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
    await this.button(button).click();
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
    await page.addInitScript(() => {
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
