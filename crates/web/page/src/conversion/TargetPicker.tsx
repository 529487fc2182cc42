import type { Target } from "../engine/protocol.ts";
import { about } from "../files/picking.ts";
import { VERSIONS } from "../games.ts";

/** A new file or folder to make. Without a name, it gets the one that suits what it holds. */
export interface Output {
  target: string;
  name: string | null;
}

interface Props {
  output: Output | null;
  /** The name that the result has now. */
  name: string | undefined;
  /** The format of the data, unless it is somebody's own sheet. */
  from?: string;
  /** What choosing no format means, if it means anything. */
  alternative?: string;
  onChange(output: Output | null): void;
}

export function targetOf(output: Output | null): Target | undefined {
  return about.value.targets.find(({ name }) => name === output?.target);
}

export function TargetPicker({ output, name, from, alternative, onChange }: Props) {
  // That database knows skills only by ids that Optolith's own data supplies, and plain records are no game.
  const canWork = (target: string) =>
    target === "optolith:tsondb"
      ? from === "optolith"
      : !target.startsWith("records:") || from === undefined || from === "records";
  return (
    <>
      <select
        aria-label="Format"
        value={output?.target ?? ""}
        onChange={({ currentTarget: { value } }) =>
          onChange(value ? { target: value, name: null } : null)
        }
      >
        <option value="" disabled={!alternative}>
          {alternative ?? "Choose a game and a format…"}
        </option>
        {Object.entries(VERSIONS)
          .filter(([target]) => canWork(target))
          .map(([target, title]) => (
            <option key={target} value={target}>
              {title}
            </option>
          ))}
      </select>
      {output && (
        <label class="labelled">
          Name of the result
          <input
            key={`${output.target} ${name}`}
            defaultValue={output.name ?? name}
            onChange={({ currentTarget }) =>
              onChange({
                ...output,
                name: currentTarget.value.trim().replace(/[\\/]/g, "-") || null,
              })
            }
          />
        </label>
      )}
    </>
  );
}
