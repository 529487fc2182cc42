// Chummer's house rules: which sets there are, showing the game with one, and updating it.

import { jobs } from "../engine/client.ts";
import type { Finding, Summary } from "../engine/protocol.ts";
import { problemsOf, Refusal } from "../engine/refusal.ts";
import {
  changedPaths,
  difference,
  type Files,
  folderOf,
  inFolder,
  isEmpty,
  isUnder,
  joined,
  NO_FILES,
  nameOf,
  only,
  pathIn,
  rootOf,
  STAGES,
  takenFrom,
  withChanges,
} from "../files/files.ts";
import { changeShelf, fromShelf } from "../keeping/store.ts";
import { advance, amend, type Bench, bench, datasetOf, edit } from "../work/bench.ts";
import { ownFiles } from "../work/rendering.ts";
import { checkpointOf, dataOf, isUnsaved, type Rules, type Work } from "../work/work.ts";

const CUSTOM_DATA = "customdata";

/** The folder that has the game's tables, or the one table that was opened. */
function gameIn(datasets: Summary[], shown?: Summary): string | undefined {
  const tables = datasets.filter(({ takesHouseRules }) => takesHouseRules);
  const folders = [...Map.groupBy(tables, ({ path }) => folderOf(path))].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const [folder, inside] =
    folders.find(([, own]) => shown && own.includes(shown)) ?? folders[0] ?? [];
  return folder === "" && inside?.length === 1 ? inside[0]?.path : folder;
}

/** The same, among files that the user has given as the game's. */
export async function requireGame(files: Files): Promise<string> {
  const base = gameIn(await jobs.ask({ files }, { job: "datasets" }));
  if (base !== undefined) return base;
  throw Refusal.of("not-a-base", `${rootOf(files) || "this"} holds none of Chummer’s data files`);
}

export function baseOf({ work, view }: Bench): string | undefined {
  return checkpointOf(work).rules?.base ?? gameIn(view.datasets, datasetOf(view));
}

/** The folders of the sets among `files`. */
export function setsIn(files: Files, base: string): string[] {
  const folders = [...files.keys()].flatMap((path) => {
    const parts = path.split("/").slice(0, -1);
    const depth = parts.findIndex((part) => part.toLowerCase() === CUSTOM_DATA);
    if (!/^(manifest|(custom|amend|override)_.*)\.xml$/i.test(nameOf(path))) return [];
    return (depth < 0 ? parts : parts.slice(0, depth + 2)).join("/");
  });
  const isSet = (folder: string) =>
    folder !== "" && folder !== base && nameOf(folder).toLowerCase() !== CUSTOM_DATA;
  return [...new Set(folders.filter(isSet))].sort();
}

/** Where Chummer would look for a set called `name`. */
export function folderFor(files: Files, base: string, name: string): string {
  const wanted = pathIn(folderOf(base), `${CUSTOM_DATA}/${name}`);
  return (
    setsIn(files, base).find((folder) => nameOf(folder).toLowerCase() === name.toLowerCase()) ??
    wanted
  );
}

function gameFiles({ base, folder, own }: Rules): Files {
  const files = only(own, (path) => isUnder(base, path) && !isUnder(folder, path));
  return takenFrom(own.has(base) ? folderOf(base) : base, files);
}

async function apply(files: Files, base: string, folder: string): Promise<Files> {
  return withChanges(files, await jobs.onRules({ files }, { job: "apply", base, folder }));
}

async function showWith(
  label: string,
  rules: Omit<Rules, "applied">,
  changesFiles: boolean,
): Promise<void> {
  const applied = await apply(rules.own, rules.base, rules.folder);
  await advance(label, { files: applied, rules: { ...rules, applied } }, { changesFiles });
}

/** Shows the game with the set in `folder`. Unsaved edits to the game's own tables become edits to the set. */
export async function chooseSet(open: Bench, base: string, folder: string): Promise<void> {
  if (checkpointOf(open.work).rules?.folder === folder) return;
  const [{ onDisk }, edited] = [open.work, await ownFiles(open)];
  const isTable = (path: string) =>
    open.view.datasets.some((dataset) => dataset.path === path && dataset.takesHouseRules);
  const tables = changedPaths(difference(onDisk, edited)).filter(
    (path) => isUnder(base, path) && isTable(path) && onDisk.has(path),
  );
  const own = joined(
    edited,
    only(onDisk, (path) => tables.includes(path)),
  );
  const applied = await apply(own, base, folder);
  // The edits are made as a second set, which has the last word.
  let files = applied;
  for (const table of tables) {
    const versions = joined(
      own,
      inFolder(
        STAGES.other,
        only(edited, (path) => path === table),
      ),
    );
    const request = {
      job: "extend" as const,
      base: table,
      folder: STAGES.result,
      edited: pathIn(STAGES.other, table),
    };
    const { writes } = await jobs.onRules({ files: versions }, request);
    files = only(await apply(joined(files, writes), table, STAGES.result), (path) =>
      applied.has(path),
    );
  }
  const rules = { base, folder, own, applied, previous: null };
  await advance(`Use ${nameOf(folder)}`, { files, rules }, { changesFiles: tables.length > 0 });
}

/** Shows the files themselves again. The set keeps its edits. */
export async function chooseNoSet(open: Bench): Promise<void> {
  if (checkpointOf(open.work).rules === null) return;
  await advance(
    "Show the game without house rules",
    { files: await ownFiles(open), rules: null },
    { changesFiles: false },
  );
}

