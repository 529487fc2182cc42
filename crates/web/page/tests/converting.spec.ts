// Converting to another game or version, and comparing two.

import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { corpus, fixture } from "./scratch.ts";
import { test } from "./user.ts";

test.beforeEach(({ user }) => user.scratch.copy(fixture("chummer/v1/mentors.xml"), "mentors.xml"));

test("typed words stay, and the first click after typing downloads them", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  await user.open("mentors.xml");
  await user.goTo("Convert");
  await page.getByLabel("Format").selectOption("effects:list");
  await expect(page.getByLabel("Perception")).toHaveAttribute("placeholder", "Notice");
  await page.getByLabel("Perception").fill("Research");
  user.unpack(await user.download("Download"));
  expect(scratch.read("effects.txt")).toContain("Research +2");
  scratch.run("convert", "mentors.xml", "cli.txt", "--to", "effects", "--map", "map.toml");
  expect(scratch.read("effects.txt")).toBe(scratch.read("cli.txt"));

  await page.getByLabel("Format").selectOption("poi:clangen");
  await user.goTo("Edit");
  await user.goTo("Convert");
  await user.reload();
  await page.getByLabel("Format").selectOption("effects:list");
  await expect(page.getByLabel("Perception")).toHaveValue("Research");
});

test("a residue leads back whatever it is called and whenever it comes, and only for its own data", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  scratch.copy(corpus("chummer/sr5/data/paragons.xml"), "paragons.xml");
  scratch.run("convert", "paragons.xml", "out/db.xml", "--to", "effects:xml");
  scratch.run("convert", "mentors.xml", "other/db.xml", "--to", "effects:xml");
  scratch.copy(scratch.path("out/db.xml"), "db (1).xml");
  scratch.copy(scratch.path("out/db.xml.residue.json"), "db.xml.residue (1).json");

  await user.open("db (1).xml", "db.xml.residue (1).json");
  await user.goTo("Convert");
  expect(await user.download("Download")).toEqual(scratch.tree("paragons.xml"));

  await user.open("out/db.xml");
  await user.drop("other/db.xml.residue.json");
  await expect(page.getByRole("alert")).toContainText("other data");
  await user.drop("out/db.xml.residue.json");
  expect(await user.download("Download")).toEqual(scratch.tree("paragons.xml"));
});

test("a whole pack is converted beside the game's data, with what is left to do", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  scratch.copy(fixture("import/custom_weapons.xml"), "pack/custom_weapons.xml");
  scratch.copy(fixture("chummer/sr4/mentors.xml"), "pack/custom_mentors.xml");
  for (const table of ["weapons", "mentors"])
    scratch.copy(corpus(`releases/5.226.0/data/${table}.xml`), `data/${table}.xml`);
  await user.choose("Open", "pack");
  await expect(page.getByRole("region", { name: "Contents" })).toBeVisible();
  await user.goTo("Convert");
  await page.getByLabel("Format").selectOption("chummer:sr5");
  await user.choose("The game’s data", "data");
  await expect(page.getByRole("region", { name: "Left to do" })).toContainText("missing");
  scratch.run("convert", "pack", "out/pack", "--to", "chummer:sr5", "--base", "data");
  expect(await user.download("Download")).toMatchObject(scratch.tree("out/pack", "pack"));
});

test("zipped releases are compared once, swapped and filtered, with a malformed table at the top", async ({
  user,
  page,
}) => {
  const { scratch } = user;
  const mentors = Buffer.from(scratch.read("mentors.xml"), "latin1").toString();
  const edited = mentors.replace(">12<", ">14<").replace(">Leech<", ">Bloodworm<");
  scratch.write(
    "one.zip",
    zipSync({
      "data/mentors.xml": strToU8(mentors),
      "data/gear.xml": strToU8("<chummer><gears/></chummer>"),
    }),
  );
  scratch.write(
    "two.zip",
    zipSync({
      "data\\mentors.xml": strToU8(edited),
      "data\\gear.xml": strToU8("<chummer><gears></chummer>"),
    }),
  );
  await user.goTo("Compare");
  await user.choose("Older version", "one.zip");
  await user.choose("Newer version", "two.zip");
  await expect(page.getByRole("alert")).toContainText("gear.xml");
  await expect(user.report.locator("ins").first()).toContainText("14");
  await user.button("Swap them").click();
  await expect(user.report.locator("ins").first()).toContainText("12");
  await page.getByText("Fields", { exact: true }).click();
  await page.getByLabel("Page").check();
  await expect(user.report).not.toContainText("12");

  const counts = await Promise.all(
    page.workers().map((worker) =>
      worker.evaluateHandle(() => {
        const [answer, sent] = [self.onmessage, { files: 0 }];
        self.onmessage = (event) => {
          sent.files += event.data.files.writes.length + event.data.earlier.writes.length;
          answer?.call(self, event);
        };
        return sent;
      }),
    ),
  );
  expect((await user.download("Release notes"))["changes.md"]).toContain("Bloodworm");
  // The engine keeps its differences for as long as it gets no file.
  for (const sent of counts) expect(await sent.jsonValue()).toEqual({ files: 0 });
});

test("a patch is applied, and its conflicts are asked about", async ({ user }) => {
  const { scratch } = user;
  scratch.copy(scratch.path("mentors.xml"), "new/mentors.xml");
  scratch.replace("new/mentors.xml", ">12<", ">14<");
  scratch.run("diff", "mentors.xml", "new/mentors.xml", "--format", "json", "-o", "patch.json");
  scratch.replace("mentors.xml", ">12<", ">13<");
  await user.goTo("Compare");
  await user.choose("Older version", "mentors.xml");
  await user.choose("Newer version", "patch.json");
  await user.button("Take those of the patch").click();
  expect(await user.download("The patched file")).toEqual(
    scratch.tree("new/mentors.xml", "mentors.xml"),
  );
});
