// The form for one record. The engine says which fields it has and what each may hold.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Address, Field, Finding } from "../engine/protocol.ts";
import { showAlert } from "../tasks.ts";
import { Combobox } from "../widgets/Combobox.tsx";
import { Icon, IconButton } from "../widgets/Icon.tsx";
import { Message, Sentence } from "../widgets/Messages.tsx";
import { edit } from "../workspace.ts";
import { ValueInput } from "./ValueInput.tsx";

function idOf(address: Address): string {
  return `field${address.map(([name, nth]) => `/${encodeURIComponent(name)}:${nth}`).join("")}`;
}

function isWithin(inner: Address, outer: Address): boolean {
  return outer.every(([name, nth], depth) => inner[depth]?.[0] === name && inner[depth][1] === nth);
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
  const remove = () => edit({ action: "removeField", address }).catch(showAlert);
  const removal = field.isPresent && (
    <IconButton icon="close" label={`Remove ${label}`} onClick={remove} />
  );
  if (input === null) {
    return (
      <fieldset id={id} class="group" aria-label={label}>
        <div class="heading">
          <span>{label}</span>
          {removal}
        </div>
        <Contents field={field} findings={findings} />
      </fieldset>
    );
  }
  return (
    <div id={id} class="field">
      <label for={`${id}=`}>{label}</label>
      <div>
        <ValueInput id={`${id}=`} input={input} hint={field.hint} findings={own(field, findings)} />
        <Children field={field} findings={findings} />
      </div>
      {removal}
    </div>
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
      {field.additions && <Addition field={field} names={field.additions} />}
    </>
  );
}

/** A button that adds a field inside `field`, having asked which if there is a choice. */
function Addition({ field, names }: { field: Field; names: string[] }) {
  const [name, setName] = useState<string | null>(null);
  const box = useRef<HTMLDivElement>(null);
  const isAsking = name !== null;
  useEffect(() => {
    if (!isAsking) return;
    const input = box.current?.querySelector("input");
    input?.focus();
    input?.click();
  }, [isAsking]);
  const add = (chosen: string) =>
    edit({ action: "addField", parent: field.address, name: chosen.trim() }).catch(showAlert);
  const [item = ""] = names;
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
          placeholder="Choose or type a name"
          value={name}
          choices={names}
          onInput={setName}
          onAccept={(chosen) => chosen.trim() && add(chosen)}
          onBlur={() => setName(null)}
          onEscape={() => setName(null)}
        />
      )}
    </div>
  );
}
