// What the page may ask of the engine, and what it gets back. `crates/web/src/request.rs` is the
// other side.

/** The way from a record to a field: each name, and how many siblings of that name precede it. */
export type Address = [name: string, nth: number][];

export interface Finding {
  code: string;
  severity: "note" | "warning" | "error";
  message: string;
  help: string | null;
  /** The file with the line or the cell. */
  place: string | null;
  /** The name of the record concerned. */
  label: string | null;
  /** The record's position in the dataset. */
  record: number | null;
  address: Address;
}

/** A format and dialect that data can be converted to. */
export interface Target {
  /** As in `chummer:sr5`. */
  name: string;
  formatTitle: string;
  title: string;
  /** The usual name of the file or folder. */
  output: string;
}

export interface Summary {
  path: string;
  format: string;
  dialect: string;
  formatTitle: string;
  dialectTitle: string;
  /** Whether the file is of no game that loreport knows, and was read as plain records. */
  isGeneric: boolean;
  records: number;
  /** As in `5 mentors`. */
  contents: string;
  notes: string[];
  takesHouseRules: boolean;
}

/** A workbook that loreport exported, one of a whole folder, or somebody's own sheet. */
export type SheetDescription =
  | { is: "workbook"; target: string }
  | { is: "folderWorkbook" }
  | { is: "sheet"; target: string | null };

export interface Row {
  record: number;
  /** The first is the record's name. */
  cells: string[];
  /** Every value in the record, for searching. */
  text: string;
}

/** Something to ask before a record is added. */
export interface Prompt {
  label: string;
  address: Address;
  choices: string[];
}

/** The records of one kind. */
export interface Table {
  kind: string;
  title: string;
  columns: string[];
  rows: Row[];
  /** `null` if records of this kind cannot be added or deleted. */
  prompts: Prompt[] | null;
}

export interface Field {
  label: string;
  address: Address;
  /** Whether the record has this field. A usual one is shown even if it does not. */
  isPresent: boolean;
  /** The field in plain words. */
  hint: string | null;
  input: Input | null;
  children: Field[];
  /** The names of what is usually added inside, or `null` if nothing can be. */
  additions: string[] | null;
  /** Whether `additions` is one kind of item, so that there is nothing to choose. */
  isList: boolean;
}

export interface Input {
  address: Address;
  text: string;
  choices: string[];
  /** Whether the text may hold several of the choices, with commas between them. */
  takesSeveral: boolean;
  example: string | null;
}

export interface Form {
  record: number;
  kind: string;
  root: Field;
}

export type Entry = [address: Address, text: string];

export type Edit =
  | { action: "set"; address: Address; text: string }
  | { action: "addField"; parent: Address; name: string }
  | { action: "removeField"; address: Address }
  | { action: "add"; kind: string; entries: Entry[] }
  | { action: "copy"; entries: Entry[] }
  | { action: "delete" };

export interface Loss {
  record: string;
  path: string;
  /** The heading to count it under. */
  field: string;
  outcome: "dropped" | "approximated" | "filled" | "missing" | "unknown" | "dangling";
  reason: string;
  value: string;
}

/** One line of a map. An empty value is a decision still to be made. */
export interface Decision {
  table: string;
  key: string;
  value: string | string[];
  /** What the built-in map makes of the key while the value is empty. */
  usual?: string;
}

export interface ColumnMatch {
  heading: string;
  samples: string[];
  /** The field that the column is read as. */
  field: string | null;
  /** A field that it may be, on too little evidence to act on. */
  suggestion: string | null;
}

/** How the columns of somebody's own sheet match the fields of a kind of record. */
export interface SheetMatch {
  sheet: string;
  kind: string;
  columns: ColumnMatch[];
  fields: string[];
  /** Whether a column that is matched to no field is kept under its own heading. */
  keepsOthers: boolean;
  /** The table's cells, such as `A5:F20`. */
  range: string;
}

export interface ConvertOptions {
  to?: string;
  map?: string;
  report?: string;
  writeMap?: string;
  update?: boolean;
  force?: boolean;
  allowErrors?: boolean;
}

export type DiffFormat = "text" | "json" | "markdown" | "summary" | "html";

type Job<Arguments, Value> = { arguments: Arguments; value: Value };

export interface Jobs {
  about: Job<object, { targets: Target[]; extensions: string[] }>;
  /** The paths that may be datasets. */
  list: Job<object, string[]>;
  describe: Job<{ path: string }, ({ is: "data" } & Summary) | SheetDescription>;
  tables: Job<{ path: string }, Table[]>;
  form: Job<{ path: string; record: number }, Form>;
  /** The places that name a record. */
  uses: Job<{ path: string; record: number }, string[]>;
  findings: Job<{ path: string }, Finding[]>;
  /** The errors and warnings that the version at `old` lacks. */
  newFindings: Job<{ path: string; old: string }, Finding[]>;
  /** The field in plain words, were it set to `text`. */
  explain: Job<{ path: string; record: number; address: Address; text: string }, string | null>;
  /** The record to show afterwards, the field that was added, and how many more records went. */
  edit: Job<
    { path: string; record: number | null; edit: Edit },
    { record: number | null; field: Address | null; alsoDeleted: number }
  >;
  convert: Job<{ input: string; output: string } & ConvertOptions, null>;
  /** The findings in their stored JSON form. */
  check: Job<{ path: string }, string>;
  matchColumns: Job<{ input: string; output: string } & ConvertOptions, SheetMatch[]>;
  readMap: Job<{ path: string }, Decision[]>;
  writeMap: Job<{ path: string; decisions: Decision[] }, null>;
  diff: Job<{ old: string; new: string; format: DiffFormat }, string>;
  patch: Job<{ file: string; patch: string; output: string }, null>;
  merge: Job<{ base: string; ours: string; theirs: string; output: string }, null>;
  makeLayer: Job<{ base: string; edited: string; folder: string }, null>;
}

export type Bytes = Uint8Array<ArrayBuffer>;

/** A job's result, and the changes that it would make to the files. */
export interface Outcome<Value> {
  value: Value;
  notes: string[];
  /** Findings that did not stop the job. */
  warnings: Finding[];
  /** What a conversion lost. `null` if nothing was translated. */
  losses: Loss[] | null;
  writes: [path: string, bytes: Bytes][];
  removals: string[];
}

/** A job, after the changes that bring the worker's copy of the files up to date. */
export interface Call {
  writes: [path: string, bytes: Bytes][];
  removals: string[];
  request: string;
}

export type Reply = Outcome<unknown> | { problems: Finding[] } | { crash: string };
