// Files that a browser hides in a dropped folder, and drops other than a single skill's folder.
import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { cliReport, output, under, writeFile, writeFolder } from "../support/disk.mjs";
import { expect, skillFiles, tarGz, test } from "../support/registry.mjs";
import { button, drop, part } from "../support/validator.mjs";

/** Creates a repository with one skill, whose `references` folder holds only a symlink. */
function linking() {
  const root = writeFolder("tools", {
    ".git/HEAD": "",
    "common/tone.md": "Be brief.\n",
    ...under("notes/", skillFiles({ name: "notes" })),
  });
  mkdirSync(path.join(root, "notes/references"));
  symlinkSync("../../common/tone.md", path.join(root, "notes/references/tone.md"));
  return root;
}

test("a folder that lost its links says so before it is published, and its archive is whole", async ({
  page,
  registry,
}) => {
  await registry.signIn(page);
  await page.goto("/validate");
  const root = linking();
  const { skills } = await drop(page, path.join(root, "notes"));
  expect(skills[0].findings).toMatchObject([{ rule: "arrived-empty", file: "references" }]);
  await expect(part(page, "gaps")).toContainText("1 folder arrived empty: notes/references.");
  await expect(part(page, "gaps")).toContainText("hides links from a page");
  await page.getByText("Publish…").click();
  await expect(
    page.getByRole("form", { name: "Publish" }).getByText("has no such gap"),
  ).toBeVisible();

  output("tar", ["czf", `${root}.tgz`, "-C", path.dirname(root), "tools"]);
  expect((await drop(page, `${root}.tgz`)).skills[0].digest).toBe(cliReport(root).skills[0].digest);
  await expect(part(page, "digest")).toBeVisible();
  await expect(page.getByText("has no such gap")).toHaveCount(0);
});

test("Safari is said to hide dot-files too", async ({ page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." }),
  );
  await page.goto("/validate");
  await drop(page, writeFolder("notes", skillFiles({ name: "notes" })));
  await expect(part(page, "gaps")).toContainText("dot-files");
});

test("a folder and an archive are both checked, and a picture is not a skill", async ({ page }) => {
  await page.goto("/validate");
  const folder = writeFolder("a", skillFiles({ name: "a" }));
  const both = await drop(page, folder, writeFile("b.tgz", tarGz(skillFiles({ name: "b" }))));
  expect(both.skills.map(({ name, valid }) => [name, valid])).toEqual([
    ["a", true],
    ["b", true],
  ]);

  await drop(page, writeFile("logo.png", await page.screenshot()));
  await expect(part(page, "finding")).toContainText("this file is not a skill");
  await expect(button(page, "Edit SKILL.md")).toHaveCount(0);
});

test("the outer skill is shown at once, and those within it are a click away", async ({ page }) => {
  await page.goto("/validate");
  await drop(
    page,
    writeFolder("a", skillFiles({ name: "a", files: { "b/SKILL.md": "No fields.\n" } })),
  );
  await expect(part(page, "summary").getByText("Valid", { exact: true })).toBeVisible();
  await button(page, "All skills").click();
  await expect(part(page, "skills")).toContainText("a/b, within a");
});

test("a package is not offered with a file that the repository ignores", async ({ page }) => {
  await page.goto("/validate");
  const skill = skillFiles({ name: "a", files: { "customers.csv": "a,b\n" } });
  await drop(
    page,
    writeFolder("tools", { ".git/HEAD": "", ".gitignore": "*.csv", ...under("a/", skill) }),
  );
  await expect(part(page, "summary")).toContainText("ignores customers.csv");
  await expect(button(page, "Download package")).toHaveCount(0);
});

test("a credential is published only by a second, explicit step", async ({ page, registry }) => {
  await registry.signIn(page);
  await page.goto("/validate");
  const body = "Connect to postgres://notes:" + "q7Rk2mVx9Tz4@db.internal/notes.\n";
  await drop(page, writeFolder("leaky", skillFiles({ name: "leaky", body })));
  await page.getByText("Publish…").click();
  await page.getByLabel("Publisher").fill("careless");
  await button(page, "Publish").click();
  await expect(page.getByText("line 6, holds a password in a URL")).toBeVisible();
  await button(page, "Publish with the credential").click();
  await expect(page.getByText("Published as version 1")).toBeVisible();
});
