import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "tools", testDir: "tools" },
  ],
  outputDir: "../../../target/web/test-results",
  reporter: "list",
  workers: 2,
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  use: {
    actionTimeout: 15_000,
    viewport: { width: 1366, height: 820 },
    // Without either, Playwright looks for the browser that it installs itself.
    launchOptions: { executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) },
  },
});
