// Each job on each format, with the command line as the judge of the bytes.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { fixture } from "./scratch.ts";
import { test } from "./user.ts";

interface Sample {
  program: string;
  fixture: string;
  /** The name of the file or folder. */
  path: string;
  record: string;
  /** A field's label, its value and a new one. No other cell of the workbook holds the value. */
  edit: [label: string, old: string, text: string];
  /** A table of one record that has a name, and nothing that need not be typed. */
  newRow: string;
  /** A format to convert to. */
  to: string;
  /** Somebody's own sheet, the format to import it as, and a column to give another field. */
  sheet: [file: string, to: string, column: string, field: string];
  /** A word in that sheet that the game lacks, and its translation. */
  word?: [word: string, translation: string];
}

const SAMPLES: Sample[] = [
  {
    program: "Chummer",
    fixture: "chummer/v1/mentors.xml",
    path: "mentors.xml",
    record: "Heron",
    edit: ["Advantage", "All: +2 dice for Perception tests.", "All: +3 dice to wait."],
    newRow: "name,advantage\nNovel,\n",
    to: "effects:list",
    sheet: ["totems.csv", "chummer:sr5", "Played by", "notes"],
  },
  {
    program: "Optolith",
    fixture: "optolith/v2",
    path: "Data",
    record: "Ember Mother",
    edit: ["Name", "Glutmutter", "Glutmuhme"],
    newRow: "name en-US,skills\nNovel,\n",
    to: "optolith:v1",
    sheet: ["schutzgeister.csv", "optolith:v2", "Schutzgeist", "name en-US"],
    word: ["Schleichen", "Stealth"],
  },
  {
    program: "ClanGen",
    fixture: "poi/v1/resources",
    path: "resources",
    record: "the scree slope",
    edit: ["Name (en)", "the scree slope", "the loose slope"],
    newRow: "name en,category\nNovel,gathering\n",
    to: "chummer:sr5",
    sheet: ["places.tsv", "poi:clangen", "Keywords", ""],
    word: ["Hills", "plains"],
  },
  {
    program: "Fantasy Grounds",
    fixture: "effects/v1/effects.txt",
    path: "effects.txt",
    record: "Steady Hand",
    edit: ["Effect", "Shooting = 3d, Notice +1wd", "Shooting +2"],
    newRow: "name,expression\nNovel,\n",
    to: "chummer:sr5",
    sheet: ["conditions.csv", "effects:list", "Modifiers", ""],
  },
  {
    program: "UniForge",
    fixture: "uniforge/powers.csv",
    path: "powers.csv",
    record: "Ash Sight",
    edit: ["Notes", "Sees what burned", "Sees what burned, and when"],
    newRow: "name,notes\nNovel,\n",
    to: "poi:clangen",
    sheet: ["totems.csv", "uniforge:xml", "Boon", "notes"],
  },
];

