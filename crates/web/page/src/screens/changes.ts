// Changes to the open files that are shown before they are taken.

import { engine } from "../engine/client.ts";
import {
  changedPaths,
  difference,
  type Files,
  inFolder,
  joined,
  pathIn,
  unusedName,
  withChanges,
} from "../files/files.ts";
import { type Given, returnedSheet } from "../opening.ts";
import { attempt } from "../tasks.ts";
import { advance, ownFiles, screen, type View, view, viewOf } from "../workspace.ts";

/** Two states of the files side by side, in the folders `before` and `after`. */
export function sideBySide(before: Files, after: Files): Files {
  return joined(inFolder("before", before), inFolder("after", after));
}

/** The engine's HTML report of what differs at `path`, or `null` if no file does. */
export async function reportChanges(before: Files, after: Files, path: string) {
  if (changedPaths(difference(ownFiles(before), ownFiles(after))).length === 0) return null;
  const versions = { old: pathIn("before", path), new: pathIn("after", path) };
  return engine.ask(sideBySide(before, after), "diff", { ...versions, format: "html" });
}

/** `files` and the sheet, with its path among them. */
export function withSheet(files: Files, sheet: Given): { files: Files; input: string } {
  // A table may have the very name of the file that it was made from.
  const isInTheWay = [...sheet.files.keys()].some((path) => files.has(path));
  const folder = isInTheWay ? unusedName(files, "edited") : "";
  return { files: joined(files, inFolder(folder, sheet.files)), input: pathIn(folder, sheet.path) };
}

/** Makes the changes from `before` to `after`, which were worked out while `shown` was current. */
export function takeChanges(shown: View, before: Files, after: Files, path = shown.path) {
  return attempt("Applying the changes", async () => {
    if (view.value?.files !== shown.files) return;
    const files = withChanges(shown.files, difference(before, after));
    advance(await viewOf({ files, path, record: null }));
    returnedSheet.value = null;
    screen.value = "review";
  });
}
