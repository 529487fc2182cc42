// What the engine makes of the user's sheet and choices.

import { type Conversion, convert, type Tables, tablesOf, withMap } from "../conversion/convert.ts";
import type { Converted } from "../conversion/converting.ts";
import { targetOf } from "../conversion/TargetPicker.tsx";
import { jobs } from "../engine/client.ts";
import type { Order, Recipe } from "../engine/protocol.ts";
import { Refusal } from "../engine/refusal.ts";
import {
  type Files,
  isUnder,
  joined,
  NO_FILES,
  only,
  pathIn,
  STAGES,
  takenFrom,
} from "../files/files.ts";
import { remembering } from "../tasks.ts";
import type { Importing } from "./choices.ts";

/** The order for a new file called `name`, or else for the dataset at that path among `open`. */
function orderOf(
  { sheet, output, allowErrors, decisions, tables }: Importing,
  open: Files,
  name: string,
) {
  const input = pathIn(STAGES.sheet, sheet.path);
  const order: Order = output
    ? { input, output: pathIn(STAGES.result, name), to: output.target, allowErrors }
    : { input, output: name, update: true, allowErrors };
  return [
    joined(output ? NO_FILES : open, [[input, sheet.bytes]]),
    order,
    { decisions, tables: tables ?? [] },
  ] as const;
}

/** How the sheet is read, and the name or the path of what it goes into. */
export const recipeOf = remembering(
  async (choices: Importing, open: Files, path: string): Promise<Recipe & { name: string }> => {
    const read = async (name: string) => {
      const { files, order } = await withMap(...orderOf(choices, open, name));
      return { ...(await jobs.onFiles(files, { job: "recipe", order })).value, name };
    };
    const { output } = choices;
    if (output === null || output.name !== null) return read(output?.name ?? path);
    // A game's usual name would say what kind of record the rows are, which is for the sheet to say.
    const usual = targetOf(output)?.output ?? "";
    const guessed = await read(usual.replace(/^.*\./, "imported."));
    const file = guessed.tables[0]?.file;
    return read(file ? `custom_${file}.xml` : usual);
  },
);

/** New data, or the open files with the rows, and those rows. */
export const imported = remembering(
  async (choices: Importing, open: Files, path: string): Promise<Converted> => {
    if (choices.tables?.length === 0)
      throw Refusal.of("no-header", "every table is left out", "choose one to read");
    const { name } = await recipeOf(choices, open, path);
    const conversion: Conversion = await convert(...orderOf(choices, open, name));
    const files = choices.output
      ? takenFrom(STAGES.result, conversion.files)
      : only(conversion.files, (own) => !isUnder(STAGES.sheet, own));
    const found: Tables = await (choices.output ? tablesOf(files) : tablesOf(files, open, path));
    return { name, conversion, files, ...found };
  },
);
