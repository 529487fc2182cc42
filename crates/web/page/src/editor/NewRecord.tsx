import type { Entry, Prompt, RecordId } from "../engine/protocol.ts";
import { Dialog } from "../widgets/Dialog.tsx";
import { bench, edit, settle } from "../work/bench.ts";

/** A record that is about to be made: a copy of another, or a new one. */
export type Newcomer = { prompts: Prompt[] } & (
  | { original: RecordId; label: string }
  | { kind: string; noun: string; path: string; placement?: Entry }
);

/** Asks for a new record's name before making it, since its id is derived from that. */
export function NewRecord({ newcomer, onClose }: { newcomer: Newcomer; onClose(): void }) {
  const isCopy = "original" in newcomer;
  // A copy takes what can be chosen from its original.
  const prompts = newcomer.prompts.filter(({ choices }) => !isCopy || choices.length === 0);
  const submit = async (typed: FormData) => {
    const entries = prompts.map(
      ({ label, address }): Entry => [address, `${typed.get(label)}`.trim()],
    );
    if (isCopy)
      return edit(`Copy ${newcomer.label}`, [
        { action: "copy", record: newcomer.original, entries },
      ]);
    const { kind, noun, path, placement } = newcomer;
    // The record that was shown when the dialog opened may have been on its way out.
    await settle();
    const beside = placement ? null : (bench.peek()?.view.record ?? null);
    const label = `Add ${entries[0]?.[1] ?? noun}`;
    return edit(label, [
      { action: "add", kind, path, beside, entries: placement ? [...entries, placement] : entries },
    ]);
  };
  return (
    <Dialog
      title={isCopy ? `Copy ${newcomer.label}` : `New ${newcomer.noun}`}
      action="Add"
      onSubmit={submit}
      onClose={onClose}
    >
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
    </Dialog>
  );
}
