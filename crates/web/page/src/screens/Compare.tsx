// What changed between two files or folders.

import { type Signal, signal } from "@preact/signals";
import { engine } from "../engine/client.ts";
import type { DiffFormat } from "../engine/protocol.ts";
import { type Files, inFolder, joined, pathIn, rootOf } from "../files/files.ts";
import { read } from "../files/picking.ts";
import { download } from "../files/saving.ts";
import { attempt, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Icon } from "../widgets/Icon.tsx";
import { count, Failure } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { Step } from "../widgets/Step.tsx";

const DOWNLOADS: [title: string, DiffFormat, name: string][] = [
  ["Summary", "summary", "summary.md"],
  ["Release notes", "markdown", "changes.md"],
  ["Web page", "html", "changes.html"],
  ["Patch", "json", "patch.json"],
];

const older = signal<Files | null>(null);
const newer = signal<Files | null>(null);

function compare(before: Files, after: Files, format: DiffFormat): Promise<string> {
  const [oldName, newName] = [rootOf(before), rootOf(after)];
  // The report calls the versions by their own names, if those tell them apart.
  const areDistinct = oldName !== newName && oldName !== "" && newName !== "";
  const [oldFolder, newFolder] = areDistinct ? ["", ""] : ["old", "new"];
  const files = joined(inFolder(oldFolder, before), inFolder(newFolder, after));
  const versions = { old: pathIn(oldFolder, oldName), new: pathIn(newFolder, newName) };
  return engine.ask(files, "diff", { ...versions, format });
}

export function Compare() {
  const [before, after] = [older.value, newer.value];
  const report = useResult(
    "Comparing",
    async () => before && after && compare(before, after, "html"),
    [before, after],
  );
  const save = (format: DiffFormat, name: string) =>
    attempt(`Making ${name}`, async () => {
      if (before && after) download(name, await compare(before, after, format));
    });
  return (
    <div class="split">
      <aside class="stack">
        <h1>Compare two versions</h1>
        <Version step={1} title="Older version" files={older} />
        <Version step={2} title="Newer version" files={newer} />
      </aside>
      <div class="result">
        {!(before && after) && (
          <p class="empty">Choose two files or two folders, and you will see what changed here.</p>
        )}
        <Failure result={report} />
        {!report.isStale && report.value && (
          <>
            <div class="bar">
              <h2>Download</h2>
              {DOWNLOADS.map(([title, format, name]) => (
                <button type="button" key={name} onClick={() => save(format, name)}>
                  <Icon name="download" /> {title}
                </button>
              ))}
            </div>
            <Report title="Changes" html={report.value} />
          </>
        )}
      </div>
    </div>
  );
}

interface VersionProps {
  step: number;
  title: string;
  files: Signal<Files | null>;
}

function Version({ step, title, files }: VersionProps) {
  const chosen = files.value;
  return (
    <Step number={step} title={title}>
      <DropZone
        label={title}
        takesFolders
        onChoose={(choice) =>
          attempt("Reading", async (progress) => {
            files.value = await read(choice, progress);
          })
        }
      >
        {chosen ? (
          <>
            <b>{rootOf(chosen)}</b> {chosen.size !== 1 && count(chosen.size, "file")}
          </>
        ) : (
          "Drop a file or a folder here"
        )}
      </DropZone>
    </Step>
  );
}
