// What a first visit to a full catalog page loads, and how far its layout shifts.
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import config from "../../playwright.config.mjs";
import { startRegistry } from "../support/registry.mjs";
import { statusOf } from "../support/replies.mjs";
import { layoutShift } from "../support/store.mjs";
import { printTable, realSkills } from "./table.mjs";

const registry = await startRegistry();
for (const { files } of realSkills().slice(0, 40)) await statusOf(registry.upload("acme", files));
const browser = await chromium.launch(config.use.launchOptions);
const page = await browser.newPage();
const responses = [];
page.on("response", (response) => responses.push(response));
await page.goto(registry.url, { waitUntil: "networkidle" });

const bodies = await Promise.all(responses.map((response) => response.body()));
const kilobytes = (sizeOf) => bodies.reduce((sum, body) => sum + sizeOf(body), 0) / 1000;
const cards = await page.getByRole("article").count();
printTable([
  {
    work: `The catalog page of ${cards} cards, in ${bodies.length} files, gzipped`,
    unit: "KB",
    value: kilobytes((body) => gzipSync(body).length),
    peer: { name: "uncompressed", value: kilobytes((body) => body.length) },
    max: 100,
  },
  { work: "Its layout", unit: "shifts", value: await layoutShift(page), max: 0 },
]);
await Promise.all([browser.close(), registry.stop()]);
