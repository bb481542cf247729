import { defineConfig } from "@playwright/test";
import { findChromium } from "./xtask/js/chromium.mjs";

/** What must hold on both hosts: the access table, stored data, and HTTP itself. */
const BOTH = [
  "api/access/routes",
  "api/fixtures",
  "api/host",
  "api/log",
  "api/packages",
  "api/records",
  "api/cli-ci",
];

/** Each project's host, and its files in `tests`. Those that wait the most come first. */
const PROJECTS = {
  workerd: ["workerd", "workerd/*", ...BOTH],
  server: [
    "server",
    "server/*",
    "api/**/*",
    "browser/validate-journey",
    "browser/store-provider",
    "browser/oauth-*",
  ],
  site: ["workerd", "browser/*", "embed/*"],
  engines: ["server", "engines/*"],
  packaging: ["server", "packaging/*"],
};

export default defineConfig({
  // Playwright empties this folder first, so runs that overlap each need their own.
  outputDir: `test-results/${(process.env.SKILLPIN_TEST_RUN ??= String(process.pid))}`,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // Tests spend much of their time waiting, so there are more workers than cores.
  workers: "150%",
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
  projects: Object.entries(PROJECTS).map(([name, [host, ...files]]) => ({
    name,
    testDir: "tests",
    testMatch: files.map((file) => `tests/${file}.spec.mjs`),
    use: { host },
  })),
});
