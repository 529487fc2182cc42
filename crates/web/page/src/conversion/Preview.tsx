// What a conversion gives, and what it cost.

import { useState } from "preact/hooks";
import { Refusal } from "../engine/refusal.ts";
import { joined, nameOf, stemOf } from "../files/files.ts";
import { downloadAll } from "../files/saving.ts";
import { Grid } from "../grid/Grid.tsx";
import { attempt, type Progress } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { FindingList, Notes, Problems } from "../widgets/Messages.tsx";
import { openUnsaved } from "../work/opening.ts";
import type { Conversion, Tables } from "./convert.ts";
import type { Converted } from "./converting.ts";
import { Losses } from "./Losses.tsx";

interface Props {
  data: Converted;
  /** The result of the choices as they are now. A click may come before it is shown. */
  latest(): Promise<Converted | null>;
}

/** A new file or folder, and the means to have it. */
export function NewData({ data, latest }: Props) {
  const { name, files, conversion } = data;
  const withLatest =
    (label: string, action: (data: Converted, progress: Progress) => unknown) => () =>
      attempt(label, async (progress) => {
        const now = await latest();
        if (now === null || now.files.size === 0) throw new Refusal(now?.conversion.warnings ?? []);
        await action(now, progress);
      });
  const companions = ({ map, report, losses }: Conversion) =>
    joined(map, losses?.length ? report : []);
  const extras = [
    [...files.keys()].some((path) => path.endsWith(".residue.json")) &&
      "the residue that converting back needs",
    conversion.map.size > 0 && "a map of your choices",
    conversion.losses?.length && "a report of what did not fit",
  ].filter(Boolean);
  return (
    <>
      <div class="bar">
        <h2>Preview of {name}</h2>
        <button
          type="button"
          disabled={files.size === 0}
          onClick={withLatest("Opening", (now, progress) => openUnsaved(now.files, progress))}
        >
          Edit it here
        </button>
        <button
          type="button"
          class="primary"
          disabled={files.size === 0}
          onClick={withLatest("Converting", (now) =>
            downloadAll(stemOf(now.name), joined(now.files, companions(now.conversion))),
          )}
        >
          <Icon name="download" /> Download
        </button>
      </div>
      {extras.length > 0 && files.size > 0 && (
        <p class="padded faint">
          The download also holds {new Intl.ListFormat("en").format(extras as string[])}.
        </p>
      )}
      <Outcome conversion={conversion} found={data} />
    </>
  );
}

/** The rows that a conversion makes, and what is left to do about them. */
export function Outcome({
  conversion,
  found: { tables, findings },
}: {
  conversion: Conversion;
  found: Tables;
}) {
  const [chosen, setChosen] = useState(0);
  const table = tables[chosen] ?? tables[0];
  const isOneFile = tables.every(({ path }) => path === table?.path);
  return (
    <>
      <Problems problems={conversion.warnings} />
      {tables.length > 1 && (
        <nav class="chips padded" aria-label="Tables">
          {tables.map((each, index) => (
            <button
              type="button"
              class="chip"
              key={`${each.path} ${each.kind}`}
              aria-current={each === table}
              onClick={() => setChosen(index)}
            >
              {each.title} {!isOneFile && `in ${nameOf(each.path)}`}{" "}
              <span class="faint">{each.rows.length}</span>
            </button>
          ))}
        </nav>
      )}
      {table && (
        <div class="preview" style={{ "--rows": table.rows.length }}>
          <Grid
            key={`${table.path} ${table.kind}`}
            table={table}
            label={table.title}
            findings={findings}
          />
        </div>
      )}
      {conversion.losses && <Losses losses={conversion.losses} />}
      {findings.length > 0 && (
        <section class="card padded" aria-label="To look at">
          <h2>To look at</h2>
          <FindingList findings={findings.map((finding) => ({ ...finding, place: null }))} />
        </section>
      )}
      <Notes notes={conversion.notes} />
    </>
  );
}
