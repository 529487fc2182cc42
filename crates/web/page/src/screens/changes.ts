import { ask } from "../engine/client.ts";
import { type Files, inFolder, joined, pathIn } from "../files/files.ts";

/** The engine's HTML report of what differs between two states of the files, at `path`. */
export function reportChanges(before: Files, after: Files, path: string): Promise<string> {
  const files = joined(inFolder("before", before), inFolder("after", after));
  return ask(files, "diff", {
    old: pathIn("before", path),
    new: pathIn("after", path),
    format: "html",
  });
}
