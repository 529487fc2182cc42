// What was recognised in a folder, to choose from.

import { useState } from "preact/hooks";
import { folderOf, nameOf } from "../files/files.ts";
import { baseOf } from "../rules/sets.ts";
import { goTo, goToAfter } from "../screen.ts";
import { count, titleOfPath } from "../words.ts";
import { type Bench, showTable } from "../work/bench.ts";

/** With fewer, a search box would only be in the way. */
const SEARCHABLE = 12;

export function Contents({ open }: { open: Bench }) {
  const { datasets } = open.view;
  const [search, setSearch] = useState("");
  const shown = datasets.filter(({ path, contents }) =>
    `${path} ${contents}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const groups = [...Map.groupBy(shown, ({ path }) => folderOf(path))];
  // In a game's whole folder, its main tables stand together and the add-ons are scattered.
  groups.sort(([, a], [, b]) => b.length - a.length);
  const choose = (path: string) => goToAfter(showTable({ path, kind: "" }), "edit");
  return (
    <section class="contents" aria-label="Contents">
      <h1>Which would you like to edit?</h1>
      <p class="lead">
        loreport found {count(datasets.length, "data file")} in <b>{open.work.name}</b>. You can
        edit several, and save them together.
        {baseOf(open) !== undefined && (
          <>
            {" "}
            To leave Chummer’s own files as they are,{" "}
            <button type="button" class="link" onClick={() => goTo("rules")}>
              work with house rules
            </button>
            .
          </>
        )}
      </p>
      {datasets.length > SEARCHABLE && (
        <input
          type="search"
          aria-label="Find a file"
          placeholder="Find a file"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {groups.map(([folder, inside]) => (
        <div key={folder}>
          <h2 class="folder">
            {folder}{" "}
            <span class="faint">
              {[...new Set(inside.map(({ formatTitle }) => formatTitle))].join("; ")}
            </span>
          </h2>
          <div class="tiles files">
            {inside.map(({ path, contents }) => (
              <button type="button" key={path} onClick={() => choose(path)}>
                <b>{titleOfPath(nameOf(path))}</b>
                <span class="faint">{contents}</span>
              </button>
            ))}
          </div>
        </div>
      ))}
      <h2 class="eyebrow">Or open something else</h2>
    </section>
  );
}
