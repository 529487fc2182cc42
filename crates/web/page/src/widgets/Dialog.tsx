import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Finding } from "../engine/protocol.ts";
import { problemsOf } from "../engine/refusal.ts";
import { Problems } from "./Messages.tsx";

interface Props {
  title: string;
  /** The words on the button that submits. */
  action: string;
  children: ComponentChildren;
  onSubmit(typed: FormData): Promise<void>;
  onClose(): void;
}

/** A form that stays open, with the reason, if what it asks for is refused. */
export function Dialog({ title, action, children, onSubmit, onClose }: Props) {
  const [dialog, titleId] = [useRef<HTMLDialogElement>(null), useId()];
  const [problems, setProblems] = useState<Finding[]>();
  const [isBusy, setBusy] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    setBusy(true);
    try {
      await onSubmit(new FormData(event.target as HTMLFormElement));
      dialog.current?.close();
    } catch (error) {
      setProblems(problemsOf(error));
      setBusy(false);
    }
  };
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <Problems problems={problems} />
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={isBusy}>
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
