// Makes the picture in the README, from the built-in sample.

import { join } from "node:path";
import { expect } from "@playwright/test";
import { repository } from "../tests/scratch.ts";
import { test } from "../tests/user.ts";

test.use({ viewport: { width: 1240, height: 700 } });

test("the editor", async ({ user, page }) => {
  await user.openSample();
  await user.enter("Advantage", "All: +3 dice for Perception tests.");
  await user.form.getByRole("combobox", { name: "Name" }).first().click();
  await expect(page.getByText("No problems found")).toBeVisible();
  await page.screenshot({ path: join(repository, "docs/images/page.png") });
});
