// Chummer's house rules, from start to finish.

import { expect } from "@playwright/test";
import { diskOf, openWritable } from "./disk.ts";
import { fixture, unplaced } from "./scratch.ts";
import { test, type User } from "./user.ts";

const MENTORS = "Chummer/data/mentors.xml";

test.beforeEach(({ user: { scratch } }) => {
  scratch.copy(fixture("chummer/v1/mentors.xml"), MENTORS);
  scratch.copy(fixture("renaming/data/qualities.xml"), "Chummer/data/qualities.xml");
});

async function showMentors(user: User): Promise<void> {
  await user.settle();
  await user.goTo("Open");
  await user.button(/^mentors.xml/).click();
  await expect(user.form).toBeVisible();
}

/** The mentors as Chummer loads them with a set. */
function loaded({ scratch }: User, set: string): string {
  return scratch.run("layer", "apply", MENTORS, `Chummer/customdata/${set}`);
}

test("edits are kept as the layer that the command line makes", async ({ user, page }) => {
  const { scratch } = user;
  scratch.copy(scratch.path(MENTORS), "mentors.xml");
  await user.open("mentors.xml");
  await user.enter("Page", "14");
  await user.goTo("Review and save");
  await page.getByLabel("Name").fill("Fen Rules");
  const zip = await user.download("Save as house rules");
  scratch.replace("mentors.xml", ">12<", ">14<");
  scratch.run("layer", "make", MENTORS, "mentors.xml", "-o", "Fen Rules");
  expect(unplaced(zip)).toEqual(unplaced(scratch.tree("Fen Rules")));
  await expect(page.getByText("beside Chummer5.exe")).toBeVisible();
});

test("rules made after a save give what the screen shows, and no other edit is left out", async ({
  user,
  page,
}) => {
  const amend = "Chummer/customdata/Marsh Rules/amend_mentors.xml";
  user.scratch.copy(fixture("layer/Marsh Rules"), "Chummer/customdata/Marsh Rules");
  await openWritable(user, "Chummer");
  await user.button(/^mentors.xml/).click();
  await user.addRecord("Copy", "Twin");
  await user.goTo("Review and save");
  await user.button("Save").click();
  await expect(page.getByText(/Saved Chummer/)).toBeVisible();
  await user.goTo("Edit");
  await user.enter("Page", "77");
  await page.getByLabel("File").selectOption(amend);
  await expect(user.form.getByRole("heading")).toHaveText("Moth");
  await user.enter("Name", "Leech");
  await user.goTo("Review and save");
  await user.button("Save as house rules").click();
  await expect(page.getByText(/Saved Chummer.*My house rules/)).toBeVisible();
  user.unpack(await diskOf(user));
  expect(user.scratch.read(MENTORS)).not.toContain(">77<");
  expect(loaded(user, "My house rules").match(/<name>Twin<|>77</g)).toEqual([
    "<name>Twin<",
    ">77<",
  ]);
  expect(user.scratch.read(amend)).toContain("Leech");
});

test("the game is shown with a set, whose hand-written files are rewritten only if allowed", async ({
  user,
  page,
}) => {
  user.scratch.copy(fixture("layer/Marsh Rules"), "Chummer/customdata/Marsh Rules");
  const [before, expected] = [
    user.scratch.tree("Chummer/data"),
    loaded(user, "Marsh Rules").replace(">12<", ">14<"),
  ];
  await openWritable(user, "Chummer");
  await user.button("work with house rules").click();
  await user.button("Marsh Rules").click();
  await showMentors(user);
  await expect(page.locator("[data-state=changed] > :first-child")).toHaveText(["Otter", "Moth"]);
  await user.enter("Page", "14");
  await user.goTo("Review and save");
  await user.button("Write them anew").click();
  await user.button("Save").click();
  await expect(page.getByText(/Saved Chummer/)).toBeVisible();
  user.unpack(await diskOf(user));
  expect(user.scratch.tree("Chummer/data")).toEqual(before);
  expect(loaded(user, "Marsh Rules")).toBe(expected);
});

test("after an update of the game, the set is rebased and each open point is decided", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  await user.choose("Open", "Chummer");
  await user.button("work with house rules").click();
  await user.button("Start this set").click();
  await showMentors(user);
  for (const [name, text] of [
    ["Heron", "14"],
    ["Otter", "55"],
    ["Leech", "66"],
  ] as const) {
    await user.select(name);
    await user.enter("Page", text);
  }
  user.unpack(await user.save(), "Chummer/customdata");

  const text = scratch.read(MENTORS).replace(/(<name>(?:Heron|Otter)<.*?<page>)\d+/gs, "$1200");
  scratch.write(
    MENTORS,
    Buffer.from(
      text.replace(/<mentor>\s*<id>[^<]*<\/id>\s*<name>Leech<.*?<\/mentor>/s, ""),
      "latin1",
    ),
  );
  await user.kept();
  await page.reload();
  await user.choose("Open", "Chummer");
  await user.button("work with house rules").click();
  await user.button("My house rules").click();
  await user.button("Update the rules").click();
  await user.button(/^None/).click();
  await user.button("My house rules").click();
  await user.settle();
  await user.button("Update the rules").click();
  await user.goTo("Review and save");
  await user.button("Go to House rules").click();
  const points = page.getByRole("region", { name: "Open points" });
  const decide = (name: string, decision: string) =>
    points
      .getByRole("group")
      .filter({ hasText: name })
      .getByRole("button", { name: decision })
      .click();
  await expect(points).toContainText("3 points");
  await decide("Heron", "Take the game’s value");
  await expect(points).toContainText("2 points");
  await decide("Otter", "Keep my rule");
  await decide("Leech", "Delete the rule");
  await expect(points).toContainText("nothing to decide");
  user.unpack(await user.save(), "Chummer/customdata");
  expect(loaded(user, "My house rules")).toMatch(/Heron<.*?<page>200<.*?Otter<.*?<page>55</s);
  expect(scratch.read("Chummer/customdata/My house rules/amend_mentors.xml")).not.toContain("66");
});
