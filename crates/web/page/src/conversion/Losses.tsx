import type { Loss } from "../engine/protocol.ts";

/** The full report, which can be downloaded, has the rest. */
const MAX_ITEMS = 100;

/** What a conversion dropped, approximated and filled in, grouped by the reason. */
export function Losses({ losses }: { losses: Loss[] }) {
  const groups = Map.groupBy(losses, ({ outcome, field, reason }) =>
    JSON.stringify([outcome, field, reason.split("; ")[0]]),
  );
  const largestFirst = [...groups].sort(([, a], [, b]) => b.length - a.length);
  return (
    <section class="card losses padded" aria-label="What did not fit">
      <h2>{losses.length === 0 ? "Nothing was lost" : "What did not fit"}</h2>
      {largestFirst.map(([key, items]) => {
        const [outcome, field, reason] = JSON.parse(key) as string[];
        return (
          <details key={key}>
            <summary>
              <span class={`badge ${outcome}`}>
                {items.length} {outcome}
              </span>
              <b>{field}</b> <span class="faint">{reason}</span>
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
