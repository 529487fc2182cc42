// The pending changes, and the ways to save them.

import { useState } from "preact/hooks";
import { changedPaths, difference, nameOf, rootOf } from "../files/files.ts";
import { canSaveInPlace } from "../files/saving.ts";
import { SetName } from "../rules/SetName.tsx";
import { baseOf, chooseSet, folderFor } from "../rules/sets.ts";
import { clearAlerts, showAlert, useResult } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { Failure, Notes, Problems } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { count } from "../words.ts";
import { amend, type Bench, bench, inTurn } from "../work/bench.ts";
import { ownFiles, reportChanges, shownFiles } from "../work/rendering.ts";
import { pendingChanges, type Receipt, saveAsDownload, saveToDisk } from "../work/saving.ts";
import { checkpointOf, type Step, stepOf } from "../work/work.ts";
import { NewProblems } from "./NewProblems.tsx";
import { Reminders } from "./Reminders.tsx";

/** What differs from the disk, or under house rules from the game. */
async function report(open: Bench): Promise<string | null> {
  const { rules } = checkpointOf(open.work);
  const [before, after] = [rules?.own ?? open.work.onDisk, await shownFiles(open)];
  if (before.size === 0) return null;
  const changed = changedPaths(difference(before, after));
  const { datasets } = open.view;
  const sole =
    datasets.length === 1
      ? datasets[0]
      : datasets.find(({ path }) => changed.every((other) => other === path));
  return reportChanges(before, after, sole?.path ?? rules?.base ?? rootOf(after));
}

async function saveAsRules(open: Bench, base: string, name: string): Promise<Receipt> {
  await chooseSet(open, base, folderFor(open.work.onDisk, base, name));
  const next = bench.peek() as Bench;
  const isInPlace = canSaveInPlace(
    next.work.handles,
    pendingChanges(next.work, await ownFiles(next)),
  );
  const receipt = await (isInPlace ? saveToDisk(next) : saveAsDownload(next));
  return [...receipt, "Your further edits go into these rules too."];
}

export function Review({ open }: { open: Bench }) {
  const { work, view } = open;
  const [step, { rules }, base] = [stepOf(work), checkpointOf(work), baseOf(open)];
  const [receipt, setReceipt] = useState<{ step: Step; lines: Receipt }>();
  const own = useResult("Finding the changes", () => ownFiles(open), [step, work.rewritable]);
  const changes = own.value && !own.problems ? pendingChanges(work, own.value) : null;
  const changed = changes ? changedPaths(changes) : [];
  const html = useResult("Finding the changes", () => report(open), [step, work.onDisk]);

  const save = (how: (latest: Bench) => Promise<Receipt>) => {
    clearAlerts();
    inTurn("Saving", async (latest) => {
      const lines = await how(latest);
      setReceipt({ step: stepOf((bench.peek() as Bench).work), lines });
    }).catch(showAlert);
  };
  const needsRewriting = own.problems?.some(({ flags }) => flags.includes("force"));
  const isInPlace = changes !== null && canSaveInPlace(work.handles, changes);
  const isTable = (path: string) =>
    work.onDisk.has(path) &&
    view.datasets.some((dataset) => dataset.path === path && dataset.takesHouseRules);

  return (
    <div class="split">
      <aside class="stack">
        <h1>Review and save</h1>
        {receipt?.step === step && (
          <div class="card receipt" role="status">
            <h2>
              <Icon name="check" /> {receipt.lines[0]}
            </h2>
            <Notes notes={receipt.lines.slice(1)} />
          </div>
        )}
        {!needsRewriting && <Failure result={own} />}
        {rules && needsRewriting && (
          <section class="card stack">
            <Problems problems={own.problems?.map((problem) => ({ ...problem, help: null }))} />
            <p class="faint">
              loreport can write the set’s files for these tables anew. The game then gets what you
              see here, but comments are lost, and a rule for many records becomes one for each.
            </p>
            <button
              type="button"
              onClick={() => amend({ rewritable: [...work.rewritable, rules.folder] })}
            >
              Write them anew
            </button>
          </section>
        )}
        {changed.length > 0 && <NewProblems open={open} />}
        <Reminders open={open} />
        {changes && changed.length > 0 && (
          <section class="card stack">
            <h2>{count(changed.length, "file")} to save</h2>
            <ul class="paths">
              {changed.map((path) => (
                <li key={path}>{changes.removals.includes(path) ? <del>{path}</del> : path}</li>
              ))}
            </ul>
            <p class="faint">
              {rules
                ? "Chummer’s own files stay as they are."
                : "Only what you edited changes. Everything else stays as it was."}
            </p>
            <div class="row">
              {isInPlace && (
                <button type="button" class="primary" onClick={() => save(saveToDisk)}>
                  Save
                </button>
              )}
              <button
                type="button"
                class={isInPlace ? "" : "primary"}
                onClick={() => save(saveAsDownload)}
              >
                <Icon name="download" /> Download
              </button>
            </div>
          </section>
        )}
        {!rules && base !== undefined && changed.some(isTable) && (
          <section class="card stack">
            <h2>Or keep them as house rules</h2>
            <p class="faint">
              Chummer’s own files stay untouched, so an update of Chummer keeps your changes.
            </p>
            <SetName
              action="Save as house rules"
              onSubmit={(name) => save((latest) => saveAsRules(latest, base, name))}
            />
          </section>
        )}
      </aside>
      <div class="result">
        {!own.problems && <Failure result={html} />}
        {changes && !own.isStale && changed.length === 0 && (
          <p class={html.value ? "padded faint" : "empty"}>There are no changes to save.</p>
        )}
        {changed.length > 0 && !html.isStale && html.value === null && (
          <p class="empty">
            {work.onDisk.size === 0 ? "All of this is new." : "The data is as you opened it."}
          </p>
        )}
        {html.value && !html.isStale && !html.problems && (
          <>
            {rules && (
              <div class="bar">
                <h2>All that {nameOf(rules.folder)} changes in the game</h2>
              </div>
            )}
            <Report title="Changes" html={html.value} />
          </>
        )}
      </div>
    </div>
  );
}
