import { useId, useState } from "preact/hooks";
import { folded, matcher } from "../words.ts";
import { Icon } from "./Icon.tsx";

/** More would only slow the list down, and typing narrows it. */
const MAX_SHOWN = 200;

interface Props {
  id?: string;
  label?: string;
  describedBy?: string;
  placeholder?: string;
  value: string;
  choices: string[];
  /** A line about a choice, by which it is found too. */
  meanings?: Map<string, string>;
  /** Whether the text is a list with commas, to which a choice is added. */
  takesSeveral?: boolean;
  isInvalid?: boolean;
  onInput(text: string): void;
  /** The user has picked a choice or pressed Enter. */
  onAccept(text: string): void;
  onBlur?(): void;
  onEscape?(): void;
}

/** A text input with a drop-down list that suggests without forbidding. */
export function Combobox(props: Props) {
  const { value, choices, onInput, onAccept } = props;
  const listId = useId();
  // The text that narrows the list, or `null` while the list is closed.
  const [filter, setFilter] = useState<string | null>(null);
  const [active, setActive] = useState(-1);
  const matches = matcher(filter ?? "");
  const fits = (choice: string) =>
    matches(folded(`${choice} ${props.meanings?.get(choice) ?? ""}`));
  const shown = filter === null ? [] : choices.filter(fits).slice(0, MAX_SHOWN);

  const show = (text: string | null) => {
    setFilter(text);
    setActive(text === "" && !props.takesSeveral ? choices.indexOf(value) : -1);
  };
  const accept = (text: string) => {
    show(null);
    onAccept(text);
  };
  const choose = (choice: string) => {
    if (!props.takesSeveral) return accept(choice);
    const items = value.split(",").map((item) => item.trim());
    // The choice completes the item that is being typed, if there is one.
    accept([...(filter ? items.slice(0, -1) : items), choice].filter(Boolean).join(", "));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && shown.length > 0) setActive(Math.min(Math.max(active + step, 0), shown.length - 1));
    else if (step && choices.length > 0) show("");
    else if (event.key === "Enter" && shown[active] !== undefined) choose(shown[active]);
    else if (event.key === "Enter") accept((event.target as HTMLInputElement).value);
    else if (event.key === "Escape" && shown.length > 0) show(null);
    else if (event.key === "Escape" && props.onEscape) props.onEscape();
    else return;
    event.preventDefault();
  };
  const listAttributes = choices.length > 0 && {
    role: "combobox" as const,
    "aria-expanded": shown.length > 0,
    "aria-controls": listId,
    "aria-activedescendant": shown[active] === undefined ? undefined : `${listId}-${active}`,
  };

  return (
    <div class={choices.length > 0 ? "combobox has-list" : "combobox"}>
      <input
        type="text"
        id={props.id}
        aria-label={props.label}
        aria-describedby={props.describedBy}
        aria-invalid={props.isInvalid}
        placeholder={props.placeholder}
        autocomplete="off"
        spellcheck={false}
        value={value}
        {...listAttributes}
        onKeyDown={onKeyDown}
        onClick={() => show(filter === null ? "" : null)}
        onInput={({ currentTarget }) => {
          const text = currentTarget.value;
          show(props.takesSeveral ? text.slice(text.lastIndexOf(",") + 1).trim() : text);
          onInput(text);
        }}
        onBlur={() => {
          show(null);
          props.onBlur?.();
        }}
      />
      {choices.length > 0 && <Icon name="down" />}
      {shown.length > 0 && (
        // Pressing the mouse here must not take the cursor out of the input.
        <div
          id={listId}
          role="listbox"
          aria-label="Suggestions"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {shown.map((choice, index) => (
            <div
              key={choice}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              ref={index === active ? reveal : undefined}
              onMouseUp={() => choose(choice)}
            >
              {choice}
              {props.meanings?.has(choice) && (
                <span class="faint">{props.meanings.get(choice)}</span>
              )}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: "nearest" });
}
