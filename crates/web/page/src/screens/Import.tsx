// Somebody's own sheet as new game data, or as more of the open data.

import { signal } from "@preact/signals";
import { Columns } from "../conversion/Columns.tsx";
import { convert, newData, newPath, type Order, withMap } from "../conversion/convert.ts";
import { Decisions } from "../conversion/Decisions.tsx";
import { Companions, Preview } from "../conversion/Preview.tsx";
import { type Output, TargetPicker } from "../conversion/TargetPicker.tsx";
import { engine } from "../engine/client.ts";
import type { Decision } from "../engine/protocol.ts";
import { NO_FILES, nameOf } from "../files/files.ts";
import { about, type GivenSheet, legacySheet, readSheet } from "../opening.ts";
import { attempt, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Failure, Notes, Problems } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { Step } from "../widgets/Step.tsx";
import { type View, view } from "../workspace.ts";
import { reportChanges, takeChanges, withSheet } from "./changes.ts";

interface Choices {
  sheet: GivenSheet;
  /** The new file to make. Without one, the rows go into the open data. */
  output: Output | null;
  decisions: Decision[];
  allowErrors: boolean;
}

/** Matching many columns is work, so it outlasts a visit to another screen. */
const remembered = signal<Choices | null>(null);

function choicesFor(sheet: GivenSheet): Choices {
  if (remembered.value?.sheet === sheet) return remembered.value;
  const suggested = "target" in sheet && view.value === null ? sheet.target : null;
  const target = about.value.targets.find(({ name }) => name === suggested);
  const output = target ? { target, name: target.output } : null;
  remembered.value = { sheet, output, decisions: [], allowErrors: false };
  return remembered.value;
}

function orderFor({ sheet, output, ...rest }: Choices, shown: View | null): Order | null {
  if (output !== null) {
    const { files, input } = withSheet(NO_FILES, sheet);
    return { files, input, output: newPath(files, output.name), to: output.target.name, ...rest };
  }
  return shown && { ...withSheet(shown.files, sheet), output: shown.path, update: true, ...rest };
}

export function Import() {
  const sheet = legacySheet.value;
  const choices = sheet && choicesFor(sheet);
  const shown = view.value;
  const order = choices && orderFor(choices, shown);
  const inputs = [choices, shown?.files, shown?.path];

  const matches = useResult(
    "Matching the columns",
    async () => {
      if (order === null) return [];
      const { files, options } = await withMap(order);
      return engine.ask(files, "matchColumns", options);
    },
    inputs,
  );
  const result = useResult(
    "Importing",
    async () => {
      if (order === null) return null;
      const conversion = await convert(order);
      if (!order.update) return { conversion, data: await newData(conversion, order.output) };
      return { conversion, html: await reportChanges(order.files, conversion.files, order.output) };
    },
    inputs,
  );

  const { conversion, data, html } = result.value ?? {};
  const change = (changes: Partial<Choices>) => {
    remembered.value = choices && { ...choices, allowErrors: false, ...changes };
  };
  const problems = conversion?.warnings ?? result.problems ?? [];
  const isRefused = problems.some(({ code }) => code === "edits-refused");
  return (
    <div class="split wide">
      <aside class="stack">
        <h1>Import your own spreadsheet</h1>
        <Step number={1} title="Your sheet">
          <DropZone
            label="Your sheet"
            isFilled={sheet !== null}
            onChoose={(choice) =>
              attempt("Reading", async (progress) => {
                legacySheet.value = await readSheet(choice, progress);
              })
            }
          >
            {sheet ? <b>{sheet.path}</b> : "Drop an Excel, LibreOffice or CSV file here"}
          </DropZone>
        </Step>
        {choices && (
          <Step number={2} title="What its rows become">
            <TargetPicker
              output={choices.output}
              alternative={shown ? `More records in ${nameOf(shown.path)}` : undefined}
              onChange={(output) =>
                change(
                  output?.target === choices.output?.target
                    ? { output }
                    : { output, decisions: [] },
                )
              }
            />
          </Step>
        )}
        {choices && order && (
          <>
            <Step number={3} title="Match the columns">
              {matches.value?.length === 0 && <p class="faint">There is nothing to match.</p>}
              {matches.value?.map((match) => (
                <Columns
                  key={`${match.sheet}!${match.range}`}
                  match={match}
                  chosen={choices.decisions}
                  isStale={matches.isStale}
                  onChange={(decisions) => change({ decisions })}
                />
              ))}
              {choices.decisions.length > 0 && (
                <div class="row">
                  <button type="button" onClick={() => change({ decisions: [] })}>
                    Start again from the guesses
                  </button>
                </div>
              )}
            </Step>
            <Step key={`${sheet.path} ${order.to}`} number={4} title="Fill the gaps">
              <Decisions
                asked={conversion?.decisions ?? []}
                chosen={choices.decisions}
                onChange={(decisions) => change({ decisions })}
              />
            </Step>
          </>
        )}
      </aside>
      <div class="result">
        {!order && <p class="empty">You will see your rows as game data here.</p>}
        {isRefused && (
          <div class="bar">
            <h2>Some rows need attention</h2>
            <button type="button" onClick={() => change({ allowErrors: true })}>
              Import them as they are
            </button>
          </div>
        )}
        <Failure result={result} />
        {conversion && data && (
          <Preview conversion={conversion} data={data} isStale={result.isStale} />
        )}
        {conversion && !data && (
          <>
            {html && shown && order && (
              <div class="bar">
                <h2>Changes to {nameOf(shown.path)}</h2>
                <button
                  type="button"
                  class="primary"
                  disabled={result.isStale}
                  onClick={() => takeChanges(shown, order.files, conversion.files)}
                >
                  Take these changes
                </button>
              </div>
            )}
            <Problems problems={conversion.warnings} />
            <Notes notes={conversion.notes} />
            {html && <Report title="Changes" html={html} />}
            {html === null && problems.length === 0 && <p class="empty">This changes nothing.</p>}
            {html && <Companions conversion={conversion} isStale={result.isStale} />}
          </>
        )}
      </div>
    </div>
  );
}
