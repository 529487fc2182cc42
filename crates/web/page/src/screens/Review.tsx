// The pending changes, and the ways to save them.

import { useMemo, useState } from "preact/hooks";
import { engine, problemsOf } from "../engine/client.ts";
import {
  changedPaths,
  difference,
  type Files,
  joined,
  pathIn,
  rootOf,
  stemOf,
  takenFrom,
  withChanges,
} from "../files/files.ts";
import { canSaveInPlace, downloadAll, downloadZip, saveInPlace } from "../files/saving.ts";
import { attempt, useResult } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { count, Failure, Notes } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { type Opened, ownFiles, view, type Workspace, workspace } from "../workspace.ts";
import { reportChanges, sideBySide } from "./changes.ts";
import { NewProblems } from "./NewProblems.tsx";

/** What to tell the user after saving: a headline, and what to do next. */
type Receipt = [headline: string, ...notes: string[]];

/** The workspace and its files once every earlier edit has been made. */
function latest(): [Workspace, Files] {
  if (!workspace.value || !view.value) throw new Error("nothing is open");
  return [workspace.value, ownFiles(view.value.files)];
}

function saveAsDownload(...reasons: string[]): Receipt {
  const [open, files] = latest();
  const { writes, removals } = difference(open.onDisk, files);
  const receipt: Receipt = ["Nothing needs downloading", ...reasons];
  if (writes.length > 0) {
    receipt[0] = `Downloaded ${downloadAll(stemOf(rootOf(files)), writes)}`;
    if (reasons.length === 0 && open.onDisk.size > 0) {
      const [[path] = [""]] = writes;
      receipt.push(
        writes.length > 1
          ? "It holds the files that changed. Unpack it over your own."
          : `Put it in the place of ${path}.`,
      );
    }
  }
  workspace.value = { ...open, saved: files };
  return [...receipt, ...removals.map((path) => `Delete ${path}, which is no longer needed.`)];
}

async function saveToDisk(): Promise<Receipt> {
  const [open, files] = latest();
  const changes = difference(open.onDisk, files);
  let stale: string[];
  try {
    stale = await saveInPlace(open.handles, open.onDisk, changes);
  } catch (error) {
    return saveAsDownload(`Saving in place failed: ${problemsOf(error)[0]?.message}`);
  }
  if (stale.length > 0) {
    return saveAsDownload(
      `${stale.join(", ")} changed on your disk after you opened it, so it was left alone.`,
      "Compare shows how your download differs from it.",
    );
  }
  workspace.value = { ...open, onDisk: files, saved: files };
  return [`Saved ${changedPaths(changes).join(", ")}`];
}

async function saveAsHouseRules(name: string): Promise<Receipt> {
  const [open, edited] = latest();
  const folder = pathIn("customdata", name);
  const changed = changedPaths(difference(open.opened, edited));
  const tables = open.datasets.filter(
    ({ takesHouseRules, path }) => takesHouseRules && changed.includes(path),
  );
  const notes = [];
  let files = sideBySide(open.opened, edited);
  for (const { path } of tables) {
    const options = { base: pathIn("before", path), edited: pathIn("after", path), folder };
    const outcome = await engine.run(files, "makeLayer", options);
    files = withChanges(files, outcome);
    notes.push(...outcome.notes);
  }
  const download = downloadZip(name, takenFrom("customdata", files));
  const saved = difference(open.saved, edited).writes.filter(([path]) =>
    tables.some((table) => table.path === path),
  );
  workspace.value = { ...open, saved: joined(open.saved, saved) };
  return [
    `Downloaded ${download}`,
    `Unpack it into the \`customdata\` folder beside Chummer5.exe, to get \`${folder}\`.`,
    "If a folder of that name is there already, rename the new one, or it replaces those rules.",
    `Restart Chummer, and tick “${name}” under Custom Data in your character settings.`,
    ...notes,
  ];
}

export function Review({ workspace: open, view: shown }: Opened) {
  const files = useMemo(() => ownFiles(shown.files), [shown.files]);
  const changes = useMemo(() => difference(open.onDisk, files), [open.onDisk, files]);
  const changed = changedPaths(changes);
  const [receipt, setReceipt] = useState<{ files: Files; lines: Receipt }>();
  const [rulesName, setRulesName] = useState("My house rules");

  const isOneDataset = changed.every((path) => path === shown.path);
  const report = useResult("Finding the changes", async () => {
    if (changed.length === 0 || open.onDisk.size === 0) return null;
    return reportChanges(open.onDisk, files, isOneDataset ? shown.path : rootOf(files));
  }, [changes]);
  const save = (how: () => Receipt | Promise<Receipt>) =>
    attempt("Saving", async () => {
      const lines = await how();
      setReceipt({ files: view.value?.files ?? files, lines });
    });
  const isInPlace = canSaveInPlace(open.handles, changes);
  const takesHouseRules = open.datasets.some(
    ({ path, takesHouseRules }) =>
      takesHouseRules && changed.includes(path) && open.onDisk.has(path),
  );

  return (
    <div class="split">
      <aside class="stack">
        <h1>Review and save</h1>
        {receipt?.files === shown.files && (
          <div class="card receipt" role="status">
            <h2>
              <Icon name="check" /> {receipt.lines[0]}
            </h2>
            <Notes notes={receipt.lines.slice(1)} />
          </div>
        )}
        {changed.length > 0 && <NewProblems workspace={open} files={files} changed={changed} />}
        {changed.length > 0 && (
          <section class="card stack">
            <h2>{count(changed.length, "file")} to save</h2>
            <ul class="paths">
              {changed.map((path) => (
                <li key={path}>{files.has(path) ? path : <del>{path}</del>}</li>
              ))}
            </ul>
            <p class="faint">Only what you edited changes. Everything else stays as it was.</p>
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
        {takesHouseRules && (
          <form
            class="card stack"
            onSubmit={(event) => {
              event.preventDefault();
              save(() => saveAsHouseRules(rulesName.trim()));
            }}
          >
            <h2>Or keep them as house rules</h2>
            <p class="faint">
              Chummer’s own files stay untouched, so an update of Chummer keeps your changes.
            </p>
            <label class="labelled">
              Name
              <input
                required
                pattern={'\\s*[^\\s.\\\\\\/:*?"<>\\|][^\\\\\\/:*?"<>\\|]*'}
                title={'A folder’s name cannot hold \\ / : * ? " < > or |'}
                value={rulesName}
                onInput={(event) => setRulesName(event.currentTarget.value)}
              />
            </label>
            <div class="row">
              <button type="submit">Save as house rules</button>
            </div>
          </form>
        )}
      </aside>
      <div class="result">
        <Failure result={report} />
        {changed.length === 0 && <p class="empty">There are no changes to save.</p>}
        {changed.length > 0 && open.onDisk.size === 0 && <p class="empty">All of this is new.</p>}
        {report.value && !report.isStale && <Report title="Changes" html={report.value} />}
      </div>
    </div>
  );
}
