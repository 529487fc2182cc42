// The open data in another dialect or another game's format.

import { useState } from "preact/hooks";
import type { Decision, Target } from "../engine/protocol.ts";
import { useResult } from "../tasks.ts";
import { Problems } from "../widgets/Messages.tsx";
import type { Opened } from "../workspace.ts";
import { ConversionResult, convert, MapPicker, TargetPicker } from "./conversion.tsx";
import { Decisions, withDecision } from "./Decisions.tsx";

export function Convert({ view: { files, path }, dataset }: Opened) {
  const [{ target, name }, setOutput] = useState<{ target?: Target; name: string }>({ name: "" });
  const [chosen, setChosen] = useState<Decision[]>([]);
  const [loads, setLoads] = useState(0);
  const { value, problems, isStale } = useResult(
    "Converting",
    async () => target && convert({ files, input: path, name, to: target.name, decisions: chosen }),
    [files, path, target, name, chosen],
  );
  // If a decision is refused, it must stay in sight to be corrected.
  const decisions = chosen.reduce(withDecision, value?.decisions ?? []);

  return (
    <div class="split">
      <aside class="stack">
        <h1>Convert {path}</h1>
        <section class="card stack">
          <h2>
            <span class="step">1</span> Convert {dataset.contents} to
          </h2>
          <TargetPicker
            target={target}
            name={name}
            onChange={(next, nextName) => {
              if (next !== target) setChosen([]);
              setOutput({ target: next, name: nextName });
            }}
          />
        </section>
        {target && (
          <section class="card stack">
            <h2>
              <span class="step">2</span> Translate words
            </h2>
            <p class="faint">
              {decisions.length > 0
                ? "Fill in those that have an equivalent. The rest may stay blank."
                : "There is nothing to decide."}
            </p>
            <Decisions
              key={`${target.name} ${loads}`}
              decisions={decisions}
              onChange={(decision) => setChosen(withDecision(chosen, decision))}
            />
            <MapPicker
              onLoad={(loaded) => {
                setChosen(loaded);
                setLoads(loads + 1);
              }}
            />
          </section>
        )}
      </aside>
      <div class="result">
        {!target && <p class="empty">You will see the result here, and whatever did not fit.</p>}
        <Problems problems={problems} />
        {value && <ConversionResult conversion={value} isStale={isStale} />}
      </div>
    </div>
  );
}
