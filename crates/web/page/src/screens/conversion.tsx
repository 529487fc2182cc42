// What converting and importing share: the choice of a target, the job, and its result.

import { RecordTable } from "../editor/RecordTable.tsx";
import { ask, run } from "../engine/client.ts";
import type { ConvertOptions, Decision, Finding, Loss, Table, Target } from "../engine/protocol.ts";
import {
  type Files,
  joined,
  pathIn,
  stemOf,
  takenFrom,
  unusedName,
  withChanges,
} from "../files/files.ts";
import { pick } from "../files/picking.ts";
import { download, downloadAll } from "../files/saving.ts";
import { about, openUnsaved, readOne } from "../opening.ts";
import { attempt } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { FindingList, Notes } from "../widgets/Messages.tsx";
import { Losses } from "./Losses.tsx";

const RESIDUE = ".residue.json";

export interface Conversion {
  name: string;
  /** The result, with its residue if it has one. */
  files: Files;
  /** The map with every decision, made or open, as a file and as its lines. */
  map: Files;
  decisions: Decision[];
  /** There is no list of losses if nothing was translated. */
  losses: Loss[] | null;
  report: Files;
  notes: string[];
  tables: Table[];
  findings: Finding[];
}

export interface Order extends ConvertOptions {
  files: Files;
  input: string;
  /** The name of the file or folder to make. */
  name: string;
  decisions: Decision[];
}

export async function convert({
  files,
  input,
  name,
  decisions,
  ...options
}: Order): Promise<Conversion> {
  const [folder, aside] = [unusedName(files, "converted"), unusedName(files, "aside")];
  const [output, map] = [pathIn(folder, name), pathIn(aside, "chosen.toml")];
  const [writeMap, report] = [pathIn(aside, "map.toml"), pathIn(aside, "losses.json")];
  const mapped = withChanges(files, await run(files, "writeMap", { path: map, decisions }));
  const given = decisions.length > 0 ? { map } : {};
  const outcome = await run(mapped, "convert", {
    input,
    output,
    writeMap,
    report,
    ...given,
    ...options,
  });
  const made = joined(outcome.writes);
  const only = (path: string) =>
    takenFrom(
      aside,
      outcome.writes.filter(([own]) => own === path),
    );
  const losses = made.get(report);
  return {
    name,
    files: takenFrom(folder, outcome.writes),
    map: only(writeMap),
    decisions: made.has(writeMap) ? await ask(made, "readMap", { path: writeMap }) : [],
    losses: losses ? JSON.parse(new TextDecoder().decode(losses)).items : null,
    report: only(report),
    notes: outcome.notes,
    tables: await ask(made, "tables", { path: output }),
    findings: await ask(made, "findings", { path: output }),
  };
}

interface TargetProps {
  target: Target | undefined;
  name: string;
  onChange(target: Target | undefined, name: string): void;
}

export function TargetPicker({ target, name, onChange }: TargetProps) {
  const { targets } = about.value;
  const choose = (chosen: string) => {
    const next = targets.find((candidate) => candidate.name === chosen);
    onChange(next, next?.output ?? "");
  };
  return (
    <>
      <select
        aria-label="Format"
        value={target?.name ?? ""}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="" disabled>
          Choose a game and a format…
        </option>
        {[...Map.groupBy(targets, ({ formatTitle }) => formatTitle)].map(([title, dialects]) => (
          <optgroup key={title} label={title}>
            {dialects.map((dialect) => (
              <option key={dialect.name} value={dialect.name}>
                {dialect.name.replace(":", " ")}: {dialect.title.replaceAll("`", "")}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      {target && (
        <label class="labelled">
          Name of the result
          <input
            key={target.name}
            defaultValue={name}
            onChange={(event) =>
              onChange(target, event.currentTarget.value.trim() || target.output)
            }
          />
        </label>
      )}
    </>
  );
}

export function ConversionResult({
  conversion,
  isStale,
}: {
  conversion: Conversion;
  isStale: boolean;
}) {
  const { name, files, map, losses, report, notes, tables, findings } = conversion;
  const residue = [...files].filter(([path]) => path.endsWith(RESIDUE));
  const result = [...files].filter(([path]) => !path.endsWith(RESIDUE));
  const extras = [
    { title: "Map", files: [...map], use: "Holds your decisions, for converting again later." },
    { title: "Residue", files: residue, use: "Open it with the result to convert back exactly." },
    {
      title: "Loss report",
      files: losses?.length ? [...report] : [],
      use: "Lists every item above.",
    },
  ].flatMap(({ files, ...extra }) => files.map(([path, bytes]) => ({ ...extra, path, bytes })));
  return (
    <>
      <div class="bar">
        <h2>Preview of {name}</h2>
        <button type="button" disabled={isStale} onClick={() => openUnsaved(files)}>
          Edit it here
        </button>
        <button
          type="button"
          class="primary"
          disabled={isStale}
          onClick={() => downloadAll(stemOf(name), result)}
        >
          <Icon name="download" /> Download
        </button>
      </div>
      <Notes notes={notes} />
      {tables[0] && <RecordTable table={tables[0]} findings={findings} />}
      {findings.length > 0 && (
        <section class="card padded" aria-label="To look at">
          <h2>To look at</h2>
          <FindingList findings={findings} />
        </section>
      )}
      {losses && <Losses losses={losses} />}
      <section class="card padded stack">
        <h2>Worth keeping</h2>
        {extras.map(({ title, use, path, bytes }) => (
          <div class="row" key={path}>
            <button type="button" disabled={isStale} onClick={() => download(path, bytes)}>
              <Icon name="download" /> {title}
            </button>
            <span class="faint">{use}</span>
          </div>
        ))}
      </section>
    </>
  );
}

/** Takes the decisions from a map that was kept from an earlier time. */
export function MapPicker({ onLoad }: { onLoad(decisions: Decision[]): void }) {
  const load = async () => {
    const choice = await pick("files");
    if (!choice) return;
    await attempt("Reading the map", async (progress) => {
      const { files, path } = await readOne(choice, progress);
      onLoad(await ask(files, "readMap", { path }));
    });
  };
  return (
    <div class="row">
      <button type="button" onClick={load}>
        Use a map that you kept
      </button>
    </div>
  );
}
