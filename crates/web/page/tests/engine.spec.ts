// The WebAssembly build gives the native build's bytes. This needs no browser.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import type * as Bindings from "#bindings";
import type { Call, Order } from "../src/engine/generated";
import { corpus, repository, Scratch, type Tree } from "./scratch.ts";

const folder = join(repository, "target/web/bindings");
const bindings: typeof Bindings = await import(pathToFileURL(join(folder, "engine.js")).href);
bindings.initSync({ module: readFileSync(join(folder, "engine_bg.wasm")) });

/** Does a job on the files in `scratch`, and returns its value and what it would write. */
function inWasm(scratch: Scratch, call: Call) {
  const engine = new bindings.Engine();
  for (const [path, bytes] of Object.entries(scratch.tree(".", ""))) {
    for (const isEarlier of [false, true])
      engine.put(isEarlier, path, Buffer.from(bytes, "latin1"));
  }
  const reply = JSON.parse(engine.call(JSON.stringify(call)));
  expect(reply.problems).toBeUndefined();
  const written: Tree = {};
  for (const path of reply.writes)
    written[path] = Buffer.from(engine.take(path) ?? []).toString("latin1");
  return { value: reply.value as { text: string }, written };
}

test("every operation gives the native bytes on Chummer's own mentors.xml", () => {
  const scratch = new Scratch();
  const expectSameFiles = ({ written }: { written: Tree }, command: string) => {
    const before = scratch.tree(".", "");
    scratch.run(...command.split(" "));
    const changed = Object.entries(scratch.tree(".", "")).filter(
      ([path, bytes]) => before[path] !== bytes,
    );
    expect(changed.length, command).toBeGreaterThan(0);
    expect(written, command).toEqual(Object.fromEntries(changed));
  };
  const convert = (order: Order) =>
    inWasm(scratch, { on: "files", request: { job: "convert", order } });
  const [base, ours, theirs] = ["base/mentors.xml", "ours/mentors.xml", "theirs/mentors.xml"];
  for (const path of [base, ours, theirs])
    scratch.copy(corpus("chummer/sr5/data/mentors.xml"), path);
  scratch.replace(ours, "<name>Cat</name>", "<name>Lynx</name>");
  scratch.replace(theirs, "<disadvantage>", "<disadvantage>Newly added words. ");

  for (const output of ["mentors.lore.json", "mentors.xlsx", "mentors.csv"]) {
    expectSameFiles(convert({ input: base, output }), `convert ${base} ${output}`);
  }
  scratch.editCell("mentors.xlsx", "Bear", "Grizzly");
  expectSameFiles(convert({ input: "mentors.xlsx", output: ours }), `convert mentors.xlsx ${ours}`);
  expectSameFiles(
    convert({ input: base, output: "effects.txt", to: "effects" }),
    `convert ${base} effects.txt --to effects`,
  );

  for (const format of ["text", "markdown", "html", "json"] as const) {
    const paths: [string, string] = [base, theirs];
    const report = inWasm(scratch, {
      on: "versions",
      request: { versions: { paths, names: paths }, format, skip: [] },
    }).value.text;
    expect(report).toBe(scratch.run("diff", base, theirs, "--format", format));
    if (format === "text") expect(report).toContain("{+Newly added words. +}");
    if (format === "json") scratch.write("patch.json", report);
  }
  expectSameFiles(
    inWasm(scratch, {
      on: "files",
      request: { job: "patch", file: ours, patch: "patch.json", winner: null },
    }),
    `patch ${ours} patch.json -o ${ours}`,
  );
  expectSameFiles(
    inWasm(scratch, {
      on: "rules",
      request: { job: "extend", base, edited: ours, folder: "rules" },
    }),
    `layer make ${base} ${ours} -o rules`,
  );
  scratch.remove();
});
