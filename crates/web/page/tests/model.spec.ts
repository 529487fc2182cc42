// Random actions, against a plain model of the bytes that saving must give.

import { expect } from "@playwright/test";
import { test } from "./user.ts";

const SEEDS = Number(process.env.SEEDS ?? 3);
const ACTIONS = 45;
const FIELDS = ["cost", "avail", "page"];
const LABELS = ["Cost", "Availability", "Page"];
const NAMES = ["Reed", "Sedge", "Rush", "Flag"];
const TABLES = { "gear.xml": ["gears", "gear"], "armor.xml": ["armors", "armor"] };

type File = keyof typeof TABLES;

/** The cells of each file, by row and column. */
type State = Record<File, string[][]>;

function textOf(file: File, rows: string[][]): string {
  const [section, kind] = TABLES[file];
  const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const fields = (cells: string[]) =>
    cells
      .map((cell, column) => `      <${FIELDS[column]}>${escaped(cell)}</${FIELDS[column]}>\r\n`)
      .join("");
  const records = rows.map(
    (cells, row) =>
      `    <${kind}> <!-- ${row} -->\r\n      <name>${NAMES[row]}</name>\r\n${fields(cells)}    </${kind}>\r\n`,
  );
  return `<chummer>\r\n  <${section}>\r\n${records.join("")}  </${section}>\r\n</chummer>`;
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`seed ${seed}`, async ({ user, page }) => {
    test.setTimeout(300_000);
    let random = seed * 7919;
    const below = (limit: number) => {
      random = (random * 48271) % 2147483647;
      return random % limit;
    };
    let lastValue = 100;
    const fresh = () => `${++lastValue}${["", "", " & <b", " R"][below(4)]}`;
    const files = Object.keys(TABLES) as File[];
    const blank = () => NAMES.map(() => FIELDS.map(() => `${++lastValue}`));

    let disk: State = { "gear.xml": blank(), "armor.xml": blank() };
    let [history, position, shown] = [
      [{ state: disk, file: "gear.xml" as File }],
      0,
      "gear.xml" as File,
    ];
    const now = () => history[position]?.state as State;
    const change = (top: number, left: number, cells: string[][]) => {
      const rows = now()[shown].map((old, row) =>
        old.map((cell, column) => cells[row - top]?.[column - left] ?? cell),
      );
      const state = { ...now(), [shown]: rows };
      history = [...history.slice(0, ++position), { state, file: shown }];
    };
    const showFirst = async () => {
      await user.button(/^gear.xml/).click();
      await expect(user.form).toBeVisible();
      [history, position, shown] = [[{ state: disk, file: "gear.xml" }], 0, "gear.xml"];
    };
    const save = async () => {
      await user.goTo("Review and save");
      await user.settle();
      await expect(user.button("Download").or(page.getByText("no changes to save"))).toBeVisible();
      if (await user.button("Download").isVisible()) {
        const download = await user.download("Download");
        user.unpack(download, Object.keys(download).length > 1 ? "." : "data");
      }
      disk = now();
      for (const file of files)
        expect(user.scratch.read(`data/${file}`), file).toBe(textOf(file, disk[file]));
      await user.goTo("Edit");
    };

    const actions: Record<string, (row: number, column: number) => Promise<unknown>> = {
      async type(row, column) {
        const text = fresh();
        await user.pick(NAMES[row] ?? "", LABELS[column] ?? "");
        await page.keyboard.type(`${text}\n`);
        change(row, column, [[text]]);
      },
      // The text is left in its input, so that whatever comes next has to enter it.
      async fillIn(row, column) {
        const text = fresh();
        await user.select(NAMES[row] ?? "");
        await user.settle();
        await user.input(LABELS[column] ?? "").fill(text);
        change(row, column, [[text]]);
      },
      async paste(row, column) {
        const cells = NAMES.slice(row, row + 2).map(() => FIELDS.slice(column).map(fresh));
        await user.pick(NAMES[row] ?? "", LABELS[column] ?? "");
        await user.paste(cells.map((line) => line.join("\t")).join("\r\n"));
        change(row, column, cells);
      },
      async undo() {
        if (position === 0) return;
        await page.getByRole("heading", { level: 2 }).click();
        await user.button("Undo").click();
        shown = history[position--]?.file as File;
      },
      async redo() {
        if (position === history.length - 1) return;
        await user.button("Redo").click();
        shown = history[++position]?.file as File;
      },
      async switch() {
        shown = files.find((file) => file !== shown) as File;
        await page.getByLabel("File").focus();
        await page.getByLabel("File").selectOption(`data/${shown}`);
      },
      async drop() {
        await user.drop("data");
        await showFirst();
      },
      async reload() {
        await page.getByLabel("Search").focus();
        await user.reload();
      },
      save,
    };

    for (const file of files) user.scratch.write(`data/${file}`, textOf(file, disk[file]));
    await user.choose("Open", "data");
    await showFirst();
    const names = [...Object.keys(actions), "type", "fillIn", "paste", "undo"];
    for (let step = 0; step < ACTIONS; step++) {
      const name = names[below(names.length)] ?? "";
      await test.step(name, () => actions[name]?.(below(NAMES.length), below(FIELDS.length)));
      await expect(page.getByLabel("File")).toHaveValue(`data/${shown}`);
      await user.settle();
    }
    await save();
  });
}
