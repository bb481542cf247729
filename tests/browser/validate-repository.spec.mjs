// A dropped repository of many skills.
import { rmSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { oracleDigest, under, writeFile, writeFolder } from "../support/disk.mjs";
import { expect, skillFiles, tarGz, test } from "../support/registry.mjs";
import { button, drop, dropOn, part } from "../support/validator.mjs";

const NAMES = Array.from({ length: 120 }, (_, n) => `skill-${String(n).padStart(3, "0")}`);
const REPOSITORY = Object.assign(
  { "README.md": "", "node_modules/dependency/SKILL.md": "" },
  ...NAMES.map((name) => under(`.agents/skills/${name}/`, skillFiles({ name }))),
  under("skills/wrong/", skillFiles({ name: "Mismatch" })),
);

const rows = (page) => part(page, "skills").locator("tbody tr");

/** Keeps the browser from listing any folder called `name`, until the result is given an outcome. */
const holdListing = (page, name) =>
  page.evaluateHandle((name) => {
    const held = Promise.withResolvers();
    const { webkitGetAsEntry } = DataTransferItem.prototype;
    DataTransferItem.prototype.webkitGetAsEntry = function () {
      const entry = webkitGetAsEntry.call(this);
      const folders = Object.getPrototypeOf(entry);
      const { createReader } = folders;
      folders.createReader = function () {
        const reader = createReader.call(this);
        const readEntries = (done, failed) =>
          held.promise.then(() => reader.readEntries(done, failed), failed);
        return this.name === name ? { readEntries } : reader;
      };
      return entry;
    };
    return held;
  }, name);

test.beforeEach(({ page }) => page.goto("/validate"));

test("its skills come in a table, with progress, and each can be opened", async ({ page }) => {
  const shown = await page.locator("skill-validator").evaluateHandle(({ shadowRoot }) => {
    const texts = new Set();
    const note = () => texts.add(shadowRoot.querySelector('[part="progress"] label')?.textContent);
    new MutationObserver(note).observe(shadowRoot, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    return texts;
  });
  const folder = writeFolder("repo", REPOSITORY);
  expect((await drop(page, folder)).skills).toHaveLength(121);
  const progress = await shown.evaluate((texts) => [...texts]);
  expect(progress).toContainEqual(expect.stringMatching(/^Checked [1-9]\d* of 121 skills$/));
  await expect(part(page, "progress")).toHaveCount(0);

  await expect(part(page, "lists").locator("summary")).toHaveText([
    /^Claude Code\s+\d+ whole\s+\d+ name only$/,
    /^Codex\s+121 name only$/,
    /^Copilot CLI\s+\d+ whole\s+\d+ name only$/,
    /^OpenCode\s+121 whole$/,
    /^pi\s+121 whole$/,
  ]);

  await expect(rows(page)).toHaveCount(50);
  await button(page, "Show 50 more of 71").click();
  expect((await new AxeBuilder({ page }).include("skill-validator").analyze()).violations).toEqual(
    [],
  );
  await button(page, "skill-077").click();
  await expect(part(page, "digest")).toHaveText(oracleDigest(`${folder}/.agents/skills/skill-077`));
  await button(page, "All skills").click();
  await expect(button(page, "skill-077")).toBeFocused();

  await page.goForward();
  await expect(part(page, "summary")).toContainText("skill-077");
  await page.goBack();
  await button(page, "skill-078").click();
  await expect(part(page, "summary")).toContainText("skill-078");
  await page.goBack();
  await expect(button(page, "skill-078")).toBeFocused();
});

for (const [rest, parents] of Object.entries({
  "comes after them": ["skills"],
  // Both spellings are one folder in a report.
  "comes between them": ["caf\u00e9", "cafe\u0301"],
})) {
  test(`rows come before the listing ends, and are right if the rest ${rest}`, async ({ page }) => {
    const skills = NAMES.map((name, n) =>
      under(`${parents[n % parents.length]}/${name}/`, skillFiles({ name })),
    );
    const late = parents.map((parent, n) => ({ [`${parent}/unlisted/${n}.md`]: "" }));
    const folder = writeFolder("repo", Object.assign({}, ...skills, ...late));
    await page.locator("input[webkitdirectory]").setInputFiles(folder);
    const element = page.locator("skill-validator");
    await expect.poll(() => element.evaluate((it) => it.report?.skills.length)).toBe(120);
    const picked = await element.evaluate((it) => it.report);

    await page.reload();
    const held = await holdListing(page, "unlisted");
    const report = drop(page, folder);
    await expect(rows(page).first()).toContainText("skill-00");
    expect(await element.evaluate((it) => it.report)).toBeNull();
    await held.evaluate((it) => it.resolve());
    expect(await report).toEqual(picked);
  });
}

test("a folder that cannot be listed leaves no table that looks whole", async ({ page }) => {
  const held = await holdListing(page, "skill-119");
  await dropOn(part(page, "drop-zone"), writeFolder("repo", REPOSITORY));
  await expect(rows(page).first()).toBeVisible();
  await held.evaluate((it) => it.reject(new DOMException("it is gone")));
  await expect(part(page, "alert")).toContainText(/cannot read .*skills\/skill-119/);
  await expect(part(page, "skills")).toHaveCount(0);
});

test("on a phone with large text, rows say the archive once and nothing overflows", async ({
  page,
}) => {
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  const files = {
    ...under(
      "one/",
      skillFiles({ name: "one", more: "licence: MIT", files: { "scripts/a.sh": "", ".env": "" } }),
    ),
    ...under("more/two/", skillFiles({ name: "two" })),
  };
  await drop(page, writeFile("repo.tar.gz", tarGz(under("repo-main/skills/", files))));
  await page.setViewportSize({ width: 320, height: 640 });
  await page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
  await expect(rows(page).locator("th")).toHaveText(["twomore/two", "one"]);
  await expect(part(page, "skills")).toContainText(/In repo.tar.gz.*skills/);
  expect(await overflow()).toBeLessThanOrEqual(0);

  await button(page, "one").click();
  await expect(part(page, "files")).toBeVisible();
  await expect(part(page, "summary").getByRole("term")).toContainText("Digest");
  const reason = await page.locator('[data-host="ziggs"]').innerText();
  expect(reason.match(/scripts\/a\.sh/g)).toHaveLength(1);
  expect(await overflow()).toBeLessThanOrEqual(0);
});

test("an archive of it can be filtered, and an edit shows in the table", async ({ page }) => {
  await drop(page, writeFile("repo.tar.gz", tarGz(under("repo-main/", REPOSITORY))));
  await page.getByLabel("Only the 1 that must be fixed").check();
  await expect(rows(page)).toHaveText([/Mismatch.*skills\/wrong.*Not valid.*1 error/]);

  await button(page, "Mismatch").click();
  await button(page, "Edit SKILL.md").click();
  await page
    .getByRole("textbox", { name: "SKILL.md" })
    .fill(skillFiles({ name: "wrong" })["SKILL.md"]);
  await button(page, "All skills").click();
  await page.getByLabel("Only the 0 that must be fixed").click();
  await expect(part(page, "skills")).toContainText("None has an error");
});

test("a second drop takes the place of one that is under way", async ({ page }) => {
  const [first, second] = [
    writeFolder("repo", REPOSITORY),
    writeFolder("notes", skillFiles({ name: "notes" })),
  ];
  await drop(page, second);
  await dropOn(part(page, "drop-zone"), first);
  await dropOn(part(page, "drop-zone"), second);
  await expect(part(page, "digest")).toHaveText(oracleDigest(second));
  await expect.poll(() => page.workers().length).toBe(1);
  await expect(part(page, "skills")).toHaveCount(0);
});

test("archives that are dropped together are each checked", async ({ page }) => {
  const [one, two] = ["one", "two"].map((name) => skillFiles({ name }));
  const folder = writeFolder("downloads", {
    "a.tgz": tarGz({ ...under("one/", one), ...under("two/", two) }),
    "b.skill": tarGz(skillFiles({ name: "three" })),
    "c.zip": "cut off",
    ".DS_Store": "litter",
  });
  const names = ["a.tgz", "b.skill", "c.zip", ".DS_Store"];
  const { skills } = await drop(page, ...names.map((name) => `${folder}/${name}`));
  expect(skills.map(({ path, valid }) => [path, valid])).toEqual([
    ["a.tgz/one", true],
    ["a.tgz/two", true],
    ["b.skill", true],
    ["c.zip", false],
  ]);
  await button(page, "two").click();
  await expect(part(page, "digest")).toHaveText(oracleDigest(writeFolder("two", two)));
  await button(page, "All skills").click();
  await button(page, "Clear").click();
  await expect(part(page, "skills")).toHaveCount(0);
});

test("a file that changes on disk costs neither the table nor an edit", async ({ page }) => {
  const files = {
    ...under("a/", skillFiles({ name: "a" })),
    ...under("b/", skillFiles({ name: "b" })),
  };
  const folder = writeFolder("repo", files);
  await drop(page, folder);
  await button(page, "a").click();
  await button(page, "Edit SKILL.md").click();
  await page.getByRole("textbox", { name: "SKILL.md" }).press("ControlOrMeta+End");
  await page.keyboard.type("More.");
  await button(page, "All skills").click();
  rmSync(`${folder}/b/SKILL.md`);
  await button(page, "b").click();
  await expect(page.getByText(/cannot read .*b\/SKILL.md/)).toBeVisible();
  await expect(rows(page)).toHaveCount(2);
  await button(page, "a").click();
  await expect(page.getByText("include your changes")).toBeVisible();
});
