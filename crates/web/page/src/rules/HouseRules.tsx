// Chooses the set of house rules that the game is shown with.

import { nameOf } from "../files/files.ts";
import { read } from "../files/picking.ts";
import { goTo, goToAfter } from "../screen.ts";
import { attempt, clearAlerts, showAlert, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Step } from "../widgets/Step.tsx";
import { type Bench, inTurn, showTable } from "../work/bench.ts";
import { checkpointOf, dataOf, type Rules, stepOf } from "../work/work.ts";
import { SetName } from "./SetName.tsx";
import { addSet, baseOf, chooseNoSet, chooseSet, folderFor, setsIn } from "./sets.ts";
import { OpenPoints, Update } from "./Update.tsx";

function act(action: (latest: Bench) => Promise<void>): void {
  clearAlerts();
  inTurn("Applying the rules", action).catch(showAlert);
}

export function HouseRules({ open }: { open: Bench }) {
  const [{ files, rules }, base = ""] = [checkpointOf(open.work), baseOf(open)];
  const sets = [...new Set([...setsIn(files, base), ...(rules ? [rules.folder] : [])])];
  return (
    <div class="split">
      <aside class="stack">
        <h1>House rules</h1>
        <Step number={1} title="Choose a set">
          <p class="faint">
            You then see the game as Chummer loads it with that set, and saving writes only the set.
          </p>
          <div class="options">
            <button type="button" aria-pressed={!rules} onClick={() => act(chooseNoSet)}>
              None: edit the files themselves
            </button>
            {sets.map((folder) => (
              <button
                type="button"
                key={folder}
                aria-pressed={folder === rules?.folder}
                onClick={() => act((latest) => chooseSet(latest, base, folder))}
              >
                {nameOf(folder)}
              </button>
            ))}
          </div>
          <details open={sets.length === 0}>
            <summary>Start a new set</summary>
            <SetName
              action="Start this set"
              onSubmit={(name) =>
                act((latest) => chooseSet(latest, base, folderFor(files, base, name)))
              }
            />
          </details>
          <details>
            <summary>Use a set that lies elsewhere</summary>
            <DropZone
              label="Set of house rules"
              takesFolders
              onChoose={(choice) =>
                attempt("Reading", async (progress) => {
                  const given = await read(choice, progress);
                  await inTurn("Applying the rules", (latest) =>
                    addSet(latest, base, given, choice.handles),
                  );
                })
              }
            >
              Drop its folder or zip file here
            </DropZone>
          </details>
        </Step>
        {rules && (
          <Step number={2} title="After an update of Chummer">
            <Update rules={rules} />
          </Step>
        )}
      </aside>
      <div class="result">
        {rules ? (
          <>
            <Changed open={open} rules={rules} />
            <OpenPoints key={rules.folder} open={open} rules={rules} />
          </>
        ) : (
          <p class="empty">Choose or start a set, and you will see here what it changes.</p>
        )}
      </div>
    </div>
  );
}

function Changed({ open: { engine, work, view }, rules }: { open: Bench; rules: Rules }) {
  const { value = [] } = useResult(
    "Applying the rules",
    () => engine.ask(dataOf(work), { job: "datasets" }),
    [stepOf(work)],
  );
  const changed = value.filter(({ isChanged }) => isChanged);
  const show = (path: string) => goToAfter(showTable({ path, kind: "" }), "edit");
  return (
    <>
      <div class="bar">
        <h2>{nameOf(rules.folder)}</h2>
        <button
          type="button"
          class="primary"
          onClick={() => goTo(view.datasets.length > 1 ? "start" : "edit")}
        >
          Edit with these rules
        </button>
      </div>
      <section class="padded stack" aria-label="Changed tables">
        <p class="faint">
          {changed.length > 0
            ? "The set changes these files. In their tables, what differs from the game is marked."
            : "The set changes nothing yet."}
        </p>
        <div class="tiles files">
          {changed.map(({ path, contents }) => (
            <button type="button" key={path} onClick={() => show(path)}>
              <b>{nameOf(path)}</b>
              <span class="faint">{contents}</span>
            </button>
          ))}
        </div>
      </section>
    </>
  );
}
