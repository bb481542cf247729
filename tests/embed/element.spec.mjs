// <skill-validator> on a third-party site, loaded from the registry under the documented CSP.
import { readFileSync } from "node:fs";
import { oracleDigest, repo, under, writeFolder } from "../support/disk.mjs";
import { digestOf, expect, skillFiles, test as base } from "../support/registry.mjs";
import { htmlPage, serveSite } from "../support/site.mjs";
import { button, complaints, drop, dropOn, part } from "../support/validator.mjs";

const MANUAL = readFileSync(repo("docs/element.md"), "utf8");
const POLICY = /^Content-Security-Policy: (.*)$/m.exec(MANUAL)[1];
const FILES = skillFiles({ name: "notes", files: { "scripts/run.sh": "#!/bin/sh\n" } });
const valid = () => writeFolder("notes", FILES);

const test = base.extend({
  /** Opens a page that has the element in a form, and returns the site that serves it. */
  open: ({ page, registry }, use) =>
    use(async (attributes = "", policy = POLICY) => {
      const html = htmlPage(`
        <script type="module" src="${registry.url}/embed/v1/skill-validator.js"></script>
        <form method="post" enctype="multipart/form-data">
          <skill-validator name="package" ${attributes}><p>No script</p></skill-validator>
          <button>Send</button><button type="reset">Reset</button>
        </form>`);
      const allowed = policy.replaceAll("https://skills.example.com", registry.url);
      const headers = { "Content-Security-Policy": `default-src 'none'; ${allowed}` };
      const site = await serveSite(writeFolder("site", { "index.html": html }), headers);
      await page.goto(site.url);
      await part(page, "drop-zone").waitFor();
      return site;
    }),
});

const element = (page) => page.locator("skill-validator");
const obstacle = (page) => element(page).evaluate((node) => node.validationMessage);

test("a real drop is checked in a worker, and nothing is sent anywhere", async ({
  page,
  open,
  registry,
}) => {
  const heard = complaints(page);
  await open();
  await expect(page.getByText("No script")).toBeHidden();
  expect(page.workers()).toEqual([]);
  const requests = [];
  page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));

  const folder = valid();
  const report = await drop(page, folder);
  expect(report.skills).toMatchObject([{ valid: true, digest: oracleDigest(folder) }]);
  expect(await element(page).evaluate((node) => node.report)).toEqual(report);
  await expect(part(page, "host")).toHaveCount(16);
  await expect(part(page, "host").first()).toContainText("Claude Code");
  await button(page, "Edit SKILL.md").click();
  await page.getByRole("textbox").fill("---\nname: Bad\n---\n");
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();

  expect(page.workers()).toHaveLength(1);
  const own = new RegExp(`^GET (blob:|${registry.url}/embed/v1/[\\w-]+\\.(js|wasm)$)`);
  expect(requests.filter((request) => !own.test(request))).toEqual([]);
  expect(heard).toEqual([]);
});

test("an invalid skill blocks its form, and a valid one submits its package", async ({
  page,
  open,
}) => {
  const { forms } = await open("required");
  const blocked = async (reason) => {
    expect(await obstacle(page)).toMatch(reason);
    await button(page, "Send").click();
    await expect(button(page, "Choose a folder")).toBeFocused();
  };
  await expect(part(page, "drop-zone")).toContainText("uploaded when you send this form");
  await blocked(/Choose a skill/);
  await drop(page, writeFolder("notes", skillFiles({ name: "Other" })));
  await blocked(/not valid.*Other/);
  await drop(page, writeFolder("repo", { ...under("notes/", FILES), ...under("other/", FILES) }));
  await blocked(/Choose one of the skills/);

  const entries = await page.evaluate(() => history.length);
  await button(page, "notes").first().click();
  await expect(part(page, "digest")).toBeVisible();
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await button(page, "Send").click();
  await expect.poll(() => forms.length).toBe(1);
  const sent = forms[0].get("package");
  expect([sent.name, sent.type]).toEqual(["notes.zip", "application/zip"]);
  expect(digestOf(Buffer.from(await sent.arrayBuffer()))).toBe(oracleDigest(valid()));
});

