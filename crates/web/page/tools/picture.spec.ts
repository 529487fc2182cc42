// Makes the picture in the README, from the built-in sample.

import { join } from "node:path";
import { expect } from "@playwright/test";
import { repository } from "../tests/scratch.ts";
import { test } from "../tests/user.ts";

test.use({ viewport: { width: 1240, height: 700 } });

test("the editor", async ({ user, page }) => {
  await user.button(/^Chummer/).click();
  await user.enter("advantage", "All: +3 dice for Perception tests.");
  await user.form.getByRole("combobox", { name: "name" }).first().click();
  await expect(page.getByText("No problems found")).toBeVisible();
  await page.screenshot({ path: join(repository, "docs/images/page.png") });
});
