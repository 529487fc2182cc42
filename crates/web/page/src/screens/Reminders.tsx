// What the user has been told on another screen, and should think of again before saving.

import { earlierGame, openPoints, undecided } from "../rules/sets.ts";
import { goTo } from "../screen.ts";
import { useResult } from "../tasks.ts";
import { Notes } from "../widgets/Messages.tsx";
import { count } from "../words.ts";
import type { Bench } from "../work/bench.ts";
import { checkpointOf, stepOf } from "../work/work.ts";

export function Reminders({ open }: { open: Bench }) {
  const [{ work }, { rules }] = [open, checkpointOf(open.work)];
  const saved = work.steps.findIndex(({ version }) => version === work.savedVersion);
  const doubts = new Set(
    work.steps.slice(saved + 1, work.position + 1).flatMap((step) => step.doubts ?? []),
  );
  const { value: aboutRules } = useResult(null, async () => {
    if (rules && (await earlierGame(rules)))
      return "Chummer’s data has changed, and the rules are not updated yet.";
    const points = rules ? undecided(work, await openPoints(open, rules)) : [];
    return points.length > 0 && `The rules have ${count(points.length, "point")} to decide.`;
  }, [stepOf(work)]);
  if (doubts.size === 0 && !aboutRules) return null;
  return (
    <section class="card stack" aria-label="Reminders">
      {aboutRules && (
        <p>
          {aboutRules}{" "}
          <button type="button" class="link" onClick={() => goTo("rules")}>
            Go to House rules
          </button>
        </p>
      )}
      {doubts.size > 0 && (
        <>
          <p>These places did not follow a rename, since they may mean something else:</p>
          <Notes notes={[...doubts]} />
        </>
      )}
    </section>
  );
}
