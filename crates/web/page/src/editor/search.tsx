// The search through the values of every open table.

import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Engine } from "../engine/client.ts";
import type { RecordId, Table, TableName } from "../engine/protocol.ts";
import { nameOf } from "../files/files.ts";
import { useResult } from "../tasks.ts";
import { folded, matcher } from "../words.ts";
import { type Bench, showTable, type View } from "../work/bench.ts";
import { checkpointOf, dataOf, type Step, stepOf, type Work } from "../work/work.ts";

/** It stays on leaving the screen or the table. */
export const search = signal("");

interface Found extends TableName {
  hits: RecordId[];
  missed: Set<RecordId>;
}

let last: { step: Step; texts: (TableName & { records: [RecordId, string][] })[] } | undefined;

async function find(engine: Engine, work: Work, words: string): Promise<Found[]> {
  if (last?.step !== stepOf(work)) {
    const tables = await engine.ask(dataOf(work), { job: "texts" });
    const texts = tables.map(([path, kind, own]) => ({
      path,
      kind,
      records: own.map(([id, text]): [RecordId, string] => [id, folded(text)]),
    }));
    last = { step: stepOf(work), texts };
  }
  const matches = matcher(words);
  return last.texts.map(({ records, ...table }) => {
    const { hits = [], missed = [] } = Object.groupBy(records, ([, text]) =>
      matches(text) ? "hits" : "missed",
    );
    return { ...table, hits: hits.map(([id]) => id), missed: new Set(missed.map(([id]) => id)) };
  });
}

/** What the search has not found in `table`, and the other tables in which it has found something. */
export function useSearch({ engine, work }: Bench, { path, kind }: Table) {
  const [words, checkpoint] = [search.value.trim(), checkpointOf(work)];
  // An edit does not search again, or a row could vanish while it is being changed.
  const { value } = useResult(
    words ? "Searching" : null,
    async () => ({ checkpoint, tables: words ? await find(engine, work, words) : [] }),
    [words, checkpoint, path, kind],
  );
  const tables = words && value?.checkpoint === checkpoint ? value.tables : undefined;
  return useMemo(() => {
    const own = tables?.find((table) => table.path === path && table.kind === kind);
    return {
      missed: own?.missed,
      elsewhere: tables?.filter((table) => table !== own && table.hits.length > 0) ?? [],
    };
  }, [tables, path, kind]);
}

export function Elsewhere({ view, found }: { view: View; found: Found[] }) {
  if (found.length === 0) return null;
  const titleOf = ({ path, kind }: Found) => {
    const title = view.datasets
      .find((dataset) => dataset.path === path)
      ?.tables.find((table) => table.kind === kind)?.title;
    return view.datasets.length > 1 ? `${title} in ${nameOf(path)}` : title;
  };
  const link = (table: Found) => (
    <button
      type="button"
      class="chip"
      key={`${table.path} ${table.kind}`}
      onClick={() => showTable({ path: table.path, kind: table.kind }, table.hits[0])}
    >
      {titleOf(table)} <span class="faint">{table.hits.length}</span>
    </button>
  );
  return (
    <nav class="chips" aria-label="Also found in">
      <span class="faint">Also found in</span>
      {found.map(link)}
    </nav>
  );
}
