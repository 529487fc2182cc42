// What the engine has to say.

import type { Finding } from "../engine/protocol.ts";
import { CANCELLED, CRASH } from "../engine/refusal.ts";
import { withoutStages } from "../files/files.ts";
import type { Result } from "../tasks.ts";
import { Icon } from "./Icon.tsx";

/** Nobody reads more, and thousands would make the page slow. */
const MAX_FINDINGS = 500;

/** One of the engine's sentences, in which backticks mark a name or a value. */
export function Sentence({ text }: { text: string }) {
  const parts = withoutStages(text).split(/`([^`]*)`/);
  // A file's name keeps its case.
  const startsWithName = /^\S*[./]\w/.test(withoutStages(text));
  if (!startsWithName) parts[0] = parts[0]?.replace(/^./, (letter) => letter.toUpperCase()) ?? "";
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Message({ finding, hasPlace }: { finding: Finding; hasPlace?: boolean }) {
  const { severity, message, help, label, place } = finding;
  return (
    <span class={`message ${severity}`}>
      <Icon name={severity} />
      <span>
        <span class="unseen">{severity}: </span>
        {hasPlace && label && <b>{label}: </b>}
        <Sentence text={message} />
        {help && (
          <span class="help">
            <Sentence text={help} />
          </span>
        )}
      </span>
      {hasPlace && place && <span class="place">{withoutStages(place)}</span>}
    </span>
  );
}

interface Props {
  findings: Finding[];
  onChoose?(record: number, finding: Finding): void;
}

export function FindingList({ findings, onChoose }: Props) {
  return (
    <ul class="findings">
      {findings.slice(0, MAX_FINDINGS).map((finding, index) => {
        const { record } = finding;
        const message = <Message finding={finding} hasPlace />;
        return (
          <li key={index}>
            {onChoose && record !== null ? (
              <button type="button" onClick={() => onChoose(record, finding)}>
                {message}
              </button>
            ) : (
              message
            )}
          </li>
        );
      })}
      {findings.length > MAX_FINDINGS && <li>and {findings.length - MAX_FINDINGS} more</li>}
    </ul>
  );
}

export function Problems({ problems }: { problems: Finding[] | undefined }) {
  if (!problems?.length) return null;
  return (
    <div class="card problems" role="alert">
      <FindingList findings={problems} />
    </div>
  );
}

/** Why there is no result. Work that was merely interrupted can be started again. */
export function Failure({ result }: { result: Result<unknown> }) {
  const { problems, isStale, retry } = result;
  if (isStale || !problems) return null;
  const wasInterrupted = problems.some(({ code }) => code === CANCELLED || code === CRASH);
  return (
    <>
      <Problems problems={problems} />
      {wasInterrupted && (
        <div class="row padded">
          <button type="button" onClick={retry}>
            Try again
          </button>
        </div>
      )}
    </>
  );
}

export function Notes({ notes }: { notes: string[] | undefined }) {
  if (!notes?.length) return null;
  return (
    <ul class="notes">
      {notes.map((note, index) => (
        <li key={index}>
          <Sentence text={note} />
        </li>
      ))}
    </ul>
  );
}
