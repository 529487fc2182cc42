// The frame around the screens, and what works on all of them.

import { useEffect, useRef } from "preact/hooks";
import { Compare } from "./comparing/Compare.tsx";
import { Convert } from "./conversion/Convert.tsx";
import { Editor } from "./editor/Editor.tsx";
import { checker, jobs } from "./engine/client.ts";
import { dropped } from "./files/picking.ts";
import { Import } from "./importing/Import.tsx";
import { KeepingStatus } from "./keeping/Kept.tsx";
import { keeping } from "./keeping/keeper.ts";
import { HouseRules } from "./rules/HouseRules.tsx";
import { baseOf } from "./rules/sets.ts";
import { goTo, type Screen, screen } from "./screen.ts";
import { Review } from "./screens/Review.tsx";
import { Start } from "./screens/Start.tsx";
import { Spreadsheet } from "./spreadsheet/Spreadsheet.tsx";
import { activities, alerts, cancelTasks, clearAlerts } from "./tasks.ts";
import { Icon, IconButton } from "./widgets/Icon.tsx";
import { FindingList, Notes, Sentence } from "./widgets/Messages.tsx";
import { type Bench, bench, drafts, hasUnsavedEdits, notice, redo, undo } from "./work/bench.ts";
import { openChoice } from "./work/opening.ts";

/** Each screen, and whether it has something to work on. */
const TABS: [Screen, title: string, isOffered: (open: Bench | null) => boolean][] = [
  ["start", "Open", () => true],
  ["edit", "Edit", (open) => open !== null],
  ["rules", "House rules", (open) => open !== null && baseOf(open) !== undefined],
  ["spreadsheet", "Spreadsheet", (open) => open !== null],
  ["import", "Import", () => true],
  ["convert", "Convert", (open) => open !== null],
  ["compare", "Compare", () => true],
];

/** Only these show what an undo does. */
const UNDOING_SCREENS: Screen[] = ["edit", "rules", "review"];

export function App() {
  const main = useRef<HTMLElement>(null);
  useEffect(listenToWindow, []);
  useEffect(() => {
    main.current?.scrollTo(0, 0);
    // The button that led here may be gone, and the keyboard would start again from the top.
    if (document.activeElement === document.body) main.current?.focus();
  }, [screen.value, bench.value?.engine]);
  return (
    <>
      <Header />
      <Alerts />
      <main ref={main} tabIndex={-1}>
        <CurrentScreen key={bench.value?.engine} />
      </main>
      <footer>
        <Notice />
        <KeepingStatus />
      </footer>
      <Activity />
    </>
  );
}

function CurrentScreen() {
  const open = bench.value;
  if (screen.value === "compare") return <Compare />;
  if (screen.value === "import") return <Import />;
  if (screen.value === "start" || open === null) return <Start />;
  if (screen.value === "edit")
    return open.view.table ? <Editor open={open} table={open.view.table} /> : <Start />;
  const Shown = { rules: HouseRules, spreadsheet: Spreadsheet, convert: Convert, review: Review }[
    screen.value
  ];
  return <Shown open={open} />;
}

function Header() {
  const open = bench.value;
  const { steps = [], position = 0 } = open?.work ?? {};
  const [last, next] = [position > 0 ? steps[position] : undefined, steps[position + 1]];
  return (
    <header class="top">
      <span class="brand">
        <Icon name="die" />
        <span>loreport</span>
      </span>
      <nav aria-label="Screens">
        {TABS.filter(([, , isOffered]) => isOffered(open)).map(([name, title]) => (
          <button
            type="button"
            key={name}
            aria-current={screen.value === name}
            onClick={() => goTo(name)}
          >
            {title}
          </button>
        ))}
      </nav>
      {open && (
        <div class="row">
          {UNDOING_SCREENS.includes(screen.value) && (
            <>
              <IconButton
                icon="undo"
                label="Undo"
                title={last && `Undo: ${last.label}`}
                disabled={!last}
                onClick={undo}
              />
              <IconButton
                icon="redo"
                label="Redo"
                title={next && `Redo: ${next.label}`}
                disabled={!next}
                onClick={redo}
              />
            </>
          )}
          <button
            type="button"
            class={hasUnsavedEdits.value ? "primary" : ""}
            onClick={() => goTo("review")}
          >
            Review and save
          </button>
        </div>
      )}
    </header>
  );
}

function Alerts() {
  if (alerts.value.length === 0) return null;
  return (
    <div class="alerts" role="alert">
      <FindingList findings={alerts.value} />
      <IconButton icon="close" label="Dismiss" onClick={clearAlerts} />
    </div>
  );
}

function Notice() {
  const told = notice.value;
  return (
    <div class="notice" role="status">
      {told && (
        <>
          <b>
            <Sentence text={told.text} />
          </b>
          {told.offersUndo && UNDOING_SCREENS.includes(screen.value) && (
            <button type="button" class="link" onClick={undo}>
              Undo this
            </button>
          )}
          {told.details.length > 0 && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
            <div class="details" tabIndex={0}>
              <Notes notes={told.details} />
            </div>
          )}
        </>
      )}
    </div>
  );
}

function cancel(): void {
  cancelTasks();
  for (const engine of [jobs, checker, bench.peek()?.engine]) engine?.stop();
}

function Activity() {
  const [first] = activities.value;
  if (first === undefined) return null;
  const { label, done, total } = first;
  return (
    <div class="activity" role="status">
      <span>{label}…</span>
      {total ? (
        <progress key="counted" aria-label={label} value={done} max={total} />
      ) : (
        <progress key="endless" aria-label={label} />
      )}
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || bench.value === null) return;
  const key = event.key.toLowerCase();
  const active = document.activeElement as HTMLElement | null;
  // While there is typing to undo, the keys belong to the input.
  const isTyping =
    active?.matches("input, textarea") && (drafts.value > 0 || !active.closest(".fields"));
  if (key === "s") {
    active?.blur();
    goTo("review");
  } else if (
    isTyping ||
    active?.closest("dialog") ||
    (key !== "z" && key !== "y") ||
    !UNDOING_SCREENS.includes(screen.value)
  ) {
    return;
  } else if (key === "y" || event.shiftKey) {
    redo();
  } else {
    undo();
  }
  event.preventDefault();
}

function listenToWindow(): void {
  addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => {
    if ((hasUnsavedEdits.value && keeping.value.is !== "kept") || drafts.value > 0)
      event.preventDefault();
  });
  // A file that misses every drop zone would otherwise take the page's place.
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dropped(event.dataTransfer).then(openChoice);
  });
}
