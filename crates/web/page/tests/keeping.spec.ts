// The work outlasts the tab.

import { expect } from "@playwright/test";
import { fixture } from "./scratch.ts";
import { test, User } from "./user.ts";

test("the files, the edits and the way back are offered again, until they are forgotten", async ({
  user,
  page,
}) => {
  await user.openSample();
  await user.enter("Page", "14");
  await user.addRecord("Copy", "Twin");
  await user.button("Undo").click();
  await user.reload();
  await expect(user.input("Page")).toHaveValue("14");
  await user.button("Redo").click();
  await expect(await user.column("Name")).toContainText(["Heron", "Twin"]);
  await user.button("Undo").click();
  await user.button("Undo").click();
  await expect(user.input("Page")).toHaveValue("12");

  await user.button("Forget it all").click();
  await expect(page.getByText("Nothing is kept")).toBeVisible();
  await user.settle();
  await page.reload();
  await user.openSample();
  await user.goTo("Open");
  await expect(user.button("Continue")).toHaveCount(0);
});

test("two tabs that take up the same work each keep their own", async ({ user, page }) => {
  await user.openSample();
  await user.enter("Page", "14");
  await user.kept();
  const other = new User(await page.context().newPage());
  await other.page.goto(page.url());
  await other.button("Continue").click();
  await other.enter("Page", "15");
  await other.kept();
  await user.enter("Page", "16");
  await user.kept();
  await other.page.reload();
  await expect(other.button("Continue")).toHaveCount(2);
  await other.button("Continue").last().click();
  await expect(other.input("Page")).toHaveValue("15");
  await other.goTo("Open");
  await other.button("Continue").click();
  await expect(other.input("Page")).toHaveValue("16");
  other.scratch.remove();
});

for (const [what, reason, sabotage] of [
  [
    "full",
    "storage is full",
    () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    },
  ],
  [
    "refused",
    "refuses",
    () => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("not allowed", "SecurityError");
      };
    },
  ],
] as const) {
  test(`a storage that is ${what} is named, and leaving then asks first`, async ({
    user,
    page,
  }) => {
    await page.addInitScript(sabotage);
    await page.reload();
    const questions: string[] = [];
    page.on("dialog", (dialog) => {
      questions.push(dialog.type());
      dialog.dismiss();
    });
    await user.openSample();
    await user.enter("Page", "14");
    await expect(page.getByRole("alert")).toContainText(reason);
    await page.evaluate(() => location.reload());
    await user.goTo("Open");
    await user.button(/^ClanGen/).click();
    await expect.poll(() => questions).toEqual(["beforeunload", "confirm"]);
    expect((await user.save())["mentors.xml"]).toContain("<page>14<");
  });
}

test("work that another build of the page kept opens with its edits", async ({ user, page }) => {
  user.scratch.copy(fixture("chummer/v1/mentors.xml"), "mentors.xml");
  await user.open("mentors.xml");
  await user.enter("Page", "14");
  const ageIt = () =>
    new Promise<boolean>((resolve) => {
      const opening = indexedDB.open("loreport");
      opening.onsuccess = () => {
        const cursor = opening.result
          .transaction("states", "readwrite")
          .objectStore("states")
          .openCursor();
        cursor.onsuccess = () => {
          const kept = JSON.parse(cursor.result?.value);
          if (kept.asFiles === null) return resolve(false);
          // The edits are spoilt, as if they named other records now.
          kept.work.steps[1].change[0].record += 1;
          const update = cursor.result?.update(JSON.stringify({ ...kept, engine: "another" }));
          if (update) update.onsuccess = () => resolve(true);
        };
      };
    });
  await user.kept();
  await expect.poll(() => page.evaluate(ageIt)).toBe(true);
  await user.reload();
  user.scratch.replace("mentors.xml", ">12<", ">14<");
  expect(await user.save()).toEqual(user.scratch.tree("mentors.xml"));
});
