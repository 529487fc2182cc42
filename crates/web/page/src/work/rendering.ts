// The files that the work stands for.

import { type Engine, jobs } from "../engine/client.ts";
import { problemsOf, Refusal } from "../engine/refusal.ts";
import { changedPaths, difference, type Files, isEmpty, withChanges } from "../files/files.ts";
import { remembering } from "../tasks.ts";
import { checkpointOf, dataOf, type Rules, type Step, stepOf, type Work } from "./work.ts";

let last: { step: Step; files: Files } | undefined;

/** The files that hold the data as the editor shows it, with any house rules applied. */
export async function shownFiles({ engine, work }: { engine: Engine; work: Work }): Promise<Files> {
  const [step, { files }] = [stepOf(work), checkpointOf(work)];
  if (!Array.isArray(step.change)) return files;
  if (last?.step === step) return last.files;
  const rendered = withChanges(files, await engine.onData(dataOf(work), { job: "render" }));
  last = { step, files: rendered };
  return rendered;
}

const withRulesFor = remembering(async (shown: Files, rules: Rules, force: boolean) => {
  const { base, folder, own, applied } = rules;
  const changes = difference(applied, shown);
  if (isEmpty(changes)) return own;
  const request = { job: "replace" as const, base, folder, tables: changedPaths(changes), force };
  try {
    return withChanges(own, await jobs.onRules({ files: own, earlier: shown }, request));
  } catch (error) {
    const help = "to put your edits into the set, allow that under Review and save";
    throw new Refusal(
      problemsOf(error).map((problem) =>
        problem.flags.includes("force") ? { ...problem, help } : problem,
      ),
    );
  }
});

/** The user's files as saving would leave them. Under house rules, the edits are in the set alone. */
export async function ownFiles(open: { engine: Engine; work: Work }): Promise<Files> {
  const [shown, { rules }] = [await shownFiles(open), checkpointOf(open.work)];
  return rules ? withRulesFor(shown, rules, open.work.rewritable.includes(rules.folder)) : shown;
}

/** The engine's HTML report of what differs at `path`, or `null` if no file does. */
export async function reportChanges(
  before: Files,
  after: Files,
  path: string,
): Promise<string | null> {
  if (isEmpty(difference(before, after))) return null;
  const versions = {
    paths: [path, path] as [string, string],
    names: ["before", "after"] as [string, string],
  };
  return (await jobs.compare(before, after, { versions, format: "html", skip: [] })).text;
}
