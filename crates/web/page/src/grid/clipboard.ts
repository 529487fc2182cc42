// Cells as spreadsheets copy and paste them.

import { numberIn } from "./changes.ts";

export function toText(cells: string[][]): string {
  const quoted = (cell: string) =>
    /[\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return cells.map((row) => `${row.map(quoted).join("\t")}\r\n`).join("");
}

/** A spreadsheet prefers this form, in which `1/2` or `=1+1` can be marked as text. */
export function toHtml(cells: string[][]): string {
  const table = document.createElement("table");
  for (const texts of cells) {
    const row = table.insertRow();
    for (const text of texts) {
      const cell = row.insertCell();
      for (const [index, line] of text.split("\n").entries()) {
        if (index > 0)
          cell
            .appendChild(document.createElement("br"))
            .setAttribute("style", "mso-data-placement:same-cell");
        cell.append(line);
      }
      if (String(numberIn(text)) === text) continue;
      cell.setAttribute("style", 'mso-number-format:"\\@";white-space:pre-wrap');
      cell.setAttribute("sdnum", "1033;0;@");
    }
  }
  return table.outerHTML;
}

/** A cell is quoted only if it holds a tab or a line break. Any other quote is part of its text. */
export function fromText(text: string): string[][] {
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  const cell = /(?:"((?:[^"\t\n]|"")*[\t\n](?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g;
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of lines.matchAll(cell)) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? plain ?? "");
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}
