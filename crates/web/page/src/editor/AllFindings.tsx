import type { Finding, RecordId } from "../engine/protocol.ts";
import { Icon } from "../widgets/Icon.tsx";
import { FindingList } from "../widgets/Messages.tsx";
import { count } from "../words.ts";

interface Props {
  findings: Finding[] | undefined;
  isCurrent: boolean;
  onChoose(record: RecordId, finding: Finding): void;
}

/** What the check has found in the dataset, folded away under the table. */
export function AllFindings({ findings, isCurrent, onChoose }: Props) {
  if (!findings?.length) {
    return (
      <p class="all-findings faint" role="status">
        {isCurrent && findings ? (
          <>
            <Icon name="check" /> No problems found
          </>
        ) : (
          "Checking…"
        )}
      </p>
    );
  }
  const groups = Map.groupBy(findings, ({ severity }) => severity);
  return (
    <details class="all-findings" aria-busy={!isCurrent}>
      <summary>
        {(["error", "warning", "note"] as const)
          .filter((severity) => groups.has(severity))
          .map((severity) => (
            <span key={severity}>
              <Icon name={severity} /> {count(groups.get(severity)?.length ?? 0, severity)}
            </span>
          ))}
      </summary>
      <FindingList findings={findings} onChoose={onChoose} />
    </details>
  );
}
