import type { Loss } from "../engine/protocol.ts";
import { Sentence } from "../widgets/Messages.tsx";

/** The full report, which can be downloaded, has the rest. */
const MAX_ITEMS = 100;

/** What only the user can put right. */
const TO_DO: Loss["outcome"][] = ["missing", "unknown", "dangling", "filled"];

export function Losses({ losses }: { losses: Loss[] }) {
  const { toDo = [], lost = [] } = Object.groupBy(losses, ({ outcome }) =>
    TO_DO.includes(outcome) ? "toDo" : "lost",
  );
  return (
    <>
      {toDo.length > 0 && <Section title="Left to do" losses={toDo} />}
      <Section title={lost.length > 0 ? "What did not fit" : "Nothing was lost"} losses={lost} />
    </>
  );
}

/** The items, grouped by their reason. */
function Section({ title, losses }: { title: string; losses: Loss[] }) {
  const groups = Map.groupBy(losses, ({ outcome, field, reason }) =>
    JSON.stringify([outcome, field, reason.split("; ")[0]]),
  );
  const largestFirst = [...groups].sort(([, a], [, b]) => b.length - a.length);
  return (
    <section class="card losses padded" aria-label={title}>
      <h2>{title}</h2>
      {largestFirst.map(([key, items]) => {
        const [outcome, field, reason] = JSON.parse(key) as string[];
        return (
          <details key={key}>
            <summary>
              <span class={`badge ${outcome}`}>
                {items.length} {outcome}
              </span>
              <b>
                <Sentence text={field ?? ""} />
              </b>{" "}
              <span class="faint">
                <Sentence text={reason ?? ""} />
              </span>
            </summary>
            <table class="pairs">
              <tbody>
                {items.slice(0, MAX_ITEMS).map(({ record, path, value }, index) => (
                  <tr key={index}>
                    <th scope="row">
                      {record} <span class="faint">{path}</span>
                    </th>
                    <td>{value}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            {items.length > MAX_ITEMS && <p class="faint">and {items.length - MAX_ITEMS} more</p>}
          </details>
        );
      })}
    </section>
  );
}
