// What the user sees of the browser's storage.

import { attempt } from "../tasks.ts";
import { Icon, IconButton } from "../widgets/Icon.tsx";
import { resume } from "../work/opening.ts";
import { forget, forgetAll, headings, keep, keeping } from "./keeper.ts";

export function KeepingStatus() {
  const state = keeping.value;
  if (state.is === "idle" && headings.value.length === 0) return null;
  if (state.is === "forgotten") {
    return (
      <p class="keeping">
        Nothing is kept in this browser
        <button type="button" class="link" onClick={keep}>
          Keep my work again
        </button>
      </p>
    );
  }
  return (
    <p class="keeping" aria-busy={state.is === "writing"}>
      {state.is === "failing" ? (
        <span role="alert">
          <Icon name="warning" /> This browser cannot keep your work: {state.reason}. Save before
          you leave.
        </span>
      ) : (
        <span>
          <Icon name="check" /> Your work is kept in this browser
        </span>
      )}
      <button type="button" class="link" onClick={() => attempt("Forgetting", forgetAll)}>
        Forget it all
      </button>
    </p>
  );
}

/** The work that can be taken up again. */
export function KeptWork() {
  if (headings.value.length === 0) return null;
  return (
    <section class="kept" aria-label="Kept work">
      <h2 class="eyebrow">Go on where you left off</h2>
      <ul>
        {headings.value.map(({ id, name, time, isUnsaved }) => (
          <li key={id} class="card row">
            <span>
              <b>{name}</b>{" "}
              <span class="faint">
                {isUnsaved ? "Not saved yet" : "No unsaved changes"} ·{" "}
                {new Date(time).toLocaleString(undefined, {
                  dateStyle: "medium",
                  timeStyle: "short",
                })}
              </span>
            </span>
            <button type="button" class={isUnsaved ? "primary" : ""} onClick={() => resume(id)}>
              Continue
            </button>
            <IconButton
              icon="close"
              label={`Forget ${name}`}
              onClick={() =>
                (!isUnsaved || confirm(`Your changes to ${name} are not saved. Discard them?`)) &&
                attempt("Forgetting", () => forget(id))
              }
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
