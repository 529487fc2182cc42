// What changed between two files or folders.

import type { ReportKind, Winner } from "../engine/protocol.ts";
import { isEmpty, rootOf, stemOf } from "../files/files.ts";
import { read } from "../files/picking.ts";
import { download, downloadAll } from "../files/saving.ts";
import { attempt, useResult } from "../tasks.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Icon } from "../widgets/Icon.tsx";
import { Failure, Notes, Problems } from "../widgets/Messages.tsx";
import { Report } from "../widgets/Report.tsx";
import { Step } from "../widgets/Step.tsx";
import { count } from "../words.ts";
import { compare, giveVersion, newer, older, patch, patched, skipped } from "./versions.ts";

const DOWNLOADS: [title: string, ReportKind, name: string][] = [
  ["Summary", "summary", "summary.md"],
  ["Release notes", "markdown", "changes.md"],
  ["Web page", "html", "changes.html"],
  ["Patch", "json", "patch.json"],
];

export function Compare() {
  const [before, given, skip] = [older.value, patch.value, skipped.value];
  const result = useResult("Comparing", async () => {
    const applied = before && given && (await patched(before, given));
    const after = applied?.files ?? newer.peek();
    return (
      before && after && { applied, after, report: await compare(before, after, "html", skip) }
    );
  }, [before, newer.value, given, skip]);
  const { applied, after, report } = (!result.problems && result.value) || {};
  const save = (format: ReportKind, name: string) =>
    attempt(`Making ${name}`, async () => {
      // A patch that left something out would not make the newer version.
      if (before && after)
        download(name, (await compare(before, after, format, format === "json" ? [] : skip)).text);
    });
  const settle = (label: string, winner: Winner) => (
    <button
      type="button"
      onClick={() => {
        patch.value = given && { ...given, winner };
      }}
    >
      {label}
    </button>
  );
  const swap = () => {
    [older.value, newer.value] = [newer.value, older.value];
  };
  return (
    <div class="split">
      <aside class="stack">
        <h1>Compare two versions</h1>
        <Version
          step={1}
          title="Older version"
          side={older}
          prompt="Drop a file, a folder or a zip file here"
        />
        <div class="row">
          <button type="button" disabled={given !== null} onClick={swap}>
            <Icon name="swap" /> Swap them
          </button>
        </div>
        <Version
          step={2}
          title="Newer version"
          side={newer}
          prompt="Drop it here, or a patch to apply to the older one"
        />
        {report && report.kinds.length > 0 && (
          <Step number={3} title="Leave out">
            <Subjects title="Tables" subjects={report.kinds} />
            <Subjects title="Fields" subjects={report.fields} />
          </Step>
        )}
      </aside>
      <div class="result">
        {!(before && (newer.value || given)) && (
          <p class="empty">Choose two files or two folders, and you will see what changed here.</p>
        )}
        {given && result.problems?.some(({ flags }) => flags.includes("theirs")) && (
          <div class="bar">
            <h2>The patch was made for other values</h2>
            {settle("Keep those of the file", "ours")}
            {settle("Take those of the patch", "theirs")}
          </div>
        )}
        <Failure result={result} />
        {!result.isStale && report && (
          <>
            <div class="bar">
              <h2>Download</h2>
              {applied && before ? (
                <button
                  type="button"
                  class="primary"
                  disabled={applied.writes.length === 0}
                  onClick={() => downloadAll(stemOf(rootOf(before)), applied.writes)}
                >
                  <Icon name="download" /> The patched{" "}
                  {applied.writes.length > 1 ? "files" : "file"}
                </button>
              ) : (
                DOWNLOADS.map(([title, format, name]) => (
                  <button type="button" key={name} onClick={() => save(format, name)}>
                    <Icon name="download" /> {title}
                  </button>
                ))
              )}
            </div>
            <Problems problems={[...report.unreadable, ...(applied?.warnings ?? [])]} />
            {applied && !isEmpty(applied) && (
              <Notes
                notes={[
                  ...applied.notes,
                  ...applied.removals.map((path) => `Delete ${path}, which is no longer needed.`),
                ]}
              />
            )}
            <Report title="Changes" html={report.text} />
          </>
        )}
      </div>
    </div>
  );
}

function Subjects({
  title,
  subjects,
}: {
  title: string;
  subjects: [name: string, label: string][];
}) {
  const toggle = (name: string, isSkipped: boolean) => {
    skipped.value = [
      ...skipped.value.filter((other) => other !== name),
      ...(isSkipped ? [name] : []),
    ];
  };
  return (
    <details>
      <summary>{title}</summary>
      <div class="checklist">
        {subjects.map(([name, label]) => (
          <label key={name} class="choice">
            <input
              type="checkbox"
              checked={skipped.value.includes(name)}
              onChange={(event) => toggle(name, event.currentTarget.checked)}
            />{" "}
            {label}
          </label>
        ))}
      </div>
    </details>
  );
}

interface VersionProps {
  step: number;
  title: string;
  prompt: string;
  side: typeof older;
}

function Version({ step, title, prompt, side }: VersionProps) {
  const [chosen, patchName] = [side.value, side === newer && patch.value?.path];
  const name = chosen ? rootOf(chosen) : patchName;
  return (
    <Step number={step} title={title}>
      <DropZone
        label={title}
        takesFolders
        onChoose={(choice) =>
          attempt("Reading", async (progress) => giveVersion(side, await read(choice, progress)))
        }
      >
        {chosen || name ? (
          <>
            <b>{name}</b> {chosen && chosen.size !== 1 && count(chosen.size, "file")}
          </>
        ) : (
          prompt
        )}
      </DropZone>
    </Step>
  );
}
