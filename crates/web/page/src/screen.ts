import { signal } from "@preact/signals";
import { clearAlerts } from "./tasks.ts";

export type Screen =
  "start" | "edit" | "rules" | "spreadsheet" | "import" | "convert" | "compare" | "review";

export const screen = signal<Screen>("start");

export function goTo(next: Screen): void {
  if (next !== screen.peek()) clearAlerts();
  screen.value = next;
}

/** Goes to `next` once `action` has ended, unless the user has gone elsewhere meanwhile. */
export async function goToAfter(action: Promise<unknown>, next: Screen): Promise<void> {
  const from = screen.peek();
  await action;
  if (screen.peek() === from) screen.value = next;
}
