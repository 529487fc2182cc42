const PATHS = {
  die: "M12 2l9 5v10l-9 5-9-5V7zM12 7l5 9H7zM12 2v5M3 7l9 0 9 0M3 17l4-1M21 17l-4-1M3 7l4 9 5 6 5-6 4-9",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 000 10h3",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  down: "M7 10l5 5 5-5",
  ascending: "M12 19V5M7 10l5-5 5 5",
  descending: "M12 5v14M7 14l5 5 5-5",
  unsorted: "M8 9l4-4 4 4M8 15l4 4 4-4",
  swap: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  upload: "M12 15V4M7 9l5-5 5 5M4 15v5h16v-5",
  download: "M12 4v11M7 10l5 5 5-5M4 15v5h16v-5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3",
  check: "M5 12l5 5 9-10",
  error: "M12 3a9 9 0 100 18 9 9 0 000-18zM9 9l6 6M15 9l-6 6",
  warning: "M12 4L2.5 20h19zM12 10v5M12 17.5v.01",
  note: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5M12 8v.01",
};

type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface Props {
  icon: IconName;
  label: string;
  /** What the pointer shows, if that is more than the label. */
  title?: string;
  tabIndex?: number;
  disabled?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, ...rest }: Props) {
  return (
    <button type="button" class="quiet square" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
