// The records of the open dataset, beside the form for the chosen one.

import { useEffect, useState } from "preact/hooks";
import { checker } from "../engine/client.ts";
import type { Finding, Table } from "../engine/protocol.ts";
import { useCheck } from "../tasks.ts";
import { Icon } from "../widgets/Icon.tsx";
import { count, FindingList, Notes } from "../widgets/Messages.tsx";
import { type Opened, select, showDataset, type View } from "../workspace.ts";
import { NewRecord } from "./NewRecord.tsx";
import { RecordPane } from "./RecordPane.tsx";
import { RecordTable } from "./RecordTable.tsx";

/** The findings of the view, or `undefined` until they are known. */
function useFindings({ files, path }: View) {
  const { value, problems, isStale } = useCheck(
    async () => ({ path, all: await checker.ask(files, "findings", { path }) }),
    [files, path],
  );
  return {
    findings: value?.path === path ? value.all : isStale ? undefined : problems,
    isCurrent: !isStale,
  };
}

export function Editor({ workspace, view, dataset }: Opened) {
  const { tables, form } = view;
  const { findings, isCurrent } = useFindings(view);
  const [search, setSearch] = useState("");
  // A search of one table would hide the records of the next.
  useEffect(() => setSearch(""), [view.path, form?.kind]);
  const [adding, setAdding] = useState<"add" | "copy" | null>(null);
  const table = tables.find(({ kind }) => kind === form?.kind) ?? tables[0];
  // Until the next check, a record's position may be another record's.
  const own = (findings ?? []).filter(
    ({ record, label }) => record === form?.record && (isCurrent || label === form.root.label),
  );

  return (
    <div class="editor">
      <section class="records" aria-label="Records">
        <div class="source">
          {workspace.datasets.length > 1 ? (
            <select
              aria-label="File"
              value={dataset.path}
              onChange={(event) => showDataset(event.currentTarget.value)}
            >
              {workspace.datasets.map(({ path }) => (
                <option key={path} value={path}>
                  {path}
                </option>
              ))}
            </select>
          ) : (
            <h1>{dataset.path || "Your files"}</h1>
          )}
          <p class="faint">
            {dataset.formatTitle} · <abbr title={dataset.dialectTitle}>{dataset.dialect}</abbr>
          </p>
          <Notes notes={dataset.notes} />
        </div>
        {tables.length > 1 && <Kinds tables={tables} shown={table} />}
        <div class="row tools">
          <input
            type="search"
            aria-label="Search"
            placeholder={`Search the ${table?.title ?? "records"} (${table?.rows.length ?? 0})`}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          {table?.prompts && (
            <button type="button" onClick={() => setAdding("add")}>
              <Icon name="plus" /> New {table.kind.replaceAll("_", " ")}
            </button>
          )}
        </div>
        {table && (
          <RecordTable
            key={`${view.path} ${table.kind}`}
            table={table}
            search={search}
            selected={view.record}
            findings={findings ?? []}
            onSelect={select}
          />
        )}
        <AllFindings findings={findings} isCurrent={isCurrent} />
      </section>

      <RecordPane
        key={`${view.path} ${form?.kind}`}
        view={view}
        table={table}
        findings={own}
        onCopy={() => setAdding("copy")}
      />

      {adding && table && (
        <NewRecord
          table={table}
          original={adding === "copy" ? form?.root.label : undefined}
          onAdded={() => setSearch("")}
          onClose={() => setAdding(null)}
        />
      )}
    </div>
  );
}

/** More kinds than this are offered in a list, since their buttons would crowd out the table. */
const MAX_KIND_BUTTONS = 6;

function Kinds({ tables, shown }: { tables: Table[]; shown: Table | undefined }) {
  const show = (wanted: string) => {
    const first = tables.find(({ kind }) => kind === wanted)?.rows[0];
    if (first) select(first.record);
  };
  if (tables.length > MAX_KIND_BUTTONS) {
    return (
      <div class="kinds">
        <select
          aria-label="Kind of record"
          value={shown?.kind}
          onChange={(event) => show(event.currentTarget.value)}
        >
          {tables.map(({ kind, title, rows }) => (
            <option key={kind} value={kind}>
              {title} ({rows.length})
            </option>
          ))}
        </select>
      </div>
    );
  }
  return (
    <nav class="kinds" aria-label="Kinds of record">
      {tables.map(({ kind, title, rows }) => (
        <button
          type="button"
          key={kind}
          aria-current={kind === shown?.kind}
          onClick={() => show(kind)}
        >
          {title} <span class="faint">{rows.length}</span>
        </button>
      ))}
    </nav>
  );
}

function AllFindings({ findings, isCurrent }: { findings?: Finding[]; isCurrent: boolean }) {
  if (!findings?.length) {
    return (
      <p class="all-findings faint" role="status">
        {isCurrent && findings ? (
          <>
            <Icon name="check" /> No problems found
          </>
        ) : (
          "Checking…"
        )}
      </p>
    );
  }
  const severities = (["error", "warning", "note"] as const).map((severity) => ({
    severity,
    number: findings.filter((finding) => finding.severity === severity).length,
  }));
  return (
    <details class="all-findings">
      <summary>
        {severities
          .filter(({ number }) => number > 0)
          .map(({ severity, number }) => (
            <span key={severity}>
              <Icon name={severity} /> {count(number, severity)}
            </span>
          ))}
      </summary>
      <FindingList
        findings={findings}
        onChoose={(record, { address }) => select(record, address)}
      />
    </details>
  );
}