test("a form cannot be sent while its skill is being checked", async ({ page, open }) => {
  await open();
  const states = await element(page).evaluate(async (node, text) => {
    const before = node.checkValidity();
    const checking = node.check([new File([text], "SKILL.md")]);
    return [before, node.checkValidity(), (await checking).skills[0].valid, node.checkValidity()];
  }, FILES["SKILL.md"]);
  expect(states).toEqual([true, false, true, true]);
});

test("`hosts` narrows the grid, and each one must load the skill", async ({ page, open }) => {
  await open('hosts="codex, ziggs"');
  await drop(page, valid());
  await expect(part(page, "host")).toHaveText([/Ziggs.*Rejects/, /Codex.*Loads/]);
  await expect(part(page, "status")).toHaveText("Not for Ziggs");
  expect(await obstacle(page)).toMatch(/Ziggs.*scripts\/run\.sh/);

  await element(page).evaluate((node) => (node.hosts = "codex"));
  await expect(part(page, "host")).toHaveCount(1);
  expect(await obstacle(page)).toBe("");

  await element(page).evaluate((node) => (node.hosts = "codx"));
  await expect(page.getByRole("alert")).toContainText("codx");
  expect(await obstacle(page)).toContain("codx");
  await button(page, "Dismiss").click();
  expect(await obstacle(page)).toBe("");
});

test("`rule-docs` links each finding to its page", async ({ page, open }) => {
  await open('rule-docs="https://skills.example.com/rules/"');
  await drop(page, writeFolder("other", FILES));
  const link = page.getByRole("link", { name: "folder-mismatch" });
  await expect(link).toHaveAttribute("href", "https://skills.example.com/rules/folder-mismatch");
});

test("properties that were set before the script loaded still count", async ({ page, open }) => {
  await open();
  const state = await page.evaluate(() => {
    // An element of another document is not upgraded until it is put in this one.
    const early = document.implementation.createHTMLDocument().createElement("skill-validator");
    document.body.append(Object.assign(early, { hosts: "codex", required: true }));
    return [early.getAttribute("hosts"), early.validity.valueMissing];
  });
  expect(state).toEqual(["codex", true]);
});

test("a reset or a removal forgets the skill and ends the worker, and a move does not", async ({
  page,
  open,
}) => {
  await open();
  const selected = await page.evaluateHandle(() => {
    const names = [];
    document.addEventListener("skill-select", ({ detail }) => names.push(detail?.name ?? null));
    return names;
  });
  await drop(page, valid());
  await element(page).evaluate((node) => node.parentNode.append(node));
  await expect(part(page, "digest")).toBeVisible();
  await button(page, "Reset").click();
  await expect(part(page, "digest")).toHaveCount(0);
  expect(await selected.jsonValue()).toEqual(["notes", null]);
  await expect(element(page).evaluate((node) => node.package())).rejects.toThrow("No skill");

  await drop(page, valid());
  await element(page).evaluate((node) => node.remove());
  await expect.poll(() => page.workers().length).toBe(0);
});

test("a disabled element takes no drop, and does not block its form", async ({ page, open }) => {
  const { forms } = await open("required disabled");
  await expect(button(page, "Choose a folder")).toBeDisabled();
  await dropOn(part(page, "drop-zone"), valid());
  await button(page, "Send").click();
  await expect.poll(() => forms.length).toBe(1);
  expect([forms[0].has("package"), page.workers()]).toEqual([false, []]);
});

test("a page themes it by properties and parts, and cannot by other rules", async ({
  page,
  open,
}) => {
  await open();
  await page.evaluate(() => {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync(`
      skill-validator { --skillpin-accent: rgb(1, 2, 3) }
      skill-validator::part(digest) { color: rgb(4, 5, 6) }
      section, code { display: none }`);
  });
  await drop(page, valid());
  await expect(button(page, "Download package")).toHaveCSS("background-color", "rgb(1, 2, 3)");
  await expect(part(page, "digest")).toHaveCSS("color", "rgb(4, 5, 6)");
  await expect(part(page, "digest")).toBeVisible();
});

for (const needed of ["blob:", "'wasm-unsafe-eval'", "connect-src"]) {
  test(`a policy without ${needed} gets a message, and not a hang`, async ({ page, open }) => {
    await open("", POLICY.replace(needed, needed === "connect-src" ? "img-src" : ""));
    await dropOn(part(page, "drop-zone"), valid());
    await expect(page.getByRole("alert")).toContainText("Content-Security-Policy");
  });
}
