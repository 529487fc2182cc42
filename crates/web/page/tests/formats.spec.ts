// Each job on each format, with the command line as the judge of the bytes.

import { expect } from "@playwright/test";
import { fixture, type Tree } from "./scratch.ts";
import { test, type User } from "./user.ts";

interface Sample {
  program: string;
  fixture: string;
  /** The name of the file or folder. */
  path: string;
  record: string;
  /** A field's label, its value and a new one. No other cell of the workbook holds the value. */
  edit: [label: string, old: string, text: string];
  /** A format to convert to. */
  to: string;
}

const SAMPLES: Sample[] = [
  {
    program: "Chummer",
    fixture: "chummer/v1/mentors.xml",
    path: "mentors.xml",
    record: "Heron",
    edit: ["advantage", "All: +2 dice for Perception tests.", "All: +3 dice to wait."],
    to: "effects:list",
  },
  {
    program: "Optolith",
    fixture: "optolith/v2",
    path: "Data",
    record: "Ember Mother",
    edit: ["name", "Glutmutter", "Glutmuhme"],
    to: "optolith:v1",
  },
  {
    program: "ClanGen",
    fixture: "poi/v1/resources",
    path: "resources",
    record: "the scree slope",
    edit: ["en", "the scree slope", "the loose slope"],
    to: "chummer:sr5",
  },
  {
    program: "Fantasy Grounds",
    fixture: "effects/v1/effects.txt",
    path: "effects.txt",
    record: "Steady Hand",
    edit: ["expression", "Shooting = 3d, Notice +1wd", "Shooting +2"],
    to: "chummer:sr5",
  },
  {
    program: "UniForge",
    fixture: "uniforge/powers.csv",
    path: "powers.csv",
    record: "Ash Sight",
    edit: ["notes", "Sees what burned", "Sees what burned, and when"],
    to: "poi:clangen",
  },
];

/** Makes the sample's edit on the command line, and returns what a download of it would hold. */
function editByCommand({ scratch }: User, { path, edit: [, old, text] }: Sample): Tree {
  const before = scratch.tree(path);
  scratch.run("convert", path, "cli.xlsx");
  scratch.editCell("cli.xlsx", old, text);
  scratch.run("convert", "cli.xlsx", path);
  const changed = Object.entries(scratch.tree(path)).filter(
    ([name, bytes]) => before[name] !== bytes,
  );
  expect(changed).toHaveLength(1);
  return Object.fromEntries(changed.map(([name, bytes]) => [name.split("/").at(-1), bytes]));
}

for (const sample of SAMPLES) {
  const { path, record, edit } = sample;
  const [label, old, text] = edit;

  test.describe(sample.program, () => {
    test.beforeEach(({ user }) => user.scratch.copy(fixture(sample.fixture), path));

    test("the sample is edited, reviewed and saved", async ({ user }) => {
      await user.button(new RegExp(`^${sample.program}`)).click();
      await user.select(record);
      await expect(user.input(label)).toHaveValue(old);
      await user.enter(label, text);
      expect(await user.save()).toEqual(editByCommand(user, sample));
      await expect(user.report.locator("ins").first()).toBeVisible();
    });

    test("records are copied, added and deleted, and that is undone", async ({ user, page }) => {
      await user.open(path);
      await user.select(record);
      for (const [button, name] of [
        ["Copy", "Twin"],
        [/^New /, "Novel"],
      ] as const) {
        await user.button(button).click();
        await page.getByRole("dialog").getByLabel("name").fill(name);
        await page.keyboard.press("Enter");
        await expect(user.form.getByRole("heading")).toHaveText(name);
      }
      await user.select(record);
      await user.button("Delete").click();
      await expect(page.getByRole("gridcell", { name: record, exact: true })).toHaveCount(0);
      await user.goTo("Review and save");
      await expect(user.report).toContainText("Twin");
      await expect(user.report).toContainText("Novel");
      for (let step = 0; step < 3; step++) await user.button("Undo").click();
      await expect(page.getByText("There are no changes to save")).toBeVisible();
      await user.button("Redo").click();
      await expect(user.report).toContainText("Twin");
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
      expect(await user.download("Download")).toEqual(editByCommand(user, sample));
    });

    test("it is converted, with its map and residue", async ({ user, page }) => {
      const { scratch } = user;
      await user.open(path);
      await user.goTo("Convert");
      await page.getByLabel("Format").selectOption(sample.to);
      await expect(page.getByRole("region", { name: "What did not fit" })).toContainText("dropped");
      const name = await page.getByLabel("Name of the result").inputValue();
      scratch.run("convert", path, `out/${name}`, "--to", sample.to, "--write-map", "map.toml");
      expect(await user.download("Download")).toEqual(scratch.tree(`out/${name}`, name));
      const residue = `${name}.residue.json`;
      expect(await user.download("Residue")).toEqual(scratch.tree(`out/${residue}`, residue));
      expect(await user.download("Map")).toEqual(scratch.tree("map.toml"));
    });

    test("two versions are compared", async ({ user }) => {
      const { scratch } = user;
      const [before, after] = [`old/${path}`, `new/${path}`];
      scratch.copy(scratch.path(path), before);
      editByCommand(user, sample);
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
