// The input that lies over a cell while it is typed in.
//
// It is always there, and is opened without a render. So the key that opens it is typed into it,
// whatever the keyboard's layout or input method.

import type { Ref } from "preact";
import { useImperativeHandle, useLayoutEffect, useRef } from "preact/hooks";
import { drafts } from "../work/bench.ts";

type Move = [down: number, across: number];

/** Gets the new text unless there is none, and where the cursor goes unless it has left the table. */
type OnDone = (text: string | null, move: Move | null) => void;

export interface CellInputHandle {
  open(cell: HTMLElement, label: string, text: string, keepsText: boolean, onDone: OnDone): void;
}

const ARROWS: Record<string, Move> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function CellInput({ handle }: { handle: Ref<CellInputHandle> }) {
  const input = useRef<HTMLTextAreaElement>(null);
  const session = useRef<{ original: string | null; keepsText: boolean; onDone: OnDone }>(null);

  const close = (isEntered: boolean, move: Move | null) => {
    const [element, open] = [input.current, session.current];
    if (!element || !open) return;
    session.current = null;
    drafts.value--;
    open.onDone(isEntered && element.value !== open.original ? element.value : null, move);
    element.hidden = true;
  };
  useLayoutEffect(() => () => close(true, null), []);
  useImperativeHandle(handle, () => ({
    open(cell, label, text, keepsText, onDone) {
      const element = input.current as HTMLTextAreaElement;
      Object.assign(element, { hidden: false, ariaLabel: label, value: keepsText ? text : "" });
      const [own, frame] = [cell, element.parentElement as HTMLElement].map((each) =>
        each.getBoundingClientRect(),
      ) as [DOMRect, DOMRect];
      const [top, left] = [own.top - frame.top, Math.max(own.left - frame.left, 0)];
      element.style.cssText = `top: ${top}px; left: ${left}px; min-width: ${own.width}px; max-width: ${frame.width - left}px; max-height: ${frame.height - top}px`;
      // An input has other line ends than the file may have, so its own text is the one to compare with.
      session.current = { original: keepsText ? element.value : null, keepsText, onDone };
      drafts.value++;
      element.focus();
    },
  }));

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    const step = event.shiftKey ? -1 : 1;
    const arrow = session.current?.keepsText ? undefined : ARROWS[event.key];
    const element = event.currentTarget as HTMLTextAreaElement;
    if (event.key === "Escape") close(false, [0, 0]);
    else if (event.key === "Tab") close(true, [0, step]);
    else if (arrow) close(true, arrow);
    else if (event.key !== "Enter") return;
    else if (event.shiftKey || event.altKey)
      element.setRangeText("\n", element.selectionStart, element.selectionEnd, "end");
    else close(true, [1, 0]);
    event.preventDefault();
  };
  return (
    <textarea
      class="cell-input"
      ref={input}
      hidden
      rows={1}
      spellcheck={false}
      onKeyDown={onKeyDown}
      onBlur={() => close(true, null)}
    />
  );
}
