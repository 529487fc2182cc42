// The open data as a workbook, and an edited workbook back into the data.

import { useState } from "preact/hooks";
import { run } from "../engine/client.ts";
import type { ConvertOptions } from "../engine/protocol.ts";
import {
  changedPaths,
  difference,
  inFolder,
  joined,
  pathIn,
  stemOf,
  unusedName,
  withChanges,
} from "../files/files.ts";
import { downloadAll } from "../files/saving.ts";
import { type Given, readOne, returnedSheet } from "../opening.ts";
import { attempt, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Icon } from "../widgets/Icon.tsx";
import { Notes, Problems } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { advance, type Opened, ownFiles, screen, type View, view, viewOf } from "../workspace.ts";
import { reportChanges } from "./changes.ts";

function downloadWorkbook(): Promise<void> {
  return attempt("Making the workbook", async () => {
    if (view.value === null) return;
    const { files, path } = view.value;
    const output = pathIn(unusedName(files, "workbook"), `${stemOf(path)}.xlsx`);
    const { writes } = await run(files, "convert", { input: path, output });
    downloadAll(stemOf(path), writes);
  });
}

/** What the open files would be with the sheet's edits. Nothing is changed yet. */
async function preview({ files, path }: View, sheet: Given, options: ConvertOptions) {
  // A table may have the very name of the file that it was made from.
  const folder = files.has(sheet.path) ? unusedName(files, "edited") : "";
  const outcome = await run(joined(files, inFolder(folder, sheet.files)), "convert", {
    input: pathIn(folder, sheet.path),
    output: path,
    ...options,
  });
  const edited = withChanges(files, outcome);
  const hasChanges = changedPaths(difference(ownFiles(files), ownFiles(edited))).length > 0;
  const html = hasChanges ? await reportChanges(files, edited, path) : null;
  return { edited, html, notes: outcome.notes, warnings: outcome.warnings };
}

export function Spreadsheet({ view: shown }: Opened) {
  const sheet = returnedSheet.value;
  const [revision, setRevision] = useState(0);
  return (
    <div class="split">
      <aside class="stack">
        <h1>Edit in a spreadsheet</h1>
        <section class="card stack">
          <h2>
            <span class="step">1</span> Get the workbook
          </h2>
          <p class="faint">
            It opens in Excel or LibreOffice. Change cells, add rows or delete them, and save it.
          </p>
          <div class="row">
            <button type="button" class={sheet ? "" : "primary"} onClick={downloadWorkbook}>
              <Icon name="download" /> Download {stemOf(shown.path)}.xlsx
            </button>
          </div>
        </section>
        <section class="card stack">
          <h2>
            <span class="step">2</span> Bring it back
          </h2>
          <DropZone
            label="Edited workbook"
            onChoose={(choice) =>
              attempt("Reading", async (progress) => {
                returnedSheet.value = await readOne(choice, progress);
                setRevision(revision + 1);
              })
            }
          >
            Drop the edited workbook here
          </DropZone>
        </section>
      </aside>
      <div class="result">
        {sheet ? (
          <Edits key={revision} shown={shown} sheet={sheet} />
        ) : (
          <p class="empty">
            You will see what your workbook changes here, before anything is saved.
          </p>
        )}
      </div>
    </div>
  );
}

function Edits({ shown, sheet }: { shown: View; sheet: Given }) {
  // A permission holds for the sheet that it was given for, and not for the next.
  const [chosen, setChosen] = useState<{ sheet: Given; options: ConvertOptions }>();
  const options = chosen?.sheet === sheet ? chosen.options : undefined;
  const { value, problems, isStale } = useResult(
    `Reading ${sheet.path}`,
    () => preview(shown, sheet, options ?? {}),
    [shown.files, shown.path, sheet, options],
  );
  const accept = () =>
    attempt("Applying the changes", async () => {
      if (!value || view.value?.files !== shown.files) return;
      advance(await viewOf({ files: value.edited, path: shown.path, record: null }));
      returnedSheet.value = null;
      screen.value = "review";
    });
  const retry = (label: string, more: ConvertOptions) => (
    <button type="button" onClick={() => setChosen({ sheet, options: { ...options, ...more } })}>
      {label}
    </button>
  );
  const has = (code: string) => problems?.some((problem) => problem.code === code);
  if (isStale) return null;

  return (
    <>
      <div class="bar">
        <h2>{problems ? `Nothing was taken from ${sheet.path}` : `Changes in ${sheet.path}`}</h2>
        {has("edits-refused") &&
          retry("Take the changes with their mistakes", { allowErrors: true })}
        {has("needs-force") && !options?.update && retry("Only add and change", { update: true })}
        {has("needs-force") && retry("Replace what is there", { force: true })}
        {value?.html && (
          <button type="button" class="primary" onClick={accept}>
            Take these changes
          </button>
        )}
      </div>
      <Problems problems={problems} />
      <Problems problems={value?.warnings} />
      <Notes notes={value?.notes} />
      {value?.html && <Report title="Changes" html={value.html} />}
      {value?.html === null && <p class="empty">This workbook changes nothing.</p>}
    </>
  );
}
