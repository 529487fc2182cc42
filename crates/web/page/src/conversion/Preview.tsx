// What a conversion gives, and what it cost.

import { RecordTable } from "../editor/RecordTable.tsx";
import { stemOf } from "../files/files.ts";
import { download, downloadAll } from "../files/saving.ts";
import { openUnsaved } from "../opening.ts";
import { Icon } from "../widgets/Icon.tsx";
import { FindingList, Notes } from "../widgets/Messages.tsx";
import type { Conversion, NewData } from "./convert.ts";
import { Losses } from "./Losses.tsx";

function isResidue([path]: [string, unknown]): boolean {
  return path.endsWith(".residue.json");
}

interface Props {
  conversion: Conversion;
  data: NewData;
  isStale: boolean;
}

export function Preview({ conversion, data, isStale }: Props) {
  const { name, files, table, findings } = data;
  const result = [...files].filter((file) => !isResidue(file));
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
      <Notes notes={conversion.notes} />
      {table && <RecordTable table={table} findings={findings} />}
      {findings.length > 0 && (
        <section class="card padded" aria-label="To look at">
          <h2>To look at</h2>
          <FindingList findings={findings} />
        </section>
      )}
      <Companions conversion={conversion} data={data} isStale={isStale} />
    </>
  );
}

/** The losses, and the files that are worth keeping beside the result. */
export function Companions({
  conversion,
  data,
  isStale,
}: Omit<Props, "data"> & { data?: NewData }) {
  const { map, losses, report } = conversion;
  const companions = [
    { title: "Map", files: [...map], use: "Holds your choices, for doing this again later." },
    {
      title: "Residue",
      files: [...(data?.files ?? [])].filter(isResidue),
      use: "Holds what did not fit. Open it together with the result to convert back exactly.",
    },
    {
      title: "Loss report",
      files: losses?.length ? [...report] : [],
      use: "Lists every item above.",
    },
  ].flatMap(({ files, ...rest }) => files.map(([path, bytes]) => ({ ...rest, path, bytes })));
  return (
    <>
      {losses && <Losses losses={losses} />}
      {companions.length > 0 && (
        <section class="card padded stack">
          <h2>Worth keeping</h2>
          {companions.map(({ title, use, path, bytes }) => (
            <div class="row" key={path}>
              <button type="button" disabled={isStale} onClick={() => download(path, bytes)}>
                <Icon name="download" /> {title}
              </button>
              <span class="faint">{use}</span>
            </div>
          ))}
        </section>
      )}
    </>
  );
}
