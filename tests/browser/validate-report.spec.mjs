// What /validate shows of one skill.
import { AxeBuilder } from "@axe-core/playwright";
import { oracleDigest, writeFile, writeFolder } from "../support/disk.mjs";
import { digestOf, expect, skillFiles, tarGz, test } from "../support/registry.mjs";
import { button, complaints, download, drop, part } from "../support/validator.mjs";

const FILES = skillFiles({ name: "notes", files: { "references/a.md": "A.\n" } });
const COLON =
  "---\nname: notes\ndescription: Drafts 📝 notes. Use when: a release is near\n---\nGo.\n";

test.beforeEach(({ page }) => page.goto("/validate"));

test("a valid skill shows its files, its litter and a package to download", async ({ page }) => {
  const folder = writeFolder("notes", { ...FILES, ".git/HEAD": "", "references/.DS_Store": "" });
  await drop(page, folder);
  await expect(part(page, "status")).toHaveText("Valid");
  await expect(part(page, "files")).toContainText(/references\/a\.md\s*3 B/);
  const leftOut = page.getByRole("list", { name: "Left out of the package" }).getByRole("listitem");
  await expect(leftOut).toHaveText([".gitmade by a tool", "references/.DS_Storemade by a tool"]);
  const { name, bytes } = await download(page, "Download package");
  expect([name, digestOf(bytes)]).toEqual(["notes.zip", oracleDigest(folder)]);
});

test("a finding is marked on its source line", async ({ page }) => {
  await drop(page, writeFile("SKILL.md", COLON));
  await expect(part(page, "status")).toHaveText("Not valid");
  const finding = part(page, "finding").filter({ hasText: "unquoted-colon" });
  await expect(finding).toContainText("SKILL.md:3:38");
  await expect(finding.locator("pre")).toHaveText(COLON.split("\n")[2]);
  await expect(finding.locator("mark")).toHaveText(":");
});

test("the grid shows every host, and why one does not load the skill", async ({ page }) => {
  const folder = writeFolder("notes", { ...FILES, "scripts/run.sh": "#!/bin/sh\n" });
  await drop(page, folder);
  await expect(part(page, "host")).toHaveCount(16);
  await expect(page.locator('[data-host="ziggs"]')).toContainText(/Rejects it.*scripts\/run\.sh/);
  await expect(page.locator('[data-host="codex"]')).toContainText(/Loads.*tested against it/);
});

test("a folder and a file can be chosen by keyboard", async ({ page }) => {
  const folder = writeFolder("notes", FILES);
  const inputs = { "Choose a folder": folder, "Choose a file": writeFile("a.skill", tarGz(FILES)) };
  for (const [label, input] of Object.entries(inputs)) {
    const opened = page.waitForEvent("filechooser");
    await button(page, label).press("Enter");
    await (await opened).setFiles(input);
    await expect(part(page, "digest")).toHaveText(oracleDigest(folder));
    await button(page, "Clear").press("Enter");
    await expect(button(page, "Choose a folder")).toBeFocused();
    await expect(part(page, "summary")).toHaveCount(0);
  }
});

test("a folder's contents, dropped together, are one skill", async ({ page }) => {
  const folder = writeFolder("notes", FILES);
  const { skills } = await drop(page, `${folder}/SKILL.md`, `${folder}/references`);
  expect(skills).toMatchObject([{ valid: true, digest: oracleDigest(folder) }]);
});

test("an input that gives no package says why, and offers no download", async ({ page }) => {
  const inputs = {
    "no-skill": writeFolder("photos", { "a.jpg": "" }),
    "unreadable-input": writeFile("a.tgz", tarGz(FILES).subarray(0, 60)),
    "size-limit": writeFolder("notes", { ...FILES, "big.bin": Buffer.alloc(33 << 20) }),
  };
  for (const [rule, input] of Object.entries(inputs)) {
    await drop(page, input);
    await expect(part(page, "findings")).toContainText(rule);
    await expect(part(page, "summary")).toContainText("No package can be made");
    await expect(button(page, "Download package")).toHaveCount(0);
  }
});

test("a skill's text stays text, hidden characters show, and a credential does not", async ({
  page,
}) => {
  const heard = complaints(page);
  const markup = "<img src=x onerror=alert(1)>";
  const secret = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;
  const body = `Use ${secret}.\nRead \u202ethis.\n`;
  const files = skillFiles({ name: markup, description: markup, body, files: { [markup]: "" } });
  await drop(page, writeFolder("notes", files));
  await expect(part(page, "summary").getByRole("heading")).toHaveText(markup);
  await expect(part(page, "files")).toContainText(markup);
  await expect(page.locator("skill-validator img")).toHaveCount(0);
  await expect(part(page, "findings")).toContainText("Read \\u{202e}this.");
  await expect(part(page, "findings")).toContainText("credential");
  await expect(part(page, "findings")).not.toContainText(secret);
  expect(heard).toEqual([]);
});

for (const colorScheme of ["light", "dark"]) {
  test(`it is accessible and fits a phone, in ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 375, height: 800 });
    await drop(page, writeFolder("notes", { "SKILL.md": COLON, [`${"long".repeat(50)}.md`]: "" }));
    await button(page, "Edit SKILL.md").click();
    await expect(page.getByRole("textbox", { name: "SKILL.md" })).toBeFocused();
    const { violations } = await new AxeBuilder({ page }).include("skill-validator").analyze();
    expect(violations).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      375,
    );
  });
}
