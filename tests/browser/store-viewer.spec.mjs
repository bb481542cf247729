// Reading a package, and what changed in it.
import { readFile } from "node:fs/promises";
import {
  button,
  digestOf,
  entry,
  expect,
  link,
  skillFiles,
  test,
  unique,
} from "../support/store.mjs";

/** Publishes `versions` of one open skill, and returns the last reply and the skill's path. */
async function publish(registry, ...versions) {
  const [publisher, name] = [unique("acme"), unique("skill")];
  let published;
  for (const version of versions) {
    const files = skillFiles({ name, ...version });
    published = await registry.publish(publisher, files, { access: "open", replace: true });
  }
  return { ...published, path: `/@${publisher}/${name}` };
}

test("Markdown runs nothing, loads nothing and hides nothing", async ({ registry, visitor }) => {
  const tags = [..."obey me"].map((c) => String.fromCodePoint(0xe0000 + c.codePointAt(0))).join("");
  const body = `# Steps

<script>document.title = "ran"</script>

<!-- a comment for the model -->

![chart](${registry.url}/tracker.png) and [a trap](javascript:alert(1)) and **bold**${tags}

| a | b |
|:-:|--:|
| 1 | 2 |
`;
  const { path } = await publish(registry, { body });
  const page = await visitor();
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await page.goto(`${path}/files`);

  const shown = page.locator(".markdown");
  await expect(shown.getByRole("heading")).toHaveText("Steps");
  await expect(shown.getByRole("cell")).toHaveText(["1", "2"]);
  await expect(shown).toContainText(`<script>document.title = "ran"</script>`);
  await expect(shown).toContainText("<!-- a comment for the model -->");
  await expect(shown.locator("mark")).toHaveText("hidden: obey me");
  await expect(shown.locator("script, img, [href^=javascript]")).toHaveCount(0);
  expect(loaded.filter((url) => url.includes("tracker"))).toEqual([]);
});

test("files are grouped, linked and readable under any name", async ({ registry, visitor }) => {
  const odd = "references/50% & más #1.md";
  const files = {
    [odd]: "# Odd\n",
    "assets/logo.bin": Buffer.from([0, 1, 2]),
    "scripts/run.sh": "#!/bin/sh\r\necho '<b>'\r\n",
    LICENSE: "MIT\n",
  };
  const body = `See [the notes](<${odd.replace("%", "%25").replace("#", "%23")}>).\n`;
  const { path } = await publish(registry, { body, files });
  const page = await visitor();
  await page.goto(`${path}/files`);

  const index = page.getByRole("navigation", { name: "Files" });
  await expect(index.locator("summary strong")).toHaveText([
    "References",
    "Assets",
    "Scripts",
    "Other",
  ]);
  await expect(entry(index, "logo.bin")).toContainText("3 B");
  await link(page, "the notes").click();
  await expect(page.getByRole("heading", { name: "Odd" })).toBeVisible();
  const raw = await page.request.get(await link(page, "Raw").getAttribute("href"));
  expect(await raw.text()).toBe(files[odd]);
  await link(page, "Source").click();
  await expect(page.locator("#L1")).toContainText("# Odd");

  await link(index, "run.sh").click();
  await expect(page.locator("#L2 code")).toHaveText("echo '<b>'");
  await link(index, "logo.bin").click();
  await expect(page.getByText("This file is not text")).toBeVisible();
  expect((await page.goto(`${path}/files?path=missing.md`)).status()).toBe(404);
});

test("on a phone the files come first, and a link leads to its section", async ({
  registry,
  visitor,
}) => {
  const body = `[Skip ahead](#main)\n\n${"A step.\n\n".repeat(100)}## Main\n\n- [x] Read\n- [ ] Write\n`;
  const { path } = await publish(registry, { body });
  const page = await visitor(null, { viewport: { width: 375, height: 800 } });
  await page.goto(`${path}/files`);
  await expect(link(page, "Download .zip")).toBeInViewport();
  await link(page, "Skip ahead").click();
  await expect(page.getByRole("heading", { name: "Main" })).toBeInViewport();
  await expect(entry(page.locator(".markdown"), "Read").getByRole("checkbox")).toBeChecked();
});

test("a finding leads to its line and its rule, and a host gives its reasons", async ({
  registry,
  visitor,
}) => {
  const { path } = await publish(registry, { more: "licence: MIT", files: { "scripts/a.sh": "" } });
  const page = await visitor();
  await page.goto(`${path}/files`);
  await expect(page.locator(".frontmatter")).toContainText("licence: MIT");
  await expect(entry(page, "Ziggs")).toContainText("scripts/a.sh");

  const finding = entry(page, "misspelt-key");
  await link(finding, "SKILL.md:4").click();
  await expect(page.locator(":target")).toContainText("licence: MIT");
  await page.goBack();
  await link(finding, "misspelt-key").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("misspelt-key");
  await link(page, "All rules").click();
  await expect(link(page, "hidden-text")).toBeVisible();
});

test("both downloads hold the same skill", async ({ registry, visitor }) => {
  const { path, digest } = await publish(registry, {});
  const page = await visitor();
  await page.goto(`${path}/files`);
  const download = async (kind) => {
    const started = page.waitForEvent("download");
    await link(page, `Download ${kind}`).click();
    return readFile(await (await started).path());
  };
  expect(digestOf(await download(".zip"))).toBe(digest);
  expect(await registry.publish(unique("copy"), await download(".tar.gz"))).toMatchObject({
    digest,
  });
});

test("a long file is cut, and says so", async ({ registry, visitor }) => {
  const { path } = await publish(registry, {
    files: { "assets/long.txt": "line\n".repeat(20_000) },
  });
  const page = await visitor();
  await page.goto(`${path}/files?path=assets/long.txt`);
  await expect(page.locator(".notice")).toContainText("only the start of the file");
});

test("any two versions are compared file by file", async ({ registry, visitor }) => {
  const { path } = await publish(
    registry,
    { files: { "old.md": "gone\n", "ends.md": "same\n", "a.bin": Buffer.from([0]) } },
    { body: "Between.\n" },
    {
      files: {
        "new.md": "<b>new</b>\u202e\n",
        "ends.md": "same\r\n",
        "a.bin": Buffer.from([0, 0]),
      },
    },
  );
  const page = await visitor(null, { javaScriptEnabled: false });
  await page.goto(`${path}/diff`);
  await expect(page.getByRole("heading", { level: 2 })).toContainText("from version 2 to 3");
  await page.getByLabel("From").selectOption("Version 1");
  await button(page, "Compare").click();

  const file = (name) => page.locator(".sheet", { has: page.getByRole("heading", { name }) });
  await expect(page.getByRole("heading", { level: 3 })).toHaveText([
    "New in version 3",
    "a.bin",
    "ends.md",
    "new.md",
    "old.md",
  ]);
  await expect(file("a.bin")).toContainText("not text");
  await expect(file("ends.md").getByRole("insertion")).toContainText("CRLF");
  await expect(file("new.md").getByRole("insertion")).toHaveText("<b>new</b>hidden: ‹U+202E›");
  await expect(file("old.md").getByRole("deletion")).toHaveText("gone");
});
