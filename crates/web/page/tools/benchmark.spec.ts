// Prints the page's table of docs/performance.md. It measures, and judges nothing.

import { expect } from "@playwright/test";
import { corpus } from "../tests/scratch.ts";
import { test, type User } from "../tests/user.ts";

const RUNS = 5;

/** Milliseconds from the user's `event` in `action` until a frame has shown `text` at `selector`. */
async function timed(
  user: User,
  event: string,
  [selector, text]: string[],
  action: () => Promise<unknown>,
) {
  const watch = await user.page.evaluateHandle(
    ([event = "", selector = "", text = ""]) => {
      let start = Number.NaN;
      const onEvent = () => {
        start = performance.now();
      };
      // The plain file dialog's input is in no document, so its event would not bubble to here.
      const click = HTMLInputElement.prototype.click;
      HTMLInputElement.prototype.click = function () {
        this.addEventListener(event, onEvent);
        click.call(this);
      };
      addEventListener(event, onEvent, { capture: true });
      const elapsed = new Promise<number>((resolve) => {
        const look = () => {
          const isShown = document.querySelector(selector)?.textContent?.includes(text);
          // A timer that is set within a frame fires once that is drawn.
          if (isShown) setTimeout(() => resolve(performance.now() - start));
          else requestAnimationFrame(look);
        };
        look();
      });
      return { elapsed };
    },
    [event, selector, text],
  );
  await action();
  return watch.evaluate(({ elapsed }) => elapsed);
}

/** The milliseconds between frames while the whole table scrolls by, at five rows a frame. */
function scrollFrames(user: User): Promise<number[]> {
  return user.page.getByRole("grid").evaluate(async (grid) => {
    const frames = [];
    let last = await new Promise<number>(requestAnimationFrame);
    while (grid.scrollTop + grid.clientHeight < grid.scrollHeight - 1) {
      grid.scrollTop += 150;
      const now = await new Promise<number>(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames;
  });
}

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

test("Chummer's data folder", async ({ user, page }) => {
  test.setTimeout(600_000);
  user.scratch.copy(corpus("releases/5.226.0/data"), "data");
  const results = new Map<string, number[]>();
  const note = (job: string, value: number) =>
    results.set(job, [...(results.get(job) ?? []), value]);
  const rest = async () => {
    await user.kept();
    await expect(
      page.locator(".all-findings[aria-busy=true]").or(page.getByText("Checking…")),
    ).toHaveCount(0, { timeout: 60_000 });
  };
  const press = (key: string) => () => page.keyboard.press(key);

  for (let run = 0; run < RUNS; run++) {
    await page.reload();
    await user.settle();
    note(
      "Open the data folder",
      await timed(user, "change", [".contents", "gear"], () => user.choose("Open", "data")),
    );
    await user.kept();
    note(
      "Show gear.xml",
      await timed(user, "click", [".tabulator-table", "Ammo"], () =>
        user.button(/^gear.xml/).click(),
      ),
    );
    await rest();

    const name = await (await user.column("Name")).first().innerText();
    for (const text of ["71717", "72727", "73737"]) {
      await user.pick(name, "Cost");
      await page.keyboard.type(text);
      note(
        "Enter a price",
        await timed(user, "keydown", [".tabulator-table", text], press("Enter")),
      );
      await rest();
    }
    await user.pick(name, "Name");
    await page.keyboard.type("Edited");
    note(
      "Enter a name, which references follow",
      await timed(user, "keydown", [".tabulator-table", "Edited"], press("Enter")),
    );
    await rest();

    await user.pick("Edited", "Cost");
    const prices = Array.from({ length: 1000 }, (_, row) => `${880000 + row}`).join("\n");
    await page.evaluate((text) => navigator.clipboard.writeText(text), prices);
    note(
      "Paste 1,000 prices",
      await timed(user, "paste", [".tabulator-table", "880000"], press("Control+v")),
    );
    await rest();
    note("Scroll, median frame", quantile(await scrollFrames(user), 0.5));
  }
  console.log("| Job | Median, ms | Slowest, ms |\n|---|--:|--:|");
  for (const [job, values] of results)
    console.log(
      `| ${job} | ${quantile(values, 0.5).toFixed(0)} | ${quantile(values, 1).toFixed(0)} |`,
    );
});
