// Somebody's own sheet as new game data, or as more of the open data.

import { Decisions } from "../conversion/Decisions.tsx";
import { NewData, Outcome } from "../conversion/Preview.tsx";
import { TargetPicker } from "../conversion/TargetPicker.tsx";
import { NO_FILES, nameOf } from "../files/files.ts";
import { type Choice, readOne } from "../files/picking.ts";
import { describeSheet } from "../spreadsheet/taking.ts";
import { attempt, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Failure } from "../widgets/Messages.tsx";
import { Step } from "../widgets/Step.tsx";
import { count } from "../words.ts";
import { bench, datasetOf } from "../work/bench.ts";
import { take } from "../work/proposal.ts";
import { shownFiles } from "../work/rendering.ts";
import { stepOf } from "../work/work.ts";
import { choicesOf, decide, giveSheet, type Importing, importing } from "./choices.ts";
import { imported, recipeOf } from "./running.ts";
import { Sheets } from "./Sheets.tsx";
import { isOpen, TakenNames, takenNames } from "./TakenNames.tsx";

function give(choice: Choice): Promise<void> {
  return attempt("Reading", async (progress) => {
    const sheet = await describeSheet(await readOne(choice, progress));
    await giveSheet(sheet, "target" in sheet ? sheet.target : null);
  });
}

export function Import() {
  const [choices, open] = [importing.value, bench.value];
  const path = open ? datasetOf(open.view).path : "";
  const title = nameOf(path) || open?.work.name;
  const isReady = choices !== null && (choices.output !== null || open !== null);
  const run = async <T,>(
    job: (choices: Importing, files: typeof NO_FILES, path: string) => Promise<T>,
  ) => {
    const latest = importing.peek();
    return isReady && latest
      ? job(latest, open && !latest.output ? await shownFiles(open) : NO_FILES, path)
      : null;
  };
  const inputs = [choices, open && stepOf(open.work), path];
  const reading = useResult("Reading the sheet", () => run(recipeOf), inputs);
  const result = useResult("Importing", () => run(imported), inputs);
  const [recipe, data] = [reading.value, result.problems ? null : result.value];
  const tables = choices?.tables ?? (recipe ? choicesOf(recipe) : []);
  const taken =
    recipe && choices && !choices.output ? takenNames(recipe, tables, choices.replaced) : [];
  const undecided = taken.filter(isOpen).length;
  const isRefused = (result.problems ?? data?.conversion.warnings)?.some(
    ({ code }) => code === "edits-refused",
  );
  const takeRows = () =>
    attempt("Importing", async () => {
      // The last choice may have come too late to be shown, and may have brought another name.
      const [read, latest] = [await run(recipeOf), importing.peek()];
      if (
        !read ||
        !latest ||
        takenNames(read, latest.tables ?? choicesOf(read), latest.replaced).some(isOpen)
      )
        return;
      const now = await run(imported);
      if (!now?.tables.length) return;
      if (open)
        await take({
          label: `Import ${latest.sheet.path}`,
          step: stepOf(open.work),
          files: now.files,
        });
      importing.value = null;
    });

  return (
    <div class="split">
      <aside class="stack">
        <h1>Import your own spreadsheet</h1>
        <Step number={1} title="Your sheet">
          <DropZone label="Your sheet" isFilled={choices !== null} onChoose={give}>
            {choices ? <b>{choices.sheet.path}</b> : "Drop an Excel, LibreOffice or CSV file here"}
          </DropZone>
        </Step>
        {choices && (
          <Step number={2} title="What its rows become">
            <TargetPicker
              output={choices.output}
              name={recipe?.name}
              alternative={open ? `More records in ${title}` : undefined}
              onChange={(output) =>
                decide(
                  output?.target === choices.output?.target
                    ? { output }
                    : { output, decisions: [], tables: null, replaced: [] },
                )
              }
            />
          </Step>
        )}
        {choices && taken.length > 0 && (
          <Step number={3} title="Names that are taken">
            <TakenNames names={taken} tables={tables} replaced={choices.replaced} />
          </Step>
        )}
        {isReady && (
          <Step key={choices.sheet} number={taken.length > 0 ? 4 : 3} title="Fill the gaps">
            <Decisions
              asked={result.value?.conversion.decisions ?? []}
              chosen={choices.decisions}
              labels={new Map(recipe?.tables.flatMap(({ fields }) => fields))}
              onChange={(decisions, chosen) =>
                decide(
                  chosen ? { decisions, tables: chosen.length > 0 ? chosen : null } : { decisions },
                )
              }
            />
            {(choices.tables || choices.decisions.length > 0) && (
              <div class="row">
                <button
                  type="button"
                  onClick={() =>
                    decide({
                      sheet: { ...choices.sheet },
                      decisions: [],
                      tables: null,
                      replaced: [],
                    })
                  }
                >
                  Start again from the guesses
                </button>
              </div>
            )}
          </Step>
        )}
      </aside>
      <div class="result">
        {!isReady && <p class="empty">You will see your rows as game data here.</p>}
        {isReady && recipe && (
          <Sheets recipe={recipe} choices={tables} onChange={(next) => decide({ tables: next })} />
        )}
        {isRefused && (
          <div class="bar">
            <h2>Some rows need attention</h2>
            <button type="button" onClick={() => decide({ allowErrors: true })}>
              Import them as they are
            </button>
          </div>
        )}
        <Failure result={result} />
        {data && choices?.output && <NewData data={data} latest={() => run(imported)} />}
        {data && choices && !choices.output && (
          <>
            <div class="bar">
              <h2>
                {data.tables.length > 0
                  ? `Changes to ${title}`
                  : data.conversion.warnings.some(({ severity }) => severity === "error")
                    ? "Nothing can be taken until these are settled"
                    : "This changes nothing"}
              </h2>
              {undecided > 0 && (
                <span class="faint">First decide about {count(undecided, "taken name")}</span>
              )}
              <button
                type="button"
                class="primary"
                disabled={data.tables.length === 0 || undecided > 0}
                onClick={takeRows}
              >
                Take these changes
              </button>
            </div>
            <Outcome conversion={data.conversion} found={data} />
          </>
        )}
      </div>
    </div>
  );
}
