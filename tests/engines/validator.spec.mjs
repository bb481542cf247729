// The validator, its form and signing in, in Firefox and WebKit.
import { readFileSync, writeFileSync } from "node:fs";
import { By } from "selenium-webdriver";
import { oracleDigest, repo, under, writeFile, writeFolder } from "../support/disk.mjs";
import { ENGINE_NAMES, startEngine } from "../support/engines.mjs";
import { digestOf, expect, skillFiles, tarGz, test, unique } from "../support/registry.mjs";
import { htmlPage, serveSite } from "../support/site.mjs";

const POLICY = /^Content-Security-Policy: (.*)$/m.exec(
  readFileSync(repo("docs/element.md"), "utf8"),
)[1];
const MORE = {
  "references/caf\u00e9.md": "Text.\r\n",
  "assets/.hidden": "",
  "scripts/a": "#!/bin/sh\n",
};
const FILES = skillFiles({ name: "notes", files: MORE });

for (const engine of ENGINE_NAMES) {
  test.describe(engine, () => {
    let browser, dropOn, stop;
    test.beforeAll(async () => ({ browser, dropOn, stop } = await startEngine(engine)));
    test.afterAll(() => stop?.());
    test.afterEach(async () => {
      const info = test.info();
      if (info.status === info.expectedStatus) return;
      writeFileSync(info.outputPath("screen.png"), await browser.takeScreenshot(), "base64");
    });

    /** The first match with `text`, in the page or in the element, once there is one. */
    const find = (selector, text = "", { visible = true } = {}) => {
      const look = (selector, text, visible) =>
        [document, document.querySelector("skill-validator")?.shadowRoot]
          .flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])])
          .find((it) => it.textContent.includes(text) && (!visible || it.checkVisibility()));
      return browser.wait(
        () => browser.executeScript(look, selector, text, visible),
        30_000,
        `no ${selector} with "${text}"`,
      );
    };
    const press = async (label) => (await find("button, summary, a", label)).click();
    // Neither driver can choose a folder.
    const pick = async (file) =>
      (await find("input[multiple]", "", { visible: false })).sendKeys(file);
    const showsDigestOf = (files) =>
      find('[part="digest"]', oracleDigest(writeFolder("notes", files)));

    test("a picked archive has the same digest, and can be fixed and edited", async ({
      registry,
    }) => {
      await browser.get(`${registry.url}/validate`);
      await pick(
        writeFile("notes.tgz", tarGz({ ...FILES, "SKILL.md": `\ufeff${FILES["SKILL.md"]}` })),
      );
      await press("Apply 1 fix");
      await showsDigestOf(FILES);
      await press("Edit SKILL.md");
      await find(".cm-content", "name: notes");
      await browser.actions().sendKeys("x").perform();
      await showsDigestOf({ ...FILES, "SKILL.md": `x${FILES["SKILL.md"]}` });
      await press("Undo all changes");
      await find("button", "Restore my changes");
    });

    test("a drop has the same digest, or says that the browser kept it", async ({ registry }) => {
      for (const dropped of [writeFolder("notes", FILES), writeFile("notes.tgz", tarGz(FILES))]) {
        await browser.get(`${registry.url}/validate`);
        await dropOn(await find('[part="drop-zone"]'), dropped);
        // WebKitGTK gives no page a dropped file.
        if (engine === "WebKit") await find('[part="alert"]', "a link, and no file");
        else await showsDigestOf(FILES);
      }
    });

    test("Back leads from a repository's skill to its table", async ({ registry }) => {
      await browser.get(`${registry.url}/validate`);
      const files = {
        ...under("notes/", FILES),
        ...under("other/", skillFiles({ name: "other" })),
      };
      await pick(writeFile("repo.tgz", tarGz(files)));
      await press("notes");
      await showsDigestOf(FILES);
      await browser.navigate().back();
      await press("other");
      await press("All skills");
      await find("h2", "2 skills");
    });

    test("another site's form is blocked by an error, and sends the package", async ({
      registry,
    }) => {
      const html = htmlPage(`
        <script type="module" src="${registry.url}/embed/v1/skill-validator.js"></script>
        <form method="post" enctype="multipart/form-data">
          <button>Send</button><skill-validator name="package" required></skill-validator>
        </form>`);
      const allowed = POLICY.replaceAll("https://skills.example.com", registry.url);
      const headers = { "Content-Security-Policy": `default-src 'none'; ${allowed}` };
      const { url, forms } = await serveSite(writeFolder("site", { "index.html": html }), headers);
      await browser.get(url);
      await find("p", "uploaded when you send this form");
      await press("Send");
      await pick(writeFile("SKILL.md", "No frontmatter."));
      await find('[part="status"]', "Not valid");
      await press("Send");

      await pick(writeFile("notes.tgz", tarGz(FILES)));
      await showsDigestOf(FILES);
      await press("Send");
      await expect.poll(() => forms.length).toBe(1);
      const sent = forms[0].get("package");
      expect(sent.name).toBe("notes.zip");
      expect(digestOf(Buffer.from(await sent.arrayBuffer()))).toBe(
        oracleDigest(writeFolder("notes", FILES)),
      );
    });

    test("a person signs in, publishes, reads the skill and signs out", async ({ registry }) => {
      const publisher = unique("team");
      await browser.get(`${registry.url}/sign-in?next=/validate`);
      await browser.findElement(By.id("token")).sendKeys(registry.token);
      await (await find("main button", "Sign in")).click();
      await find("h1", "Check and publish");
      await pick(writeFile("notes.tgz", tarGz(FILES)));
      await press("Publish…");
      await (await find("#publisher")).sendKeys(publisher);
      await (await find("form button", "Publish")).click();
      await find("strong", "Published as version 1");
      const { digest } = await registry.api(`/skills/${publisher}/notes`);
      expect(digest).toBe(oracleDigest(writeFolder("notes", FILES)));

      await press(`@${publisher}/notes`);
      await (await find(".tabs a", "Files")).click();
      await find(".frontmatter", "name: notes");
      await (await find(".masthead summary")).click();
      await press("Sign out");
      await find(".masthead a", "Sign in");
    });
  });
}
