// Prints the table of docs/browser.md. It measures, and judges nothing.

import { basename } from "node:path";
import { expect } from "@playwright/test";
import { corpus } from "../tests/scratch.ts";
import { test, type User } from "../tests/user.ts";

const RUNS = 5;
const DATA = "releases/5.226.0/data";

/** Seconds from the user's `event` in `action` until a frame shows `text` at `selector`. */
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
          if (isShown) resolve((performance.now() - start) / 1000);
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
  return user.page.locator(".grid").evaluate(async (grid) => {
    const frames = [];
    let last = await new Promise<number>(requestAnimationFrame);
    while (grid.scrollTop + grid.clientHeight < grid.scrollHeight - 1) {
      grid.scrollTop += 170;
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

test("Chummer's gear.xml", async ({ user, page }) => {
  test.setTimeout(600_000);
  user.scratch.copy(corpus(DATA), basename(DATA));
  const results = new Map<string, number[]>();
  const note = (job: string, value: number) =>
    results.set(job, [...(results.get(job) ?? []), value]);
  const checked = () => expect(page.getByText("Checking…")).toHaveCount(0);
  const browser = await page.context().newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  const processorTime = async () => {
    const { metrics } = await browser.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
  page.on("dialog", (dialog) => dialog.accept());

  for (let run = 0; run < RUNS; run++) {
    await page.reload();
    await user.settle();
    const opening = () => user.choose("Open", "data/gear.xml");
    note("Open gear.xml, s", await timed(user, "change", [".record", "gear"], opening));
    await checked();
    const before = await processorTime();
    const frames = await scrollFrames(user);
    note("Scroll, main thread a frame, ms", ((await processorTime()) - before) / frames.length);
    note("Scroll, median frame, ms", quantile(frames, 0.5));
    note("Scroll, 99th percentile frame, ms", quantile(frames, 0.99));
    await user.input("name").fill("Edited");
    const entering = () => page.keyboard.press("Enter");
    note("Enter a value, s", await timed(user, "keydown", [".record h2", "Edited"], entering));

    await page.reload();
    await user.settle();
    const openingAll = () => user.choose("Open", "data");
    note(
      "Open the whole data folder, s",
      await timed(user, "change", [".contents", "gear"], openingAll),
    );
    const choosing = () => user.button(/^gear.xml/).click();
    note("Choose gear.xml in it, s", await timed(user, "click", [".record", "gear"], choosing));
  }
  console.log("| Job | Median | Slowest |\n|---|--:|--:|");
  for (const [job, values] of results) {
    console.log(
      `| ${job} | ${quantile(values, 0.5).toFixed(2)} | ${quantile(values, 1).toFixed(2)} |`,
    );
  }
});
