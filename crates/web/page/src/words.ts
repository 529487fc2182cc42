// The page's own wording.

import { withoutStages } from "./files/files.ts";

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.replace(/^./, (letter) => letter.toUpperCase());
}

/** What to call the file or folder at `path`. Several files that were chosen together have none. */
export function titleOfPath(path: string): string {
  return withoutStages(path) || "Your files";
}

/** Case and accents do not count in a search. */
export function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Whether a folded text has every word of `search`. */
export function matcher(search: string): (text: string) => boolean {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}
