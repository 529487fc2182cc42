// The open data in another dialect or another game's format.

import { nameOf } from "../files/files.ts";
import { type Choice, read } from "../files/picking.ts";
import { requireGame } from "../rules/sets.ts";
import { attempt, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Failure } from "../widgets/Messages.tsx";
import { Step } from "../widgets/Step.tsx";
import { count, titleOfPath } from "../words.ts";
import { type Bench, datasetOf, showTable } from "../work/bench.ts";
import { shownFiles } from "../work/rendering.ts";
import { stepOf } from "../work/work.ts";
import { choose, converted, converting, packOf, planOf } from "./converting.ts";
import { Decisions } from "./Decisions.tsx";
import { NewData } from "./Preview.tsx";
import { TargetPicker } from "./TargetPicker.tsx";

const WHOLE = "/";

function giveGame(choice: Choice): Promise<void> {
  return attempt("Reading", async (progress) => {
    const files = await read(choice, progress);
    choose({ game: { files, path: await requireGame(files) } });
  });
}

export function Convert({ open }: { open: Bench }) {
  const [choices, { view }] = [converting.value, open];
  const [dataset, pack] = [datasetOf(view), packOf(view)];
  const { input, isWhole, output, name, residue, base } = planOf(open, choices);
  const latest = async () =>
    converted(await shownFiles(open), converting.peek(), planOf(open, converting.peek()));
  const result = useResult("Converting", latest, [stepOf(open.work), choices, input]);
  const target = output?.target ?? "";
  const chooseInput = async (path: string) => {
    if (path !== WHOLE) await showTable({ path, kind: "" });
    choose({ isWhole: path === WHOLE, residue: null, ignoresResidue: false });
  };
  return (
    <div class="split">
      <aside class="stack">
        <h1>Convert {nameOf(input) || open.work.name}</h1>
        {view.datasets.length > 1 && (
          <select
            aria-label="What to convert"
            value={isWhole ? WHOLE : input}
            onChange={(event) => chooseInput(event.currentTarget.value)}
          >
            {pack.datasets.length > 1 && (
              <option value={WHOLE}>
                All {count(pack.datasets.length, "file")} {pack.folder && `in ${pack.folder}`}
              </option>
            )}
            {view.datasets.map(({ path }) => (
              <option key={path} value={path}>
                {titleOfPath(path)}
              </option>
            ))}
          </select>
        )}
        <Step number={1} title="Choose a game or a version">
          <TargetPicker
            output={output}
            name={name}
            from={dataset.format}
            onChange={(next) => choose({ output: next })}
          />
          {residue && (
            <p class="faint">
              {nameOf(residue.path)} brings back what did not fit the first time.{" "}
              <button
                type="button"
                class="link"
                onClick={() => choose({ ignoresResidue: true, output })}
              >
                Convert without it
              </button>
            </p>
          )}
          {target === "chummer:sr5" && !residue && (
            <DropZone label="The game’s data" takesFolders onChoose={giveGame}>
              {choices.game || base !== undefined ? (
                <>
                  Checked against <b>{titleOfPath(choices.game?.path ?? base ?? "")}</b>
                </>
              ) : (
                "To see what the game still needs of it, drop Chummer’s data folder here"
              )}
            </DropZone>
          )}
        </Step>
        {output && (
          <Step key={target} number={2} title="Translate words">
            <Decisions
              asked={result.value?.conversion.decisions ?? []}
              chosen={choices.words[target] ?? []}
              onChange={(decisions) =>
                choose({ words: { ...converting.peek().words, [target]: decisions } })
              }
            />
          </Step>
        )}
      </aside>
      <div class="result">
        {!output && <p class="empty">You will see the result here, and whatever did not fit.</p>}
        <Failure result={result} />
        {result.value && !result.problems && <NewData data={result.value} latest={latest} />}
      </div>
    </div>
  );
}
