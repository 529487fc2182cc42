import { defineConfig } from "@playwright/test";
import { programPath } from "./tests/scratch.ts";

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "tools", testDir: "tools" },
  ],
  outputDir: "../../../target/web/test-results",
  reporter: "list",
  workers: 2,
  fullyParallel: true,
  // A test that passes only the second time is listed as flaky.
  retries: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  use: {
    actionTimeout: 15_000,
    viewport: { width: 1366, height: 820 },
    // Without either, Playwright looks for the browser that it installs itself.
    launchOptions: { executablePath: process.env.CHROMIUM ?? programPath("chromium") },
  },
});
