import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { problemsOf } from "../engine/client.ts";
import type { Entry, Finding, Table } from "../engine/protocol.ts";
import { Problems } from "../widgets/Messages.tsx";
import { edit } from "../workspace.ts";

interface Props {
  table: Table;
  /** The name of the record to copy, if this is a copy. */
  original: string | undefined;
  onAdded(): void;
  onClose(): void;
}

/** Asks for a new record's name before making it, since its id is derived from that. */
export function NewRecord({ table, original, onAdded, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [problems, setProblems] = useState<Finding[]>();
  const [isBusy, setBusy] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const isCopy = original !== undefined;
  // A copy takes what can be chosen from its original.
  const prompts = (table.prompts ?? []).filter(({ choices }) => !isCopy || choices.length === 0);

  const onSubmit = async (event: SubmitEvent) => {
    event.preventDefault();
    const typed = new FormData(event.target as HTMLFormElement);
    const entries = prompts.map(
      ({ label, address }): Entry => [address, `${typed.get(label)}`.trim()],
    );
    setBusy(true);
    try {
      await edit(
        isCopy ? { action: "copy", entries } : { action: "add", kind: table.kind, entries },
      );
      onAdded();
      onClose();
    } catch (error) {
      setProblems(problemsOf(error));
      setBusy(false);
    }
  };

  return (
    <dialog ref={dialog} aria-labelledby="new-record" onClose={onClose}>
      <form class="stack" onSubmit={onSubmit}>
        <h2 id="new-record">{isCopy ? `Copy ${original}` : `New ${table.kind}`}</h2>
        {prompts.map(({ label, choices }, index) => (
          <div key={label} class="labelled">
            <label for={`prompt-${index}`}>{label}</label>
            {choices.length > 0 ? (
              <select id={`prompt-${index}`} name={label}>
                {choices.map((choice) => (
                  <option key={choice}>{choice}</option>
                ))}
              </select>
            ) : (
              <input id={`prompt-${index}`} name={label} required autocomplete="off" />
            )}
          </div>
        ))}
        <Problems problems={problems} />
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={isBusy}>
            Add
          </button>
        </div>
      </form>
    </dialog>
  );
}
