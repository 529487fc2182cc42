// The WebAssembly build gives the native build's bytes. This needs no browser.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import type * as Bindings from "#bindings";
import type { Jobs } from "../src/engine/protocol.ts";
import { corpus, repository, Scratch, type Tree } from "./scratch.ts";

const folder = join(repository, "target/web/bindings");
const bindings: typeof Bindings = await import(pathToFileURL(join(folder, "engine.js")).href);
bindings.initSync({ module: readFileSync(join(folder, "engine_bg.wasm")) });

/** Does a job on the files in `scratch`, and returns its value and what it would write. */
function inWasm<Name extends keyof Jobs>(
  scratch: Scratch,
  job: Name,
  options: Jobs[Name]["arguments"],
) {
  const engine = new bindings.Engine();
  for (const [path, bytes] of Object.entries(scratch.tree(".", ""))) {
    engine.write(path, Buffer.from(bytes, "latin1"));
  }
  const reply = JSON.parse(engine.call(JSON.stringify({ job, ...options })));
  expect(reply.problems).toBeUndefined();
  const written: Tree = {};
  for (const path of reply.writes)
    written[path] = Buffer.from(engine.take(path) ?? []).toString("latin1");
  return { value: reply.value as Jobs[Name]["value"], written };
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
  const [base, ours, theirs] = ["base/mentors.xml", "ours/mentors.xml", "theirs/mentors.xml"];
  for (const path of [base, ours, theirs])
    scratch.copy(corpus("chummer/sr5/data/mentors.xml"), path);
  scratch.replace(ours, "<name>Cat</name>", "<name>Lynx</name>");
  scratch.replace(theirs, "<disadvantage>", "<disadvantage>Newly added words. ");

  for (const output of ["mentors.lore.json", "mentors.xlsx", "mentors.csv"]) {
    expectSameFiles(
      inWasm(scratch, "convert", { input: base, output }),
      `convert ${base} ${output}`,
    );
  }
  scratch.editCell("mentors.xlsx", "Bear", "Grizzly");
  expectSameFiles(
    inWasm(scratch, "convert", { input: "mentors.xlsx", output: ours }),
    `convert mentors.xlsx ${ours}`,
  );
  expectSameFiles(
    inWasm(scratch, "convert", { input: base, output: "effects.txt", to: "effects" }),
    `convert ${base} effects.txt --to effects`,
  );

  for (const format of ["text", "markdown", "html", "json"] as const) {
    const report = inWasm(scratch, "diff", { old: base, new: theirs, format }).value;
    expect(report).toBe(scratch.run("diff", base, theirs, "--format", format));
    if (format === "text") expect(report).toContain("{+Newly added words. +}");
    if (format === "json") scratch.write("patch.json", report);
  }
  expectSameFiles(
    inWasm(scratch, "patch", { file: ours, patch: "patch.json", output: "patched.xml" }),
    `patch ${ours} patch.json -o patched.xml`,
  );
  expectSameFiles(
    inWasm(scratch, "merge", { base, ours, theirs, output: "merged.xml" }),
    `merge ${base} ${ours} ${theirs} -o merged.xml`,
  );
  expectSameFiles(
    inWasm(scratch, "makeLayer", { base, edited: ours, folder: "rules" }),
    `layer make ${base} ${ours} -o rules`,
  );

  scratch.replace(theirs, "<id>", "<id>wrong");
  const findings = inWasm(scratch, "check", { path: theirs }).value;
  expect(findings).toContain('"severity": "error"');
  expect(findings).toBe(scratch.run("check", theirs, "--format", "json"));
  scratch.remove();
});
