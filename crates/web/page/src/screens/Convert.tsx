// The open data in another dialect or another game's format.

import { useState } from "preact/hooks";
import { convert, newData, newPath } from "../conversion/convert.ts";
import { Decisions } from "../conversion/Decisions.tsx";
import { Preview } from "../conversion/Preview.tsx";
import { type Output, TargetPicker } from "../conversion/TargetPicker.tsx";
import type { Decision, Target } from "../engine/protocol.ts";
import { nameOf } from "../files/files.ts";
import { useResult } from "../tasks.ts";
import { Failure } from "../widgets/Messages.tsx";
import { Step } from "../widgets/Step.tsx";
import type { Opened } from "../workspace.ts";

export function Convert({ view: { files, path }, dataset }: Opened) {
  const [output, setOutput] = useState<Output | null>(null);
  const [chosen, setChosen] = useState<Decision[]>([]);
  const result = useResult("Converting", async () => {
    if (output === null) return null;
    const to = { output: newPath(files, output.name), to: output.target.name };
    const conversion = await convert({ files, input: path, decisions: chosen, ...to });
    return { conversion, data: await newData(conversion, to.output) };
  }, [files, path, output, chosen]);
  const { conversion, data } = result.value ?? {};

  // Within one game the name may say what the file holds, as `custom_weapons.xml` does.
  const nameFor = ({ name, output: usual }: Target) => {
    const isAlike =
      name.startsWith(`${dataset.format}:`) && path.endsWith(usual.replace(/^.*\./, "."));
    return isAlike ? nameOf(path) : usual;
  };
  return (
    <div class="split">
      <aside class="stack">
        <h1>Convert {nameOf(path)}</h1>
        <Step number={1} title="Choose a game or a version">
          <TargetPicker
            output={output}
            nameFor={nameFor}
            onChange={(next) => {
              if (next?.target !== output?.target) setChosen([]);
              setOutput(next);
            }}
          />
        </Step>
        {output && (
          <Step key={output.target.name} number={2} title="Translate words">
            <Decisions asked={conversion?.decisions ?? []} chosen={chosen} onChange={setChosen} />
          </Step>
        )}
      </aside>
      <div class="result">
        {!output && <p class="empty">You will see the result here, and whatever did not fit.</p>}
        <Failure result={result} />
        {conversion && data && (
          <Preview conversion={conversion} data={data} isStale={result.isStale} />
        )}
      </div>
    </div>
  );
}