/** Adds a set that lies apart from the open files, and uses it. */
export async function addSet(
  open: Bench,
  base: string,
  files: Files,
  handles: FileSystemHandle[],
): Promise<void> {
  const [own, [folder, other]] = [await ownFiles(open), setsIn(files, base)];
  if (folder === undefined || other !== undefined)
    throw Refusal.of(
      "not-found",
      `${rootOf(files) || "this"} is not the folder of one set of house rules`,
    );
  if ([...own.keys()].some((path) => isUnder(rootOf(files), path)))
    throw Refusal.of("taken-name", `a folder called ${rootOf(files)} is open already`);
  const { work } = open;
  await showWith(
    `Use ${nameOf(folder)}`,
    { base, folder, own: joined(own, files), previous: null },
    false,
  );
  // An earlier step lacks these files, so saving it would delete them.
  const steps = bench.peek()?.work.steps.slice(-1);
  amend({
    steps,
    position: 0,
    onDisk: joined(work.onDisk, files),
    handles: [...work.handles, ...handles],
  });
}

/** The page has said already if the storage fails. */
function shelve({ folder }: Rules, change: (held: Files) => Files): Promise<void> {
  return changeShelf(shelfKey(folder), (held) => change(held ?? NO_FILES)).catch(() => {});
}

const shelfKey = (folder: string) => `game of ${nameOf(folder)}`;

/**
 * Notes which release the set is for, once it is saved. An older one stays until the set has been updated
 * from it and every point of that is decided, so the update is offered again until then.
 */
export async function rememberGame(): Promise<void> {
  const open = bench.peek();
  const rules = open && checkpointOf(open.work).rules;
  if (!open || !rules || isUnsaved(open.work)) return;
  const game = gameFiles(rules);
  const isUpdated =
    rules.previous &&
    undecided(open.work, await pointsOfUpdate(rules, await ownFiles(open))).length === 0;
  await shelve(rules, (held) => (isUpdated ? joined(held, game) : joined(game, held)));
}

/** The release that the set was last saved for, if the game has changed since. */
export async function earlierGame(rules: Rules): Promise<Files | null> {
  const [game, held] = [gameFiles(rules), await fromShelf(shelfKey(rules.folder))];
  const then = joined(
    game,
    only(held ?? [], (path) => game.has(path)),
  );
  return rules.previous === null && !isEmpty(difference(then, game)) ? then : null;
}

/** The tables of a release that the user has given, by the paths that the open ones have. */
export async function asEarlierGame(rules: Rules, files: Files): Promise<Files> {
  const base = await requireGame(files);
  return joined(gameFiles(rules), gameFiles({ ...rules, base, own: files }));
}

function rebased(rules: Rules, own: Files, previous: Files) {
  const { base, folder } = rules;
  const old = own.has(base) ? pathIn(STAGES.game, nameOf(base)) : STAGES.game;
  return jobs.onRules(
    { files: joined(own, inFolder(STAGES.game, previous)) },
    { job: "rebase", old, base, folder },
  );
}

/** Makes the set follow what has been renamed since `previous`, and says whether it had to. */
export async function rebase(open: Bench, rules: Rules, previous: Files): Promise<boolean> {
  const own = await ownFiles(open);
  const outcome = await rebased(rules, own, previous);
  await showWith(
    "Update the house rules",
    { ...rules, own: withChanges(own, outcome), previous },
    !isEmpty(outcome),
  );
  await shelve(rules, (held) => joined(held, previous));
  await rememberGame();
  return !isEmpty(outcome);
}

function hasFiles({ folder }: Rules, own: Files): boolean {
  return [...own.keys()].some((path) => isUnder(folder, path) && nameOf(path) !== "manifest.xml");
}

async function pointsOfUpdate(rules: Rules, own: Files): Promise<Finding[]> {
  if (!rules.previous || !hasFiles(rules, own)) return [];
  return rebased(rules, own, rules.previous).then(({ warnings }) => warnings, problemsOf);
}

/** The codes of a check that say that a rule does not do what it was written for. */
const OF_DEAD_RULES = /^(amend|custom|filter|never|override|pattern)-/;

/** What only a person can decide: values that the update has changed too, and rules without a target. */
export async function openPoints(open: Bench, rules: Rules): Promise<Finding[]> {
  const [own, { base, folder }] = [await ownFiles(open), rules];
  if (!hasFiles(rules, own)) return [];
  const points = await pointsOfUpdate(rules, own);
  const { warnings } = await jobs.onRules({ files: own }, { job: "check", base, folder });
  const isListed = ({ file, line }: Finding) =>
    points.some((point) => point.file === file && point.line === line);
  return [
    ...points,
    ...warnings.filter((finding) => OF_DEAD_RULES.test(finding.code) && !isListed(finding)),
  ];
}

const keyOf = ({ code, file, label, message }: Finding) =>
  JSON.stringify([code, file, label, message]);

export function undecided({ keptPoints }: Work, points: Finding[]): Finding[] {
  return points.filter((point) => point.severity !== "note" && !keptPoints.includes(keyOf(point)));
}

export async function keepRule({ work }: Bench, point: Finding): Promise<void> {
  amend({ keptPoints: [...work.keptPoints, keyOf(point)] });
  await rememberGame();
}

/** Gives the field of an overridden value what the game now has. */
export async function takeGamesValue(
  { engine, work }: Bench,
  { label, field }: Finding,
): Promise<void> {
  const request = { job: "reversal" as const, label: label ?? "", path: field?.split(" > ") ?? [] };
  await edit(`Take the game’s value for ${label}`, [await engine.ask(dataOf(work), request)]);
}

export async function deleteRule(
  open: Bench,
  rules: Rules,
  file: string,
  line: number,
): Promise<void> {
  const own = await ownFiles(open);
  const outcome = await jobs.onRules({ files: own }, { job: "deleteRule", file, line });
  await showWith("Delete a rule", { ...rules, own: withChanges(own, outcome) }, true);
}
