import type { Target } from "../engine/protocol.ts";
import { GAMES } from "../games.ts";
import { about } from "../opening.ts";

/** A new file or folder to make. */
export interface Output {
  target: Target;
  name: string;
}

interface Props {
  output: Output | null;
  /** What choosing no format means, if it means anything. */
  alternative?: string;
  nameFor?(target: Target): string;
  onChange(output: Output | null): void;
}

function titleOf({ name, title }: Target): string {
  const [format, dialect] = name.split(":");
  const program = GAMES.find((game) => game.format === format)?.program ?? format;
  return `${program} ${dialect}: ${title.replaceAll("`", "")}`;
}

export function TargetPicker({ output, alternative, nameFor, onChange }: Props) {
  const { targets } = about.value;
  const choose = (chosen: string) => {
    const target = targets.find(({ name }) => name === chosen);
    onChange(target ? { target, name: nameFor?.(target) ?? target.output } : null);
  };
  return (
    <>
      <select
        aria-label="Format"
        value={output?.target.name ?? ""}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="" disabled={!alternative}>
          {alternative ?? "Choose a game and a format…"}
        </option>
        {[...Map.groupBy(targets, ({ formatTitle }) => formatTitle)].map(([title, dialects]) => (
          <optgroup key={title} label={title}>
            {dialects.map((dialect) => (
              <option key={dialect.name} value={dialect.name}>
                {titleOf(dialect)}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      {output && (
        <label class="labelled">
          Name of the result
          <input
            key={output.target.name}
            defaultValue={output.name}
            onChange={({ currentTarget }) => {
              const name = currentTarget.value.trim().replace(/[\\/]/g, "-");
              onChange({ ...output, name: name || output.target.output });
            }}
          />
        </label>
      )}
    </>
  );
}
