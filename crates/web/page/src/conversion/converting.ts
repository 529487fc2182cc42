// The choices for converting the open data, and what comes of them.

import { signal } from "@preact/signals";
import type { Decision, OtherFile } from "../engine/protocol.ts";
import {
  type Files,
  folderOf,
  inFolder,
  isUnder,
  joined,
  nameOf,
  only,
  originalStemOf,
  pathIn,
  STAGES,
  stemOf,
  takenFrom,
} from "../files/files.ts";
import type { Given } from "../files/picking.ts";
import { remembering } from "../tasks.ts";
import { type Bench, datasetOf, type View } from "../work/bench.ts";
import { checkpointOf } from "../work/work.ts";
import { type Conversion, convert, type Tables, tablesOf } from "./convert.ts";
import { type Output, targetOf } from "./TargetPicker.tsx";

export type Residue = Given & Extract<OtherFile, { is: "residue" }>;

export interface Converting {
  /** Whether all the files of the shown one's folder are converted. Unless chosen, they are if none is shown. */
  isWhole: boolean | null;
  output: Output | null;
  /** What has been typed, for each target. */
  words: Record<string, Decision[]>;
  /** The game's data, and the folder there that has its tables. */
  game: { files: Files; path: string } | null;
  /** One that was dropped later. */
  residue: Residue | null;
  ignoresResidue: boolean;
}

export const NO_CHOICES: Converting = {
  isWhole: null,
  output: null,
  words: {},
  game: null,
  residue: null,
  ignoresResidue: false,
};

export const converting = signal(NO_CHOICES);

export function choose(changes: Partial<Converting>): void {
  converting.value = { ...converting.peek(), ...changes };
}

export function giveResidue(residue: Residue): void {
  choose({
    residue,
    ignoresResidue: false,
    isWhole: false,
    output: { target: residue.target, name: null },
  });
}

/** What is converted to what, once all that was left open has been worked out. */
export interface Plan {
  input: string;
  isWhole: boolean;
  output: Output | null;
  name: string | undefined;
  residue: Residue | undefined;
  /** The open folder that serves as the game's data, unless that was given. */
  base: string | undefined;
}

/** The datasets in the shown one's folder. */
export function packOf(view: View) {
  const folder = folderOf(datasetOf(view).path);
  return { folder, datasets: view.datasets.filter(({ path }) => isUnder(folder, path)) };
}

/** A browser may have renamed the residue or its data, so the only one of each belong together. */
function residueOf({ work, view }: Bench, input: string): Residue | undefined {
  const residues = view.others.filter((other) => other.is === "residue");
  const isOwn = ({ path }: OtherFile) =>
    folderOf(path) === folderOf(input) &&
    originalStemOf(stemOf(stemOf(path))) === originalStemOf(input);
  const found =
    residues.find(({ path }) => path === `${input}.residue.json`) ??
    residues.find(isOwn) ??
    (view.datasets.length === 1 ? residues[0] : undefined);
  const bytes = found && checkpointOf(work).files.get(found.path);
  return found && bytes && { ...found, bytes };
}

export function planOf(open: Bench, choices: Converting): Plan {
  const [{ view }, pack] = [open, packOf(open.view)];
  const dataset = datasetOf(view);
  const isWhole = pack.datasets.length > 1 && (choices.isWhole ?? view.table === null);
  const input = isWhole ? pack.folder : dataset.path;
  const found =
    isWhole || choices.ignoresResidue ? undefined : (choices.residue ?? residueOf(open, input));
  const output = choices.output ?? (found ? { target: found.target, name: null } : null);
  const residue = found?.target === output?.target ? found : undefined;
  const usual = targetOf(output)?.output;
  // Within one game the name may say what the file holds, as `custom_weapons.xml` does.
  const isAlike =
    output?.target.startsWith(`${dataset.format}:`) &&
    input.endsWith(usual?.replace(/^.*\./, ".") ?? "");
  const name =
    output?.name ??
    residue?.name ??
    (isWhole ? nameOf(input) || "converted" : isAlike ? nameOf(input) : usual);
  const isOfGame = ({ path, format, dialect, takesHouseRules }: View["datasets"][number]) =>
    takesHouseRules &&
    `${format}:${dialect}` === output?.target &&
    !isUnder(input, path) &&
    !nameOf(path).startsWith("custom_");
  const table = view.datasets.find(isOfGame);
  return {
    input,
    isWhole,
    output,
    name,
    residue,
    base: table && dataset.dialect !== table.dialect ? folderOf(table.path) : undefined,
  };
}

export interface Converted extends Tables {
  name: string;
  conversion: Conversion;
  /** The result, with its residue if it has one. */
  files: Files;
}

/** The last is given again, so that a download never waits for what is on the screen already. */
const convertOnce = remembering(
  async (shown: Files, choices: Converting, planText: string): Promise<Converted | null> => {
    const { input, output, name, base, residuePath } = JSON.parse(planText) as Omit<
      Plan,
      "residue"
    > & { residuePath?: string };
    if (output === null || name === undefined) return null;
    // Files that were chosen together lie in no folder, and the result must lie outside the input.
    const stage = input === "" ? STAGES.sheet : "";
    const residue = residuePath && (choices.residue?.bytes ?? shown.get(residuePath));
    const game = output.target === "chummer:sr5" ? choices.game : null;
    const files = joined(
      inFolder(
        stage,
        only(shown, (path) => !path.endsWith(".residue.json")),
      ),
      residue ? [[`${pathIn(stage, input)}.residue.json`, residue]] : [],
      game ? inFolder(STAGES.game, game.files) : [],
    );
    const order = {
      input: pathIn(stage, input),
      output: pathIn(STAGES.result, name),
      to: output.target,
      base: game ? pathIn(STAGES.game, game.path) : base,
    };
    const conversion = await convert(files, order, {
      decisions: choices.words[output.target] ?? [],
      tables: [],
    });
    const made = takenFrom(STAGES.result, conversion.files);
    return { name, conversion, files: made, ...(await tablesOf(made)) };
  },
);

export function converted(shown: Files, choices: Converting, { residue, ...plan }: Plan) {
  return convertOnce(shown, choices, JSON.stringify({ ...plan, residuePath: residue?.path }));
}
