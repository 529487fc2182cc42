// What the page may ask of the engine, and what it gets back. `crates/web/src/request.rs` is the
// other side.

import type {
  About,
  Decision,
  Description,
  FormEdit as Edit,
  PlacedFinding as Finding,
  Focus,
  Form,
  Loss,
  SheetMatch,
  Step,
  Table,
} from "./generated";

export type {
  ColumnMatch,
  FormField as Field,
  FormInput as Input,
  Row,
  Summary,
  Target,
} from "./generated";
export type { Decision, Edit, Finding, Form, Loss, SheetMatch, Table };

/** The way from a record to a field. */
export type Address = Step[];

/** A workbook that loreport exported, one of a whole folder, or somebody's own sheet. */
export type SheetDescription = Exclude<Description, { is: "data" }>;

export type Entry = [address: Address, text: string];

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
  about: Job<object, About>;
  /** The paths that may be datasets. */
  list: Job<object, string[]>;
  describe: Job<{ path: string }, Description>;
  tables: Job<{ path: string }, Table[]>;
  form: Job<{ path: string; record: number }, Form>;
  /** The places that name a record. */
  uses: Job<{ path: string; record: number }, string[]>;
  findings: Job<{ path: string }, Finding[]>;
  /** The errors and warnings that the version at `old` lacks. */
  newFindings: Job<{ path: string; old: string }, Finding[]>;
  /** The field in plain words, were it set to `text`. */
  explain: Job<{ path: string; record: number; address: Address; text: string }, string | null>;
  edit: Job<{ path: string; record: number | null; edit: Edit }, Focus>;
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
