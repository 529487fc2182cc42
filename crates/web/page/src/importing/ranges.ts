// Ranges of cells, as in `A5:F20`.

export interface Area {
  /** Rows count from 1, and columns from 0. */
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export function lettersOf(column: number): string {
  return (
    (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : "") +
    String.fromCharCode(65 + (column % 26))
  );
}

function columnOf(letters: string): number {
  return [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

/** What a range leaves open reaches to the edge of the sheet. */
export function areaOf(range: string | null): Area {
  const [, left, top, right, bottom] =
    /^([A-Z]*)(\d*):([A-Z]*)(\d*)$/.exec(range?.toUpperCase() ?? "") ?? [];
  return {
    top: Number(top || 1),
    bottom: Number(bottom || Number.POSITIVE_INFINITY),
    left: left ? columnOf(left) : 0,
    right: right ? columnOf(right) : Number.POSITIVE_INFINITY,
  };
}

export function holds({ top, bottom, left, right }: Area, row: number, column: number): boolean {
  return row >= top && row <= bottom && column >= left && column <= right;
}
