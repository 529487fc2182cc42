import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Choice, dropped, pick } from "../files/picking.ts";
import { Icon } from "./Icon.tsx";

interface Props {
  label: string;
  children: ComponentChildren;
  takesFolders?: boolean;
  /** Whether this is the main thing to do on its screen. */
  isMain?: boolean;
  /** Whether something has been chosen here, so that it needs less room. */
  isFilled?: boolean;
  onChoose(choice: Choice): void;
}

/** A place to drop files, with buttons that pick them. */
export function DropZone({ label, children, takesFolders, isMain, isFilled, onChoose }: Props) {
  const [isOver, setOver] = useState(false);
  const choose = (what: "files" | "folder") => async () => {
    const choice = await pick(what);
    if (choice) onChoose(choice);
  };
  const onDrop = (event: DragEvent) => {
    setOver(false);
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dropped(event.dataTransfer).then(onChoose);
  };
  return (
    <section
      class={`drop ${isOver ? "over" : ""} ${isMain ? "main" : ""} ${isFilled ? "filled" : ""}`}
      aria-label={label}
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      <Icon name="upload" />
      <p>{children}</p>
      <div class="row">
        <button type="button" class={isMain ? "primary" : ""} onClick={choose("files")}>
          Choose a file
        </button>
        {takesFolders && (
          <button type="button" onClick={choose("folder")}>
            Choose a folder
          </button>
        )}
      </div>
    </section>
  );
}
