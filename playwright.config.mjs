import { defineConfig } from "@playwright/test";
import { findChromium } from "./xtask/js/chromium.mjs";

export default defineConfig({
  // Playwright empties this folder first, so runs that overlap each need their own.
  outputDir: `test-results/${(process.env.SKILLPIN_TEST_RUN ??= String(process.pid))}`,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  testMatch: "*.spec.mjs",
  use: {
    actionTimeout: 40_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
      ],
    },
  },
  projects: ["api", "browser", "embed"].map((name) => ({ name, testDir: `tests/${name}` })),
});
