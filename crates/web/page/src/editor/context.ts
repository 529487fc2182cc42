import { createContext } from "preact";
import type { RecordId } from "../engine/protocol.ts";
import type { Newcomer } from "./NewRecord.tsx";

/** The record that a form is of. Each of its inputs edits this one, whatever is chosen meanwhile. */
export interface Subject {
  path: string;
  record: RecordId;
  label: string;
  onNew(newcomer: Newcomer): void;
}

export const SubjectContext = createContext<Subject>({
  path: "",
  record: 0,
  label: "",
  onNew() {},
});
