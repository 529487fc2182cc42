// The job that converting and importing share.

import { engine } from "../engine/client.ts";
import type { ConvertOptions, Decision, Finding, Loss, Table } from "../engine/protocol.ts";
import { type Files, pathIn, takenFrom, unusedName, withChanges } from "../files/files.ts";

export interface Order extends ConvertOptions {
  files: Files;
  input: string;
  output: string;
  decisions: Decision[];
}

export interface Conversion {
  /** The files as the conversion leaves them. */
  files: Files;
  /** The map with every decision, made or open, as a file and as its lines. */
  map: Files;
  decisions: Decision[];
  /** There is no list of losses if nothing was translated. */
  losses: Loss[] | null;
  report: Files;
  notes: string[];
  /** What is wrong in the input. If one of them is an error, only the map may have been made. */
  warnings: Finding[];
}

/** A conversion to a new file or folder. */
export interface NewData {
  name: string;
  /** The result, with its residue if it has one. */
  files: Files;
  table: Table | undefined;
  findings: Finding[];
}

const ASIDE = "your choices";

/** The order with its decisions as a map among the files. */
export async function withMap({ files, decisions, ...options }: Order) {
  if (decisions.length === 0) return { files, options };
  const map = pathIn(unusedName(files, ASIDE), "chosen.toml");
  const written = await engine.run(files, "writeMap", { path: map, decisions });
  return { files: withChanges(files, written), options: { ...options, map } };
}

export async function convert(order: Order): Promise<Conversion> {
  const aside = unusedName(order.files, ASIDE);
  const [writeMap, report] = [pathIn(aside, "map.toml"), pathIn(aside, "losses.html")];
  const { files, options } = await withMap(order);
  const outcome = await engine.run(files, "convert", { ...options, writeMap, report });
  const only = (wanted: string) =>
    takenFrom(
      aside,
      outcome.writes.filter(([path]) => path === wanted),
    );
  const map = only(writeMap);
  const writes = outcome.writes.filter(([path]) => path !== writeMap && path !== report);
  const afterwards = withChanges(files, outcome);
  return {
    files: withChanges(order.files, { writes, removals: outcome.removals }),
    map,
    decisions: map.size > 0 ? await engine.ask(afterwards, "readMap", { path: writeMap }) : [],
    losses: outcome.losses,
    report: only(report),
    notes: outcome.notes,
    warnings: outcome.warnings,
  };
}

/** Where a new file or folder called `name` can be made without meeting any of `files`. */
export function newPath(files: Files, name: string): string {
  return pathIn(unusedName(files, "converted"), name);
}

/** What `conversion` made at a {@link newPath}, or `null` if it made nothing. */
export async function newData(conversion: Conversion, output: string): Promise<NewData | null> {
  const [folder = "", ...rest] = output.split("/");
  const [name, files] = [rest.join("/"), takenFrom(folder, conversion.files)];
  if (files.size === 0) return null;
  const [table] = await engine.ask(files, "tables", { path: name });
  return { name, files, table, findings: await engine.ask(files, "findings", { path: name }) };
}
