import { Icon } from "../widgets/Icon.tsx";
import type { Order } from "./arrangement.ts";

type Direction = Order["direction"] | null;

interface Props {
  label: string;
  direction: Direction;
  /** The filter's text, unless filters are not shown. */
  filter: string | null;
  onSort(direction: Direction): void;
  onFilter(text: string): void;
}

/** The grid would take these for a selection of cells. */
const keepToItself = (event: Event) => event.stopPropagation();

export function Heading({ label, direction, filter, onSort, onFilter }: Props) {
  const next = direction === null ? "ascending" : direction === "ascending" ? "descending" : null;
  return (
    <>
      <span title={label}>{label}</span>
      <button
        type="button"
        aria-label={`Sort by ${label}`}
        tabIndex={filter === null ? -1 : 0}
        onMouseDown={keepToItself}
        onClick={() => onSort(next)}
      >
        <Icon name={direction ?? "unsorted"} />
      </button>
      {filter !== null && (
        <input
          aria-label={`Filter ${label}`}
          title="A part of the text, or a comparison such as >= 100"
          placeholder="Filter"
          value={filter}
          onInput={(event) => onFilter(event.currentTarget.value)}
          onMouseDown={keepToItself}
          onKeyDown={keepToItself}
        />
      )}
    </>
  );
}
