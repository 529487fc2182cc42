import { useState } from "preact/hooks";
import { Dialog } from "../widgets/Dialog.tsx";
import { count } from "../words.ts";
import { type Batch, calculate, cellsOf, numberIn, type Selection, setAll } from "./changes.ts";

const WAYS = { value: "Set to a value", amount: "Add an amount", percentage: "Add a percentage" };

interface Props {
  selection: Selection;
  onChange(batch: Batch): Promise<void>;
  onClose(): void;
}

/** Changes all the selected cells at once. */
export function ChangeCells({ selection, onChange, onClose }: Props) {
  const cells = cellsOf(selection).flat();
  const [way, setWay] = useState<keyof typeof WAYS>("value");
  const areWhole = cells.every((cell) => Number.isInteger(numberIn(cell) ?? 0));
  const submit = (typed: FormData) => {
    const text = `${typed.get("text")}`;
    if (way === "value") return onChange(setAll(selection, text));
    const formula = (value: number) =>
      way === "amount" ? value + Number(text) : (value * (100 + Number(text))) / 100;
    return onChange(calculate(selection, formula, typed.has("rounds")));
  };
  return (
    <Dialog
      title={`Change ${count(cells.length, "cell")}`}
      action="Change"
      onSubmit={submit}
      onClose={onClose}
    >
      <label class="labelled">
        How
        <select value={way} onChange={(event) => setWay(event.currentTarget.value as typeof way)}>
          {Object.entries(WAYS).map(([name, title]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {way === "value" ? (
        <label class="labelled">
          Value
          <input key="value" name="text" autocomplete="off" />
        </label>
      ) : (
        <label class="labelled">
          {way === "amount" ? "Amount" : "Percentage"}, with a minus sign to lower them
          <input key="number" name="text" type="number" step="any" required />
        </label>
      )}
      {way === "percentage" && (
        <label class="choice">
          <input type="checkbox" name="rounds" defaultChecked={areWhole} /> Round to whole numbers
        </label>
      )}
    </Dialog>
  );
}
