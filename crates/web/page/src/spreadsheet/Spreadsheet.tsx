// The open data as a workbook, and an edited workbook back into the data.

import { useState } from "preact/hooks";
import { jobs } from "../engine/client.ts";
import { nameOf, pathIn, STAGES, stemOf } from "../files/files.ts";
import { readOne } from "../files/picking.ts";
import { downloadAll } from "../files/saving.ts";
import { attempt, showAlert, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Icon } from "../widgets/Icon.tsx";
import { Failure, Notes, Problems } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { Step } from "../widgets/Step.tsx";
import { type Bench, datasetOf, inTurn } from "../work/bench.ts";
import { take } from "../work/proposal.ts";
import { shownFiles } from "../work/rendering.ts";
import { stepOf } from "../work/work.ts";
import { Conflicts } from "./Conflicts.tsx";
import {
  describeSheet,
  type GivenSheet,
  type Permissions,
  preview,
  returnedSheet,
  wholeOf,
} from "./taking.ts";

function downloadWorkbook(input: string): Promise<void> {
  return attempt("Making the workbook", async () => {
    const files = await inTurn("Making the workbook", shownFiles);
    const order = { input, output: pathIn(STAGES.result, `${stemOf(input)}.xlsx`) };
    downloadAll(stemOf(input), (await jobs.onFiles(files, { job: "convert", order })).writes);
  });
}

export function Spreadsheet({ open }: { open: Bench }) {
  const [sheet, { path }, whole] = [returnedSheet.value, datasetOf(open.view), wholeOf(open)];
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
              onClick={() => downloadWorkbook(path)}
            >
              <Icon name="download" /> Download {stemOf(path)}.xlsx
            </button>
            {whole && (
              <button type="button" onClick={() => downloadWorkbook(whole)}>
                <Icon name="download" /> All of {nameOf(whole)} in one workbook
              </button>
            )}
          </div>
        </Step>
        <Step number={2} title="Bring it back">
          <DropZone
            label="Edited workbook"
            onChoose={(choice) =>
              attempt("Reading", async (progress) => {
                returnedSheet.value = await describeSheet(await readOne(choice, progress));
              })
            }
          >
            Drop the edited workbook here
          </DropZone>
        </Step>
      </aside>
      <div class="result">
        {sheet ? (
          // A permission holds for the sheet that it was given for, and not for the next.
          <Edits key={sheet} open={open} sheet={sheet} />
        ) : (
          <p class="empty">
            You will see what your workbook changes here, before anything is saved.
          </p>
        )}
      </div>
    </div>
  );
}

function Edits({ open, sheet }: { open: Bench; sheet: GivenSheet }) {
  const [permissions, setPermissions] = useState<Permissions>({});
  const result = useResult(`Reading ${sheet.path}`, () => preview(open, sheet, permissions), [
    stepOf(open.work),
    permissions,
  ]);
  const { problems, isStale } = result;
  const value = problems ? undefined : result.value;
  if (!problems && !value) return null;

  const allow = (more: Permissions) => setPermissions({ ...permissions, ...more });
  const offer = (label: string, more: Permissions) => (
    <button type="button" onClick={() => allow(more)}>
      {label}
    </button>
  );
  const has = (code: string) => problems?.some((problem) => problem.code === code);
  const takeAll = async () => {
    if (value) await take(value.proposal);
    returnedSheet.value = null;
  };
  return (
    <>
      <div class="bar">
        <h2>
          {value
            ? `Changes to ${nameOf(value.output) || "your files"}`
            : `Nothing was taken from ${sheet.path}`}
        </h2>
        {has("edits-refused") &&
          offer("Take the changes with their mistakes", { allowErrors: true })}
        {has("needs-force") &&
          !permissions.update &&
          offer("Only add and change", { update: true })}
        {has("needs-force") && offer("Replace what is there", { force: true })}
        {value?.html && (
          <button
            type="button"
            class="primary"
            disabled={isStale}
            onClick={() => takeAll().catch(showAlert)}
          >
            Take these changes
          </button>
        )}
      </div>
      <Failure result={result} />
      {value?.skipsEdits && (
        <div class="row padded">
          <span class="faint">Edits that you took from this workbook before are left out.</span>
          {offer("Take those again too", { repeats: true })}
        </div>
      )}
      {value && value.conflicts.length > 0 && (
        <Conflicts
          conflicts={value.conflicts}
          taken={permissions.takenCells ?? []}
          onChange={(takenCells) => allow({ takenCells })}
        />
      )}
      <Problems problems={value?.warnings} />
      <Notes notes={value?.notes} />
      {value?.html && <Report title="Changes" html={value.html} />}
      {value?.html === null && <p class="empty">This workbook changes nothing.</p>}
    </>
  );
}
