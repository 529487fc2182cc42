import { checker } from "../engine/client.ts";
import type { Address, Finding } from "../engine/protocol.ts";
import { goToAfter } from "../screen.ts";
import { showAlert, useResult } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { FindingList } from "../widgets/Messages.tsx";
import { type Bench, showRecord } from "../work/bench.ts";
import { dataOf, stepOf, type Work } from "../work/work.ts";

async function findNew(work: Work): Promise<[string, Finding[]][]> {
  const [data, isAllNew] = [dataOf(work), work.onDisk.size === 0];
  const found: [string, Finding[]][] = [];
  for (const { path, isChanged } of await checker.ask(data, { job: "datasets" })) {
    if (isChanged || isAllNew)
      found.push([
        path,
        await checker.ask(data, { job: isAllNew ? "findings" : "newFindings", path }),
      ]);
  }
  return found.filter(([, findings]) => findings.length > 0);
}

/** The errors and warnings that the pending changes bring, each leading to its field. */
export function NewProblems({ open: { work } }: { open: Bench }) {
  const { value, problems, isStale } = useResult(null, () => findNew(work), [
    stepOf(work),
    work.onDisk,
  ]);
  const show = (path: string, record: number, address: Address) =>
    goToAfter(showRecord(path, record, address), "edit");
  if (isStale) return <p class="faint">Checking your changes…</p>;
  if (!problems && value?.length === 0) {
    return (
      <p class="faint">
        <Icon name="check" /> Your changes bring no new problems
      </p>
    );
  }
  return (
    <section class="card problems" aria-label="New problems">
      <h2>Look at these before you save</h2>
      {problems ? (
        <FindingList findings={problems} />
      ) : (
        value?.map(([path, findings]) => (
          <FindingList
            key={path}
            findings={findings.map((finding) => ({ ...finding, place: null }))}
            onChoose={(record, { address }) => show(path, record, address).catch(showAlert)}
          />
        ))
      )}
    </section>
  );
}
