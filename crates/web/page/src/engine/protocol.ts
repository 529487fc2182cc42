// What the page may ask of the engine, and what it gets back. `crates/web/src/request.rs` is the
// other side.

import type { Address } from "./address.ts";
import type * as Generated from "./generated";
import type { PlacedFinding as Finding, Loss } from "./generated";

export type {
  About,
  Addition,
  Choices,
  Column,
  ColumnRecipe,
  Decision,
  Edit,
  Form,
  FormField as Field,
  FormInput as Input,
  Order,
  OtherFile,
  OwnList,
  Prompt,
  Recipe,
  RecordId,
  ReportKind,
  Row,
  SheetCells,
  Summary,
  Table,
  TableChoice,
  TableName,
  TableRecipe,
  Target,
  Winner,
} from "./generated";
export type { Address, Finding, Loss };

export type Entry = [address: Address, text: string];

/** The value that each job gives, unless that is nothing. */
interface Values {
  datasets: Generated.Summary[];
  passedOver: Generated.OtherFile[];
  table: Generated.Table;
  texts: [path: string, kind: string, [Generated.RecordId, string][]][];
  form: Generated.Form;
  uses: string[];
  explain: string | null;
  findings: Finding[];
  newFindings: Finding[];
  sources: string[];
  reversal: Generated.Edit;
  edit: [Generated.Applied, touched: Generated.Table];
  recipe: Generated.Recipe;
  readMap: Generated.Choices;
}

export type ValueOf<Job extends { job: string }> = Job["job"] extends keyof Values
  ? Values[Job["job"]]
  : null;

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Changes {
  writes: [path: string, bytes: Bytes][];
  removals: string[];
}

/** A job's result, and the changes that it would make to the files. */
export interface Outcome<Value> extends Changes {
  value: Value;
  notes: string[];
  /** Findings that did not stop the job. */
  warnings: Finding[];
  /** What a conversion lost. `null` if nothing was translated. */
  losses: Loss[] | null;
}

/** A call, after the changes that bring the worker's two sets of files up to date. */
export interface Message {
  files: Changes;
  earlier: Changes;
  call: string;
}

export type Reply = Outcome<unknown> | { problems: Finding[] } | { crash: string };
