// The job that converting and importing share.

import { jobs } from "../engine/client.ts";
import type { Choices, Decision, Finding, Loss, Order, Table } from "../engine/protocol.ts";
import {
  type Files,
  isUnder,
  joined,
  NO_FILES,
  only,
  pathIn,
  STAGES,
  takenFrom,
  withChanges,
} from "../files/files.ts";

export interface Conversion {
  /** The files as the conversion leaves them. */
  files: Files;
  /** The map with every decision, made or open. As a file, it is there only if the user has made one. */
  map: Files;
  decisions: Decision[];
  /** There is no list of losses if nothing was translated. */
  losses: Loss[] | null;
  report: Files;
  notes: string[];
  /** What is wrong in the input. If one of them is an error, only the map may have been made. */
  warnings: Finding[];
}

/** The tables of some data, and what a check finds in them. */
export interface Tables {
  tables: (Table & { title: string })[];
  findings: Finding[];
}

/** The order with the user's choices as a map among the files. */
export async function withMap(files: Files, order: Order, choices: Choices) {
  if (choices.decisions.length + choices.tables.length === 0) return { files, order };
  const map = pathIn(STAGES.other, "your choices");
  const { writes } = await jobs.onFiles(files, { job: "writeMap", path: map, choices });
  return { files: joined(files, writes), order: { ...order, map } };
}

export async function convert(given: Files, plain: Order, choices: Choices): Promise<Conversion> {
  const [writeMap, report] = [
    pathIn(STAGES.other, "map.toml"),
    pathIn(STAGES.other, "losses.html"),
  ];
  const { files, order } = await withMap(given, plain, choices);
  const outcome = await jobs.onFiles(files, {
    job: "convert",
    order: { ...order, writeMap, report },
  });
  const written = (wanted: string) =>
    takenFrom(
      STAGES.other,
      only(outcome.writes, (path) => path === wanted),
    );
  const map = written(writeMap);
  const asked = map.size > 0 ? await jobs.onFiles(map, { job: "readMap", path: "map.toml" }) : null;
  const { losses, notes, warnings } = outcome;
  const afterwards = only(withChanges(given, outcome), (path) => !isUnder(STAGES.other, path));
  return {
    files: afterwards,
    map: order.map ? map : NO_FILES,
    decisions: asked?.value.decisions ?? [],
    losses,
    report: written(report),
    notes,
    warnings,
  };
}

/** The tables of new data. Given the `earlier` version of a dataset at `path`, only its rows that differ. */
export async function tablesOf(files: Files, earlier?: Files, path?: string): Promise<Tables> {
  const data = { files, earlier };
  const found: Tables = { tables: [], findings: [] };
  const datasets = (await jobs.ask(data, { job: "datasets" })).filter(
    (dataset) => path === undefined || dataset.path === path,
  );
  for (const { path, tables } of datasets) {
    for (const { kind, title } of tables) {
      const table = await jobs.ask(data, { job: "table", table: { path, kind } });
      const rows = table.rows.filter(
        ({ isNew, changed }) => !earlier || isNew || changed.length > 0,
      );
      if (rows.length > 0 && (table.prompts || tables.length === 1))
        found.tables.push({ ...table, rows, title });
    }
    found.findings.push(
      ...(await jobs.ask(data, { job: earlier ? "newFindings" : "findings", path })),
    );
  }
  return found;
}
