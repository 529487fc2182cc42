// The open data as a workbook, and an edited workbook back into the data.

import { useState } from "preact/hooks";
import { engine } from "../engine/client.ts";
import type { ConvertOptions } from "../engine/protocol.ts";
import {
  type Files,
  nameOf,
  pathIn,
  rootOf,
  stemOf,
  unusedName,
  withChanges,
} from "../files/files.ts";
import { downloadAll } from "../files/saving.ts";
import { type GivenSheet, readSheet, returnedSheet } from "../opening.ts";
import { attempt, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Icon } from "../widgets/Icon.tsx";
import { Failure, Notes, Problems } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { Step } from "../widgets/Step.tsx";
import { type Opened, view } from "../workspace.ts";
import { reportChanges, takeChanges, withSheet } from "./changes.ts";

function downloadWorkbook(path: string): Promise<void> {
  return attempt("Making the workbook", async () => {
    if (view.value === null) return;
    const { files } = view.value;
    const output = pathIn(unusedName(files, "workbook"), `${stemOf(path)}.xlsx`);
    const { writes } = await engine.run(files, "convert", { input: path, output });
    downloadAll(stemOf(path), writes);
  });
}

/** Where a sheet's edits go: into the file that it is named after, or else the one that is shown. */
function destination({ workspace, view: shown }: Opened, sheet: GivenSheet): string {
  if (sheet.is === "folderWorkbook") return rootOf(workspace.opened);
  // A browser numbers a download whose name is taken.
  const stem = stemOf(sheet.path).replace(/ ?\(\d+\)$/, "");
  const paths = [shown.path, ...workspace.datasets.map(({ path }) => path)];
  return paths.find((path) => stemOf(path) === stem) ?? shown.path;
}

/** What the open files would be with the sheet's edits. Nothing is changed yet. */
async function preview(open: Files, sheet: GivenSheet, output: string, options: ConvertOptions) {
  const { files: before, input } = withSheet(open, sheet);
  const outcome = await engine.run(before, "convert", { input, output, ...options });
  const after = withChanges(before, outcome);
  const html = await reportChanges(before, after, output);
  return { before, after, html, notes: outcome.notes, warnings: outcome.warnings };
}

export function Spreadsheet(opened: Opened) {
  const { workspace, view: shown } = opened;
  const sheet = returnedSheet.value;
  const root = rootOf(workspace.opened);
  return (
    <div class="split">
      <aside class="stack">
        <h1>Edit in a spreadsheet</h1>
        <Step number={1} title="Get the workbook">
          <p class="faint">
            It opens in Excel or LibreOffice. Change cells, add rows or delete them, and save it.
          </p>
          <div class="row">
            <button
              type="button"
              class={sheet ? "" : "primary"}
              onClick={() => downloadWorkbook(shown.path)}
            >
              <Icon name="download" /> Download {stemOf(shown.path)}.xlsx
            </button>
            {workspace.datasets.every(({ path }) => path !== root) && root !== "" && (
              <button type="button" onClick={() => downloadWorkbook(root)}>
                <Icon name="download" /> All of {root} in one workbook
              </button>
            )}
          </div>
        </Step>
        <Step number={2} title="Bring it back">
          <DropZone
            label="Edited workbook"
            onChoose={(choice) =>
              attempt("Reading", async (progress) => {
                returnedSheet.value = await readSheet(choice, progress);
              })
            }
          >
            Drop the edited workbook here
          </DropZone>
        </Step>
      </aside>
      <div class="result">
        {sheet ? (
          <Edits opened={opened} sheet={sheet} />
        ) : (
          <p class="empty">
            You will see what your workbook changes here, before anything is saved.
          </p>
        )}
      </div>
    </div>
  );
}

function Edits({ opened, sheet }: { opened: Opened; sheet: GivenSheet }) {
  const shown = opened.view;
  const output = destination(opened, sheet);
  // A permission holds for the sheet that it was given for, and not for the next.
  const [chosen, setChosen] = useState<{ sheet: GivenSheet; options: ConvertOptions }>();
  const options = chosen?.sheet === sheet ? chosen.options : undefined;
  const result = useResult(
    `Reading ${sheet.path}`,
    () => preview(shown.files, sheet, output, options ?? {}),
    [shown.files, output, sheet, options],
  );
  const { value, problems } = result;
  const retry = (label: string, more: ConvertOptions) => (
    <button type="button" onClick={() => setChosen({ sheet, options: { ...options, ...more } })}>
      {label}
    </button>
  );
  const has = (code: string) => problems?.some((problem) => problem.code === code);
  if (result.isStale) return null;

  const toShow = sheet.is === "folderWorkbook" ? shown.path : output;
  return (
    <>
      <div class="bar">
        <h2>
          {problems
            ? `Nothing was taken from ${sheet.path}`
            : `Changes to ${nameOf(output) || "your files"}`}
        </h2>
        {has("edits-refused") &&
          retry("Take the changes with their mistakes", { allowErrors: true })}
        {has("needs-force") && !options?.update && retry("Only add and change", { update: true })}
        {has("needs-force") && retry("Replace what is there", { force: true })}
        {value?.html && (
          <button
            type="button"
            class="primary"
            onClick={() => takeChanges(shown, value.before, value.after, toShow)}
          >
            Take these changes
          </button>
        )}
      </div>
      <Failure result={result} />
      <Problems problems={value?.warnings} />
      <Notes notes={value?.notes} />
      {value?.html && <Report title="Changes" html={value.html} />}
      {value?.html === null && <p class="empty">This workbook changes nothing.</p>}
    </>
  );
}
