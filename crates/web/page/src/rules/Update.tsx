// Brings a set of house rules up to date with a new release of the game.

import { type Files, isUnder, nameOf } from "../files/files.ts";
import { read } from "../files/picking.ts";
import { attempt, clearAlerts, showAlert, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Icon } from "../widgets/Icon.tsx";
import { Failure, Message } from "../widgets/Messages.tsx";
import { count } from "../words.ts";
import { type Bench, inTurn, notice } from "../work/bench.ts";
import { type Rules, stepOf } from "../work/work.ts";
import {
  asEarlierGame,
  deleteRule,
  earlierGame,
  keepRule,
  openPoints,
  rebase,
  takeGamesValue,
  undecided,
} from "./sets.ts";

function update(rules: Rules, previous: Files): Promise<void> {
  return inTurn("Updating the rules", async (open) => {
    const hasFollowed = await rebase(open, rules, previous);
    const text = hasFollowed
      ? "The rules follow what the update has renamed"
      : "The update has renamed nothing that the rules name";
    notice.value = { text, details: [], offersUndo: hasFollowed };
  });
}

export function Update({ rules }: { rules: Rules }) {
  const { value: previous, isStale } = useResult(null, () => earlierGame(rules), [rules]);
  if (previous && !isStale) {
    return (
      <>
        <p>
          <Icon name="warning" /> Chummer’s data has changed since you last saved these rules.
        </p>
        <div class="row">
          <button
            type="button"
            class="primary"
            onClick={() => update(rules, previous).catch(showAlert)}
          >
            Update the rules
          </button>
        </div>
      </>
    );
  }
  return (
    <>
      <p class="faint">
        This browser remembers the release that you save a set for, and offers to update the set
        when the game changes. Otherwise it needs that release from you.
      </p>
      <DropZone
        label="Earlier release"
        takesFolders
        onChoose={(choice) =>
          attempt("Reading", async (progress) =>
            update(rules, await asEarlierGame(rules, await read(choice, progress))),
          )
        }
      >
        Drop the data folder from before the update here
      </DropZone>
    </>
  );
}

export function OpenPoints({ open, rules }: { open: Bench; rules: Rules }) {
  const result = useResult("Trying the rules", () => openPoints(open, rules), [stepOf(open.work)]);
  const points = result.value && undecided(open.work, result.value);
  const decide = (action: () => Promise<void>) => (event: MouseEvent) => {
    clearAlerts();
    if (event.detail < 2) action().catch(showAlert);
  };
  if (result.problems || points === undefined) return <Failure result={result} />;
  return (
    <section class="card padded stack" aria-label="Open points">
      <h2>
        {points.length > 0
          ? `${count(points.length, "point")} to decide`
          : "There is nothing to decide"}
      </h2>
      {points.map((point, index) => {
        const { code, file, line } = point;
        const isRule = file !== null && line !== null && isUnder(rules.folder, file);
        return (
          // A decision changes the lines of the file, so the others wait until they are known again.
          <fieldset key={index} class="point" disabled={result.isStale}>
            <Message
              finding={{
                ...point,
                help: code === "overridden-change" ? null : point.help,
                place: file && nameOf(file),
              }}
              hasPlace
            />
            <div class="row">
              <button
                type="button"
                onClick={decide(() =>
                  inTurn("Keeping the rule", (latest) => keepRule(latest, point)),
                )}
              >
                Keep my rule
              </button>
              {code === "overridden-change" ? (
                <button type="button" onClick={decide(() => takeGamesValue(open, point))}>
                  Take the game’s value
                </button>
              ) : (
                isRule && (
                  <button
                    type="button"
                    onClick={decide(() =>
                      inTurn("Deleting the rule", (latest) =>
                        deleteRule(latest, rules, file, line),
                      ),
                    )}
                  >
                    Delete the rule
                  </button>
                )
              )}
            </div>
          </fieldset>
        );
      })}
    </section>
  );
}
