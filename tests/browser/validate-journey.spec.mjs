// The main job, end to end: drop a skill, check it, publish it, find it, fetch it by digest.
import { oracleDigest, output, SKILLPIN, writeFolder } from "../support/disk.mjs";
import { digestOf, expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { button, complaints, drop, part } from "../support/validator.mjs";

test("a dropped folder is checked in the browser, published, found and fetched", async ({
  page,
  registry,
}) => {
  const [name, publisher, word] = [unique("notes"), unique("team"), "quillwort"];
  // More than 100 files, since a browser reads a folder in batches of 100.
  const references = Array.from({ length: 130 }, (_, n) => [`references/${n}.md`, `Part ${n}.\n`]);
  const files = {
    ...Object.fromEntries(references),
    "references/cafe\u0301.md": "Decomposed, as macOS names it.\r\n",
    "assets/bytes.bin": Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
    "assets/.empty": "",
    "scripts/collect": "#!/bin/sh\n",
    ".DS_Store": "litter",
  };
  const folder = writeFolder(
    name,
    skillFiles({ name, description: `Sorts ${word} notes.`, files }),
  );
  const digest = oracleDigest(folder);
  expect(output(SKILLPIN, ["hash", folder])).toBe(digest);

  const heard = complaints(page);
  await registry.signIn(page);
  await page.goto("/validate", { waitUntil: "networkidle" });
  const requests = [];
  page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  const { skills } = await drop(page, folder);
  expect(skills[0].files).toHaveLength(135);
  await expect(part(page, "digest")).toHaveText(digest);
  // The only requests are for the validator's own static files.
  expect(requests.some((request) => request.endsWith(".wasm"))).toBe(true);
  const own = new RegExp(`^GET ${registry.url}/embed/v1/[a-z]+-[0-9A-Z]{8}\\.(js|wasm)$`);
  expect(requests.filter((request) => !own.test(request))).toEqual([]);

  await page.getByText("Publish…").click();
  await page.getByLabel("Publisher", { exact: true }).fill(publisher);
  await page.getByRole("radio", { name: /^Listed/ }).check();
  await button(page, "Publish").click();
  await expect(page.getByText("Published as version 1")).toBeVisible();

  await page.context().clearCookies();
  await page.goto(`/?q=${word}`);
  await page.getByRole("link", { name }).first().click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(name);

  const response = await registry.fetch(packageUrl(digest), { token: registry.token });
  expect(digestOf(Buffer.from(await response.arrayBuffer()))).toBe(digest);
  expect(heard).toEqual([]);
});

test("the validator's wasm is loaded by a first use, and never by a page", async ({ page }) => {
  const loaded = [];
  page.context().on("request", (request) => loaded.push(new URL(request.url()).pathname));
  const validators = () => loaded.filter((file) => file.startsWith("/embed/"));
  await page.goto("/", { waitUntil: "networkidle" });
  expect(validators()).toEqual([]);
  await page.goto("/validate", { waitUntil: "networkidle" });
  expect(validators()).toContain("/embed/v1/skill-validator.js");
  expect(validators().filter((file) => /session|worker|editor|wasm/.test(file))).toEqual([]);
});
