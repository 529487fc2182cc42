// One table of the open data, beside the form for the chosen record.

import { useRef, useState } from "preact/hooks";
import { checker } from "../engine/client.ts";
import type { Table } from "../engine/protocol.ts";
import { nameOf } from "../files/files.ts";
import { ChangeCells } from "../grid/ChangeCells.tsx";
import { type Batch, fillDown, type Selection } from "../grid/changes.ts";
import { Grid, type GridHandle } from "../grid/Grid.tsx";
import { goTo } from "../screen.ts";
import { showAlert, useResult } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { Notes } from "../widgets/Messages.tsx";
import { count, titleOfPath } from "../words.ts";
import { type Bench, datasetOf, edit, select, showRecord, showTable } from "../work/bench.ts";
import { checkpointOf, dataOf, stepOf } from "../work/work.ts";
import { AllFindings } from "./AllFindings.tsx";
import { type Newcomer, NewRecord } from "./NewRecord.tsx";
import { RecordPane } from "./RecordPane.tsx";
import { Elsewhere, search, useSearch } from "./search.tsx";
import { Tables } from "./Tables.tsx";

const apply = ({ label, edits, remarks }: Batch) => edit(label, edits, remarks);

export function Editor({ open, table }: { open: Bench; table: Table }) {
  const { work, view } = open;
  const [dataset, checkpoint] = [datasetOf(view), checkpointOf(work)];
  const { title = "", noun = "" } = dataset.tables.find(({ kind }) => kind === table.kind) ?? {};
  const { path, kind, prompts } = table;
  const check = useResult(
    null,
    async () => ({
      path,
      checkpoint,
      findings: await checker.ask(dataOf(work), { job: "findings", path }),
    }),
    [stepOf(work), path],
  );
  const isOfThisData = check.value?.path === path && check.value.checkpoint === checkpoint;
  const findings =
    (!check.isStale && check.problems) || (isOfThisData ? check.value?.findings : undefined);
  const found = useSearch(open, table);
  const grid = useRef<GridHandle>(null);
  const [showsFilters, setShowsFilters] = useState(false);
  const [newcomer, setNewcomer] = useState<Newcomer | null>(null);
  const [changing, setChanging] = useState<Selection>();

  const onSelection = (action: (selection: Selection) => Promise<void>) => (event: MouseEvent) => {
    const selection = grid.current?.selection();
    // The second half of a double click would meet the next record.
    if (selection && event.detail < 2) action(selection).catch(showAlert);
    grid.current?.focus();
  };
  const deleteRows = ({ rows, top, bottom }: Selection) => {
    const chosen = rows.slice(top, bottom + 1);
    const what = chosen.length === 1 ? chosen[0]?.label : count(chosen.length, "row");
    return edit(
      `Delete ${what}`,
      chosen.map(({ record }) => ({ action: "delete", record })),
    );
  };

  return (
    <div class="editor">
      <section class="records" aria-label="Records">
        <div class="source">
          {view.datasets.length > 1 ? (
            <>
              <h1 class="unseen">{titleOfPath(path)}</h1>
              <select
                aria-label="File"
                value={path}
                onChange={(event) => showTable({ path: event.currentTarget.value, kind: "" })}
              >
                {view.datasets.map((other) => (
                  <option key={other.path} value={other.path}>
                    {titleOfPath(other.path)}
                  </option>
                ))}
              </select>
            </>
          ) : (
            <h1>{path || work.name}</h1>
          )}
          {checkpoint.rules && (
            <button type="button" class="chip" onClick={() => goTo("rules")}>
              With {nameOf(checkpoint.rules.folder)}
            </button>
          )}
          <input
            type="search"
            aria-label="Search"
            placeholder={
              view.datasets.length > 1 || dataset.tables.length > 1 ? "Search all tables" : "Search"
            }
            value={search.value}
            onInput={(event) => {
              search.value = event.currentTarget.value;
            }}
          />
        </div>
        <Notes notes={dataset.notes} />
        <Tables dataset={dataset} shown={kind} />
        <Elsewhere view={view} found={found.elsewhere} />
        <div class="row tools">
          {prompts && (
            <button type="button" onClick={() => setNewcomer({ kind, noun, path, prompts })}>
              <Icon name="plus" /> New {noun}
            </button>
          )}
          <button
            type="button"
            aria-pressed={showsFilters}
            onClick={() => setShowsFilters(!showsFilters)}
          >
            Filter
          </button>
          <button
            type="button"
            title="Ctrl+D"
            onClick={onSelection((selection) => apply(fillDown(selection)))}
          >
            Fill down
          </button>
          <button type="button" onClick={() => setChanging(grid.current?.selection())}>
            Change cells
          </button>
          {prompts && (
            <button type="button" onClick={onSelection(deleteRows)}>
              Delete rows
            </button>
          )}
        </div>
        <Grid
          key={`${path} ${kind} ${work.steps.findIndex(({ change }) => change === checkpoint)}`}
          table={table}
          label={title}
          findings={findings}
          missed={found.missed}
          showsFilters={showsFilters}
          record={view.record}
          handle={grid}
          onSelect={select}
          onChange={(batch) => apply(batch).catch(showAlert)}
          onOpen={(record, address) => showTable({ path, kind }, record, address)}
        />
        <AllFindings
          findings={findings}
          isCurrent={!check.isStale}
          onChoose={(record, { address }) => showRecord(path, record, address).catch(showAlert)}
        />
      </section>

      <RecordPane
        open={open}
        table={table}
        noun={prompts ? noun : title}
        findings={findings ?? []}
        onNew={setNewcomer}
      />

      {newcomer && <NewRecord newcomer={newcomer} onClose={() => setNewcomer(null)} />}
      {changing && (
        <ChangeCells
          selection={changing}
          onChange={apply}
          onClose={() => {
            setChanging(undefined);
            grid.current?.focus();
          }}
        />
      )}
    </div>
  );
}
