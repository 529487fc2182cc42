import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Finding, Input } from "../engine/protocol.ts";
import { problemsOf } from "../engine/refusal.ts";
import { showAlert } from "../tasks.ts";
import { Combobox } from "../widgets/Combobox.tsx";
import { Message, Sentence } from "../widgets/Messages.tsx";
import { bench, drafts, edit } from "../work/bench.ts";
import { dataOf } from "../work/work.ts";
import { SubjectContext } from "./context.ts";

/** How long typing must pause before the text is explained. */
const EXPLAIN_DELAY_MS = 120;

/** About what fits on a line, for browsers that cannot size an input to its content. */
const LINE_LENGTH = 55;

interface Props {
  id: string;
  label: string;
  input: Input;
  hint: string | null;
  findings: Finding[];
}

/** One value. What is typed is a draft until the user leaves the input or presses Enter. */
export function ValueInput({ id, label, input, hint, findings }: Props) {
  const { record, label: owner } = useContext(SubjectContext);
  const { address } = input;
  const [draft, setDraft] = useState<string | null>(null);
  const [draftHint, setDraftHint] = useState(hint);
  const [refusal, setRefusal] = useState<Finding[]>([]);
  // The draft that has not been sent yet. It is no state, since leaving may follow a key at once.
  const unsent = useRef<string | null>(null);
  // A refusal that is never seen beside its input, because the user has moved on, becomes an alert.
  const lastError = useRef<unknown>(null);
  useLayoutEffect(
    () => () => {
      if (lastError.current) showAlert(lastError.current);
    },
    [],
  );

  const hasDraft = draft !== null;
  useLayoutEffect(() => {
    if (!hasDraft) return;
    drafts.value++;
    return () => {
      drafts.value--;
    };
  }, [hasDraft]);

  useEffect(() => {
    const open = bench.peek();
    if (draft === null || open === null) return;
    const question = { job: "explain" as const, record, address, text: draft };
    const explain = () =>
      open.engine.ask(dataOf((bench.peek() ?? open).work), question).catch(() => null);
    const timer = setTimeout(() => explain().then(setDraftHint), EXPLAIN_DELAY_MS);
    return () => clearTimeout(timer);
  }, [draft, address]);

  const type = (text: string | null) => {
    if (draft === null) setDraftHint(hint);
    unsent.current = text;
    lastError.current = null;
    setDraft(text);
    setRefusal([]);
  };
  const send = async () => {
    const text = unsent.current;
    if (text === null) return;
    unsent.current = null;
    lastError.current = null;
    try {
      await edit(`Change ${label} of ${owner}`, [{ action: "set", record, address, text }]);
      setDraft((latest) => (latest === text ? null : latest));
    } catch (error) {
      // The text stays, and leaving the input tries it again.
      unsent.current ??= text;
      setRefusal(problemsOf(error));
      lastError.current = error;
      if (!document.getElementById(id)) showAlert(error);
    }
  };

  const value = draft ?? input.text;
  const placeholder = input.example === null ? undefined : `For example: ${input.example}`;
  const hasLines = input.text.includes("\n");
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "Escape") type(null);
    // Enter starts a new line only in a text that has lines, or with Shift.
    if (event.key === "Enter" && !event.shiftKey && !value.includes("\n")) {
      event.preventDefault();
      send();
    }
  };
  const shownHint = hasDraft ? draftHint : hint;
  const messages = hasDraft ? refusal : findings;
  const isInvalid = messages.some(({ severity }) => severity === "error");
  return (
    <>
      {hasLines || input.choices.length === 0 ? (
        <textarea
          id={id}
          aria-describedby={`${id}notes`}
          aria-invalid={isInvalid}
          value={value}
          onInput={(event) => type(event.currentTarget.value)}
          rows={Math.min(value.split("\n").length + Math.floor(value.length / LINE_LENGTH), 12)}
          spellcheck={false}
          placeholder={placeholder}
          onKeyDown={onKeyDown}
          onBlur={send}
        />
      ) : (
        <Combobox
          id={id}
          describedBy={`${id}notes`}
          isInvalid={isInvalid}
          value={value}
          placeholder={placeholder}
          choices={input.choices}
          takesSeveral={input.takesSeveral}
          onInput={type}
          onAccept={(text) => {
            if (text !== value) type(text);
            send();
          }}
          onEscape={() => type(null)}
          onBlur={send}
        />
      )}
      <div id={`${id}notes`} aria-live="polite">
        {shownHint && (
          <p class="hint">
            <Sentence text={shownHint} />
          </p>
        )}
        {messages.map((finding, index) => (
          <Message key={index} finding={finding} />
        ))}
      </div>
    </>
  );
}
