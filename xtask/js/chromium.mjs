import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import which from "which";

/** The headless shell comes first: it is the same engine, and runs the tests in half the time. */
const COMMANDS = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];

/**
 * The browser to test in: the one that SKILLPIN_CHROMIUM names, one on PATH, or Playwright's own.
 * @returns {string | undefined}
 */
export function findChromium() {
  if (process.env.SKILLPIN_CHROMIUM) return process.env.SKILLPIN_CHROMIUM;
  const installed = COMMANDS.flatMap((command) => which.sync(command, { nothrow: true }) ?? []);
  return [...installed, chromium.executablePath()].find(existsSync);
}
