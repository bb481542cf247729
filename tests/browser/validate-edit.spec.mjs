// Editing and fixing SKILL.md on /validate.
import { oracleDigest, writeFile, writeFolder } from "../support/disk.mjs";
import { digestOf, expect, skillFiles, test } from "../support/registry.mjs";
import { button, complaints, download, drop, dropOn, part } from "../support/validator.mjs";

const editor = (page) => page.getByRole("textbox", { name: "SKILL.md" });
const skill = (text) => writeFolder("notes", { "SKILL.md": text, "references/a.md": "A.\n" });
const named = (name) => skillFiles({ name })["SKILL.md"];

test.beforeEach(({ page }) => page.goto("/validate"));

test("findings follow the typing, and the package holds the edit", async ({ page }) => {
  const heard = complaints(page);
  await drop(page, skill(named("Xnotes")));
  await part(page, "findings").getByRole("button", { name: "SKILL.md:2:7" }).first().click();
  await expect(editor(page)).toBeFocused();
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveText("Xnotes");
  await page.keyboard.press("Delete");

  const digest = oracleDigest(skill(named("notes")));
  await expect(part(page, "status")).toHaveText("Valid");
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveCount(0);
  expect(digestOf((await download(page, "Download package")).bytes)).toBe(digest);

  await button(page, "Undo all changes").click();
  await expect(part(page, "status")).toHaveText("Not valid");
  await expect(editor(page)).toContainText("name: Xnotes");

  await button(page, "Restore my changes").click();
  await expect(part(page, "digest")).toHaveText(digest);
  await expect(editor(page)).toContainText("name: notes");
  expect(heard).toEqual([]);
});

const SAVED_AS = {
  "CRLF and a BOM": [(text) => `\ufeff${text.replaceAll("\n", "\r\n")}`, "\r\n"],
  "mixed endings": [(text) => text.replace("\n", "\r\n"), "\n"],
};
for (const [how, [save, ending]] of Object.entries(SAVED_AS)) {
  test(`an edit changes no other byte of a file with ${how}`, async ({ page }) => {
    const text = save(named("notes"));
    await drop(page, skill(text));
    await button(page, "Edit SKILL.md").click();
    await editor(page).press("ControlOrMeta+End");
    await page.keyboard.type("More.\n");
    const edited = `${text}More.${ending}`;
    // Call `package()` without waiting for a render, to check that it includes pending edits.
    const bytes = await page.locator("skill-validator").evaluate(async (element) => {
      return [...new Uint8Array(await (await element.package()).arrayBuffer())];
    });
    expect(digestOf(Buffer.from(bytes))).toBe(oracleDigest(skill(edited)));
    expect(await download(page, "Download SKILL.md")).toEqual({
      name: "SKILL.md",
      bytes: Buffer.from(edited),
    });
  });
}

test("fixes are applied with one button", async ({ page }) => {
  const text = (value) => `---\nname: notes\ndescription: ${value}\n---\nGo.\n`;
  const about = "Drafts notes. Use when: a release is near";
  await drop(page, writeFolder("notes", { "skill.md": text(about), "references/a.md": "A.\n" }));
  await button(page, "Edit SKILL.md").click();
  await button(page, "Apply 2 fixes").click();
  await expect(part(page, "status")).toHaveText("Valid");
  await expect(editor(page)).toContainText(`"${about}"`);
  await expect(part(page, "digest")).toHaveText(oracleDigest(skill(text(`"${about}"`))));
  await expect(page.getByRole("button", { name: /^Apply/ })).toHaveCount(0);
  await expect(part(page, "findings")).toContainText(/Fixed (?=.*file-name-case).*unquoted-colon/);
});

test("a SKILL.md can be pasted", async ({ page }) => {
  await button(page, "Paste a SKILL.md").click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.insertText(named("notes"));
  const digest = oracleDigest(writeFolder("notes", { "SKILL.md": named("notes") }));
  await expect(part(page, "digest")).toHaveText(digest);
});

test("a file that is not UTF-8 is not opened, since saving would damage it", async ({ page }) => {
  await drop(page, writeFile("SKILL.md", Buffer.from(`${named("notes")}Café`, "latin1")));
  await expect(part(page, "findings")).toContainText("not-utf8");
  await expect(button(page, "Edit SKILL.md")).toHaveCount(0);
});

test("nothing discards an edit unasked, and a download has the last keystroke", async ({
  page,
}) => {
  const asked = [];
  page.on("dialog", (dialog) => (asked.push(dialog.type()), dialog.dismiss()));
  await drop(page, skill(named("notes")));
  await button(page, "Edit SKILL.md").click();
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type("More.");
  await button(page, "Paste a SKILL.md").click();
  await button(page, "Clear").click();
  await dropOn(part(page, "drop-zone"), skill(named("other")));
  await expect.poll(() => asked).toHaveLength(3);
  await page.evaluate(() => location.reload());
  await expect.poll(() => asked).toEqual(["confirm", "confirm", "confirm", "beforeunload"]);
  await expect(editor(page)).toContainText("More.");

  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type("!");
  const { bytes } = await download(page, "Download package");
  expect(digestOf(bytes)).toBe(oracleDigest(skill(`${named("notes")}More.!`)));
  await page.reload();
  expect(asked).toHaveLength(4);
});
