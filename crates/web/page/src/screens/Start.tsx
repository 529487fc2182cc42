import { GAMES } from "../games.ts";
import { KeptWork } from "../keeping/Kept.tsx";
import { goTo, type Screen } from "../screen.ts";
import { DropZone } from "../widgets/DropZone.tsx";
import { Icon } from "../widgets/Icon.tsx";
import { bench } from "../work/bench.ts";
import { openChoice, openSample } from "../work/opening.ts";
import { Contents } from "./Contents.tsx";

const OTHER_JOBS: [Screen, title: string, text: string][] = [
  ["import", "Import your own spreadsheet", "Turn a list that you keep in Excel into game data."],
  ["compare", "Compare two versions", "See what changed between two files or two releases."],
];

export function Start() {
  const open = bench.value;
  const hasChoice = open !== null && (open.view.datasets.length > 1 || open.view.table === null);
  return (
    <div class="page start">
      {hasChoice ? (
        <Contents open={open} />
      ) : (
        <>
          <h1>Make your game’s data your own</h1>
          <p class="lead">
            Add a mentor, fix a price or move a list to another game. loreport checks your work, and
            keeps every comment and space in the file as it was.
          </p>
        </>
      )}
      {!hasChoice && <KeptWork />}
      <DropZone label="Open" takesFolders isMain={!hasChoice} onChoose={openChoice}>
        Drop a data file, a folder, a zip file or a Fantasy Grounds module here
      </DropZone>
      <p class="faint private">
        <Icon name="lock" /> Your files stay on this computer. This page never uses the internet.
      </p>

      {hasChoice && <KeptWork />}
      <h2 class="eyebrow">Or try a sample</h2>
      <div class="tiles samples">
        {GAMES.map(({ format, program, game, what }) => (
          <button type="button" key={format} onClick={() => openSample(format)}>
            <b>{program}</b>
            <span>{what}</span>
            <span class="faint">{game}</span>
          </button>
        ))}
      </div>

      <h2 class="eyebrow">Other jobs</h2>
      <div class="tiles">
        {OTHER_JOBS.map(([name, title, text]) => (
          <button type="button" key={name} onClick={() => goTo(name)}>
            <b>{title}</b>
            <span class="faint">{text}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
