// Saves the work, in place or as a download, and says what is left for the user to do.

import type { Changes } from "../engine/protocol.ts";
import { problemsOf } from "../engine/refusal.ts";
import {
  changedPaths,
  difference,
  type Files,
  folderOf,
  isUnder,
  joined,
  nameOf,
  only,
  rootOf,
  stemOf,
  takenFrom,
} from "../files/files.ts";
import { downloadAll, downloadZip, saveInPlace } from "../files/saving.ts";
import { rememberGame } from "../rules/sets.ts";
import { amend, type Bench } from "./bench.ts";
import { ownFiles } from "./rendering.ts";
import { checkpointOf, type Rules, stepOf, type Work } from "./work.ts";

/** What to tell the user after saving: a headline, and what to do next. */
export type Receipt = [headline: string, ...notes: string[]];

/** What the disk may lack of `files`. An earlier download may or may not have been put in place. */
export function pendingChanges(work: Work, files: Files): Changes {
  const { rules } = checkpointOf(work);
  const isGames = (path: string) =>
    rules !== null && isUnder(rules.base, path) && !isUnder(rules.folder, path);
  const unsure = work.downloaded.filter((path) => !isGames(path));
  const paths = [...new Set([...changedPaths(difference(work.onDisk, files)), ...unsure])];
  return {
    writes: [...only(files, (path) => paths.includes(path))],
    removals: paths.filter((path) => !files.has(path)),
  };
}

function enabling({ folder }: Rules): string {
  return `Restart Chummer, and tick “${nameOf(folder)}” under Custom Data in your character settings.`;
}

function downloadRules(work: Work, rules: Rules, files: Files): Receipt {
  const set = takenFrom(
    folderOf(rules.folder),
    only(files, (path) => isUnder(rules.folder, path)),
  );
  const isNew = [...work.onDisk.keys(), ...work.downloaded].every(
    (path) => !isUnder(rules.folder, path),
  );
  return [
    `Downloaded ${downloadZip(nameOf(rules.folder), set)}`,
    "Unpack it into the `customdata` folder beside Chummer5.exe.",
    ...(isNew
      ? [
          "If a folder of that name is there already, rename the new one, or it replaces those rules.",
        ]
      : []),
  ];
}

export async function saveAsDownload(open: Bench, ...reasons: string[]): Promise<Receipt> {
  const [{ work }, files] = [open, await ownFiles(open)];
  const { rules } = checkpointOf(work);
  const changes = pendingChanges(work, files);
  const [first, second] = changes.writes;
  let receipt: Receipt = ["Nothing needs downloading"];
  if (first && rules && changes.writes.every(([path]) => isUnder(rules.folder, path))) {
    receipt = downloadRules(work, rules, files);
  } else if (first) {
    const set = rules ? only(files, (path) => isUnder(rules.folder, path)) : [];
    receipt = [
      `Downloaded ${downloadAll(stemOf(rootOf(work.onDisk.size > 0 ? work.onDisk : files)), joined(changes.writes, set))}`,
    ];
    const place = work.onDisk.has(first[0])
      ? `Put it in the place of ${first[0]}.`
      : `Put it into ${folderOf(first[0]) || "your folder"}.`;
    if (reasons.length === 0 && work.onDisk.size > 0)
      receipt.push(second ? "It holds the files that changed. Unpack it over your own." : place);
  }
  receipt.push(
    ...reasons,
    ...changes.removals.map((path) => `Delete ${path}, which is no longer needed.`),
  );
  if (rules) {
    const replaced = work.downloaded.filter((path) => !changedPaths(changes).includes(path));
    receipt.push(
      ...replaced.map(
        (path) =>
          `The rules are for the game’s own ${nameOf(path)}, and not for the one that you downloaded.`,
      ),
      enabling(rules),
    );
  }
  amend({
    savedVersion: stepOf(work).version,
    downloaded: [...new Set([...work.downloaded, ...changedPaths(changes)])],
  });
  await rememberGame();
  return receipt;
}

export async function saveToDisk(open: Bench): Promise<Receipt> {
  const [{ work }, files] = [open, await ownFiles(open)];
  const { rules } = checkpointOf(work);
  const changes = pendingChanges(work, files);
  let stale: string[];
  try {
    stale = await saveInPlace(work.handles, work.onDisk, changes);
  } catch (error) {
    return saveAsDownload(open, `Saving in place failed: ${problemsOf(error)[0]?.message}`);
  }
  if (stale.length > 0) {
    return saveAsDownload(
      open,
      `${stale.join(", ")} changed on your disk after you opened it, so it was left alone.`,
      "Compare shows how your download differs from it.",
    );
  }
  amend({ onDisk: files, downloaded: [], savedVersion: stepOf(work).version });
  await rememberGame();
  return [`Saved ${changedPaths(changes).join(", ")}`, ...(rules ? [enabling(rules)] : [])];
}
