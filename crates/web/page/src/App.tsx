// The frame around the screens, and what works on all of them.

import { useEffect, useRef } from "preact/hooks";
import { Editor } from "./editor/Editor.tsx";
import { dropped } from "./files/picking.ts";
import { openChoice } from "./opening.ts";
import { Compare } from "./screens/Compare.tsx";
import { Convert } from "./screens/Convert.tsx";
import { Import } from "./screens/Import.tsx";
import { Review } from "./screens/Review.tsx";
import { Spreadsheet } from "./screens/Spreadsheet.tsx";
import { Start } from "./screens/Start.tsx";
import { activity, alerts, cancel } from "./tasks.ts";
import { Icon, IconButton } from "./widgets/Icon.tsx";
import { FindingList } from "./widgets/Messages.tsx";
import {
  dataset,
  drafts,
  hasUnsavedEdits,
  history,
  redo,
  type Screen,
  screen,
  undo,
  view,
  workspace,
} from "./workspace.ts";

/** Each screen, and whether it works on the open data. */
const TABS: [Screen, title: string, needsData: boolean][] = [
  ["start", "Open", false],
  ["edit", "Edit", true],
  ["spreadsheet", "Spreadsheet", true],
  ["import", "Import", false],
  ["convert", "Convert", true],
  ["compare", "Compare", false],
];

export function App() {
  const main = useRef<HTMLElement>(null);
  useEffect(listenToWindow, []);
  useEffect(() => {
    main.current?.scrollTo(0, 0);
    // The button that led here may be gone, and the keyboard would start again from the top.
    if (document.activeElement === document.body) main.current?.focus();
  }, [screen.value, workspace.value?.opened]);
  return (
    <>
      <Header />
      <Alerts />
      <main ref={main} tabIndex={-1}>
        <CurrentScreen />
      </main>
      <Activity />
    </>
  );
}

function CurrentScreen() {
  if (screen.value === "compare") return <Compare />;
  if (screen.value === "import") return <Import />;
  if (screen.value === "start" || !workspace.value || !view.value || !dataset.value) {
    return <Start />;
  }
  const Shown = { edit: Editor, spreadsheet: Spreadsheet, convert: Convert, review: Review }[
    screen.value
  ];
  return <Shown workspace={workspace.value} view={view.value} dataset={dataset.value} />;
}

function Header() {
  const isOpen = workspace.value !== null;
  const go = (to: Screen) => () => {
    screen.value = to;
    alerts.value = [];
  };
  return (
    <header class="top">
      <span class="brand">
        <Icon name="die" />
        <span>loreport</span>
      </span>
      <nav aria-label="Screens">
        {TABS.filter(([, , needsData]) => isOpen || !needsData).map(([name, title]) => (
          <button type="button" key={name} aria-current={screen.value === name} onClick={go(name)}>
            {title}
          </button>
        ))}
      </nav>
      {isOpen && (
        <div class="row">
          <IconButton icon="undo" label="Undo" disabled={!history.value.past[0]} onClick={undo} />
          <IconButton icon="redo" label="Redo" disabled={!history.value.future[0]} onClick={redo} />
          <button
            type="button"
            class={hasUnsavedEdits.value ? "primary" : ""}
            onClick={go("review")}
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
  const dismiss = () => {
    alerts.value = [];
  };
  return (
    <div class="alerts" role="alert">
      <FindingList findings={alerts.value} />
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

function Activity() {
  if (activity.value === null) return null;
  const { label, done, total } = activity.value;
  return (
    <div class="activity" role="status">
      <span>{label}…</span>
      {total ? <progress key="counted" value={done} max={total} /> : <progress key="endless" />}
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || workspace.value === null) return;
  const key = event.key.toLowerCase();
  const active = document.activeElement as HTMLElement | null;
  // While there is typing to undo, the keys belong to the input.
  const isTyping =
    drafts.value > 0 || (active?.matches("input, textarea") && !active.closest(".fields"));
  if (key === "s") {
    active?.blur();
    screen.value = "review";
  } else if (isTyping || (key !== "z" && key !== "y")) {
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
    if (hasUnsavedEdits.value || drafts.value > 0) event.preventDefault();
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
