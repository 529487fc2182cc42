// The form for one record. The engine says which fields it has and what each may hold.

import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type Address, isWithin } from "../engine/address.ts";
import type { Addition, Field, Finding, OwnList } from "../engine/protocol.ts";
import { showAlert } from "../tasks.ts";
import { Combobox } from "../widgets/Combobox.tsx";
import { Icon, IconButton } from "../widgets/Icon.tsx";
import { Message, Sentence } from "../widgets/Messages.tsx";
import { edit, showTable } from "../work/bench.ts";
import { SubjectContext } from "./context.ts";
import { ValueInput } from "./ValueInput.tsx";

function idOf(address: Address): string {
  return `field${address.map(([name, nth]) => `/${encodeURIComponent(name)}:${nth}`).join("")}`;
}

/** Moves the cursor to the field at `address`, or to the nearest one around it that is shown. */
export function focusField(address: Address): HTMLInputElement | HTMLTextAreaElement | undefined {
  const element = document.getElementById(idOf(address));
  if (element === null && address.length > 0) return focusField(address.slice(0, -1));
  const input = element?.querySelector<HTMLInputElement | HTMLTextAreaElement>("input, textarea");
  (input ?? element?.querySelector("button"))?.focus();
  return input ?? undefined;
}

export function Fields({ root, findings }: { root: Field; findings: Finding[] }) {
  return (
    <div class="fields" id={idOf([])}>
      <Contents field={root} findings={findings} />
    </div>
  );
}

interface Props {
  field: Field;
  /** The findings on this field and on those inside it. */
  findings: Finding[];
}

function FieldView({ field, findings }: Props) {
  const { label, address, input } = field;
  const id = idOf(address);
  const { record, label: owner } = useContext(SubjectContext);
  const remove = () =>
    edit(`Remove ${label} from ${owner}`, [{ action: "removeField", record, address }]).catch(
      showAlert,
    );
  // Tab leads from one input to the next, where a space must be typed and not press anything.
  const removal = field.isPresent && (
    <IconButton
      icon="close"
      label={`Remove ${label}`}
      title={`Remove ${label} (Alt+Delete)`}
      tabIndex={-1}
      onClick={remove}
    />
  );
  const onKeyDown = (event: KeyboardEvent) => {
    if (!event.altKey || event.key !== "Delete" || !field.isPresent) return;
    event.preventDefault();
    event.stopPropagation();
    remove();
  };
  if (field.list) return <List id={id} label={label} list={field.list} />;
  if (input === null) {
    return (
      <fieldset id={id} class="group" aria-label={label} onKeyDown={onKeyDown}>
        <div class="heading">
          <span>{label}</span>
          {removal}
        </div>
        <Contents field={field} findings={findings} />
      </fieldset>
    );
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the input inside
    <div id={id} class="field" onKeyDown={onKeyDown}>
      <label for={`${id}=`}>{label}</label>
      <div>
        <ValueInput
          id={`${id}=`}
          label={label}
          input={input}
          hint={field.hint}
          findings={own(field, findings)}
        />
        <Children field={field} findings={findings} />
      </div>
      {removal}
    </div>
  );
}

/** The records that belong to this one. */
function List({ id, label, list }: { id: string; label: string; list: OwnList }) {
  const { path, onNew } = useContext(SubjectContext);
  const { kind, noun, entries, prompts, placement } = list;
  return (
    <fieldset id={id} class="group" aria-label={label}>
      <div class="heading">{label}</div>
      <div class="row">
        {entries.map(([record, name]) => (
          <button
            type="button"
            class="chip"
            key={record}
            onClick={() => showTable({ path, kind }, record)}
          >
            {name}
          </button>
        ))}
      </div>
      {placement ? (
        <div class="addition">
          <button
            type="button"
            class="quiet"
            onClick={() => onNew({ kind, noun, path, prompts, placement })}
          >
            <Icon name="plus" /> Add {noun}
          </button>
        </div>
      ) : (
        <p class="faint">Save this record and open it again, and it can get entries.</p>
      )}
    </fieldset>
  );
}

/** The findings that belong to no field inside this one. */
function own(field: Field, findings: Finding[]): Finding[] {
  return findings.filter(
    ({ address }) => !field.children.some((child) => isWithin(address, child.address)),
  );
}

function Contents({ field, findings }: Props) {
  return (
    <>
      {field.hint && (
        <p class="hint">
          <Sentence text={field.hint} />
        </p>
      )}
      {own(field, findings).map((finding, index) => (
        <Message key={index} finding={finding} />
      ))}
      <Children field={field} findings={findings} />
    </>
  );
}

function Children({ field, findings }: Props) {
  return (
    <>
      {field.children.map((child) => (
        <FieldView
          key={idOf(child.address)}
          field={child}
          findings={findings.filter(({ address }) => isWithin(address, child.address))}
        />
      ))}
      {field.additions && <Adder field={field} additions={field.additions} />}
    </>
  );
}

/** A button that adds a field inside `field`, having asked which if there is a choice. */
function Adder({ field, additions }: { field: Field; additions: Addition[] }) {
  const { record, label: owner } = useContext(SubjectContext);
  const [name, setName] = useState<string | null>(null);
  const box = useRef<HTMLDivElement>(null);
  const isAsking = name !== null;
  useEffect(() => {
    if (!isAsking) return;
    const input = box.current?.querySelector("input");
    input?.focus();
    input?.click();
  }, [isAsking]);
  const add = (chosen: string) => {
    const known = additions.find(
      ({ label }) => label.toLowerCase() === chosen.trim().toLowerCase(),
    );
    const change = {
      action: "addField" as const,
      record,
      parent: field.address,
      name: known?.name ?? chosen.trim(),
    };
    edit(`Add ${chosen.trim() || "an item"} to ${owner}`, [change]).catch(showAlert);
  };
  const item = additions[0]?.label ?? "";
  let label = field.address.length === 0 ? "Add a field" : `Add to ${field.label}`;
  if (field.isList && item !== "") label = `Add ${item}`;

  return (
    <div class="addition" ref={box}>
      {name === null ? (
        <button
          type="button"
          class="quiet"
          onClick={() => (field.isList ? add(item) : setName(""))}
        >
          <Icon name="plus" /> {label}
        </button>
      ) : (
        <Combobox
          label={label}
          placeholder="Search by name or by what it does"
          value={name}
          choices={[...new Set(additions.map(({ label }) => label))]}
          meanings={
            new Map(additions.flatMap(({ label, meaning }) => (meaning ? [[label, meaning]] : [])))
          }
          onInput={setName}
          onAccept={(chosen) => chosen.trim() && add(chosen)}
          onBlur={() => setName(null)}
          onEscape={() => setName(null)}
        />
      )}
    </div>
  );
}
