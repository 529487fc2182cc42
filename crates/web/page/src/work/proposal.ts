// Changes to the open files that are shown before they are taken.

import { Refusal } from "../engine/refusal.ts";
import { type Files, joined, NO_FILES } from "../files/files.ts";
import { goToAfter } from "../screen.ts";
import { advance, amend, inTurn } from "./bench.ts";
import { checkpointOf, type Step, stepOf } from "./work.ts";

export interface Proposal {
  label: string;
  /** The step that it was worked out from. */
  step: Step;
  files: Files;
  /** The dataset to show afterwards. */
  path?: string;
  sidecars?: Files;
}

export function take({ label, step, files, path, sidecars = NO_FILES }: Proposal): Promise<void> {
  const taking = inTurn("Taking the changes", async ({ work }) => {
    if (stepOf(work) !== step)
      throw Refusal.of("outdated", "the data has changed meanwhile", "look at the changes again");
    await advance(label, { ...checkpointOf(work), files }, { path });
    amend({ sidecars: joined(work.sidecars, sidecars) });
  });
  return goToAfter(taking, "review");
}
