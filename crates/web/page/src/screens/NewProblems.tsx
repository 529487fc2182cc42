import { checker } from "../engine/client.ts";
import type { Address, Finding } from "../engine/protocol.ts";
import { type Files, pathIn } from "../files/files.ts";
import { useCheck } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { FindingList } from "../widgets/Messages.tsx";
import { screen, select, showDataset, type Workspace } from "../workspace.ts";
import { sideBySide } from "./changes.ts";

interface Props {
  workspace: Workspace;
  files: Files;
  changed: string[];
}

/** The errors and warnings that the pending changes bring, each leading to its field. */
export function NewProblems({ workspace: { datasets, onDisk }, files, changed }: Props) {
  const { value, problems, isStale } = useCheck(async () => {
    const both = sideBySide(onDisk, files);
    // A dataset of several files is known by one of them, or by their folder.
    const isOwnFile = (path: string) => datasets.some((dataset) => dataset.path === path);
    const touched = datasets.filter(
      ({ path, isGeneric }) => changed.includes(path) || (!isGeneric && !changed.every(isOwnFile)),
    );
    const found: [string, Finding[]][] = [];
    for (const { path } of touched) {
      const findings = await (onDisk.size === 0
        ? checker.ask(files, "findings", { path })
        : checker.ask(both, "newFindings", {
            path: pathIn("after", path),
            old: pathIn("before", path),
          }));
      if (findings.length > 0) found.push([path, findings]);
    }
    return found;
  }, [onDisk, files]);

  const goTo = async (path: string, record: number, address: Address) => {
    await showDataset(path, record);
    screen.value = "edit";
    await select(record, address);
  };
  if (isStale) return <p class="faint">Checking your changes…</p>;
  if (value?.length === 0) {
    return (
      <p class="faint">
        <Icon name="check" /> Your changes bring no new problems
      </p>
    );
  }
  return (
    <section class="card problems" aria-label="New problems">
      <h2>Look at these before you save</h2>
      {problems && <FindingList findings={problems} />}
      {value?.map(([path, findings]) => (
        <FindingList
          key={path}
          findings={findings.map((finding) => ({ ...finding, place: null }))}
          onChoose={(record, { address }) => goTo(path, record, address)}
        />
      ))}
    </section>
  );
}