for (const sample of SAMPLES) {
  const { path, record, edit } = sample;
  const [label, old, text] = edit;

  test.describe(sample.program, () => {
    test.beforeEach(({ user }) => user.scratch.copy(fixture(sample.fixture), path));

    test("the sample is edited, reviewed and saved", async ({ user }) => {
      await user.openSample(sample.program);
      await user.select(record);
      await expect(user.input(label)).toHaveValue(old);
      await user.enter(label, text);
      expect(await user.save()).toEqual(user.scratch.editByWorkbook(path, old, text));
      await expect(user.report.locator("ins").first()).toBeVisible();
    });

    test("a record is renamed, and others are added, copied and deleted", async ({
      user,
      page,
    }) => {
      await user.open(path);
      await user.select(record);
      await user.button("Rename").click();
      await page.keyboard.type("Renamed\n");
      await user.addRecord("Copy", "Twin");
      await user.addRecord(/^New /, "Novel");
      await user.select("Twin");
      await user.button("Delete").click();
      await user.goTo("Review and save");
      await expect(user.report).toContainText("Novel");
      await expect(user.report).not.toContainText("Twin");
      await user.button("Undo").click();
      await expect(user.report).toContainText("Twin");

      for (let step = 0; step < 3; step++) await user.button("Undo").click();
      await expect(page.getByText("There are no changes to save")).toBeVisible();
      await user.button("Redo").click();
      const renamed = user.scratch.editByWorkbook(path, record, "Renamed");
      expect(await user.download("Download")).toEqual(renamed);
    });

    test("a deletion and an addition are saved", async ({ user }) => {
      const { scratch } = user;
      await user.open(path);
      await user.select(record);
      await user.button("Delete").click();
      await user.addRecord(/^New /, "Novel");
      const saved = await user.save();

      const expected = scratch.changesOf(path, () => {
        scratch.run("convert", path, "cli.lore.json");
        const stored = JSON.parse(readFileSync(scratch.path("cli.lore.json"), "utf8"));
        const isKept = ({ label }: { label?: string }) => label !== record;
        scratch.write(
          "cli.lore.json",
          JSON.stringify({ ...stored, records: stored.records.filter(isKept) }),
        );
        scratch.run("convert", "cli.lore.json", path);
        scratch.write("new.csv", sample.newRow);
        scratch.run("convert", "new.csv", path, "--update", "--allow-errors");
      });
      expect(saved).toEqual(expected);
    });

    test("a workbook goes out and comes back", async ({ user }) => {
      await user.open(path);
      await user.goTo("Spreadsheet");
      const [[name, workbook] = ["", ""]] = Object.entries(await user.download(/^Download/));
      user.scratch.run("convert", path, name);
      expect(workbook).toBe(user.scratch.read(name));
      user.scratch.editCell(name, old, text);
      await user.choose("Edited workbook", name);
      await expect(user.report.locator("ins").first()).toBeVisible();
      await user.button("Take these changes").click();
      expect(await user.download("Download")).toEqual(user.scratch.editByWorkbook(path, old, text));
    });

    test("it is converted, with its residue and its report", async ({ user, page }) => {
      const { scratch } = user;
      await user.open(path);
      await user.goTo("Convert");
      await page.getByLabel("Format").selectOption(sample.to);
      await expect(page.getByRole("region", { name: "What did not fit" })).toContainText("dropped");
      const name = await page.getByLabel("Name of the result").inputValue();
      scratch.run("convert", path, `out/${name}`, "--to", sample.to, "--report", "out/losses.html");
      expect(await user.download("Download")).toEqual(scratch.tree("out", ""));
    });

    test("a sheet's columns are matched, and it is imported", async ({ user, page }) => {
      const { scratch } = user;
      const [file, to, column, field] = sample.sheet;
      scratch.copy(fixture(`import/${file}`), file);
      await user.button(/^Import your own/).click();
      await user.choose("Your sheet", file);
      await page.getByLabel("Format").selectOption(to);
      const choice = page.getByLabel(`Column ${column}`);
      const guess = await choice.inputValue();
      expect(guess).not.toBe(field);
      await choice.selectOption(field);
      if (sample.word) {
        const [word, translation] = sample.word;
        await expect(page.getByRole("alert")).toContainText(word);
        await page.getByLabel(word).fill(translation);
        await page.keyboard.press("Tab");
      }
      const download = await user.download("Download");
      user.unpack(download, "page");
      const name = await page.getByLabel("Name of the result").inputValue();
      scratch.run("convert", file, `out/${name}`, "--to", to, "--map", "page/map.toml");
      expect(download).toMatchObject(scratch.tree(`out/${name}`, name));
      await expect(choice).toHaveValue(field);
    });

    test("two versions are compared", async ({ user }) => {
      const { scratch } = user;
      const [before, after] = [`old/${path}`, `new/${path}`];
      scratch.copy(scratch.path(path), before);
      scratch.editByWorkbook(path, old, text);
      scratch.copy(scratch.path(path), after);
      await user.goTo("Compare");
      await user.choose("Older version", before);
      await user.choose("Newer version", after);
      await expect(user.report.locator("ins").first()).toBeVisible();
      for (const [button, ...flags] of [
        ["Summary", "--format", "markdown", "--summary"],
        ["Release notes", "--format", "markdown"],
        ["Web page", "--format", "html"],
        ["Patch", "--format", "json"],
      ] as const) {
        scratch.run("diff", before, after, ...flags, "-o", "report");
        expect(Object.values(await user.download(button)), button).toEqual([
          scratch.read("report"),
        ]);
      }
    });
  });
}
