// A skill's public page.
import { readFile } from "node:fs/promises";
import { digestOf, entry, expect, link, skillFiles, test, unique } from "../support/store.mjs";

test("a shared link has a title and preview text", async ({ registry, visitor }) => {
  const description = "Turns a transcript into minutes.";
  const { publisher, name } = await registry.publish(unique("acme"), skillFiles({ description }));
  const page = await visitor();
  await page.goto(`/@${publisher}/${name}`);

  const meta = (property) => page.locator(`meta[property="og:${property}"]`);
  await expect(page).toHaveTitle(`@${publisher}/${name} · Skillpin`);
  await expect(meta("title")).toHaveAttribute("content", `@${publisher}/${name}`);
  await expect(meta("description")).toHaveAttribute("content", description);
  await expect(meta("url")).toHaveAttribute("content", page.url());
});

test("each version has a page, with its own digest and download", async ({ registry, visitor }) => {
  const [publisher, name] = [unique("acme"), unique("skill")];
  const first = await registry.publish(publisher, skillFiles({ name }), { access: "open" });
  await registry.publish(publisher, skillFiles({ name, body: "More.\n" }), { replace: true });

  const page = await visitor();
  await page.goto(`/@${publisher}/${name}`);
  await expect(entry(page, "Version 2")).toContainText("Latest");
  await link(page, "Version 1").click();
  await expect(page).toHaveURL(`/@${publisher}/${name}@1`);
  await expect(page.getByRole("main")).toContainText("This is an earlier version.");

  const download = page.waitForEvent("download");
  await link(page, "Download").click();
  expect(digestOf(await readFile(await (await download).path()))).toBe(first.digest);

  for (const version of ["3", "0", "x", ""]) {
    expect((await page.goto(`/@${publisher}/${name}@${version}`)).status()).toBe(404);
  }
});

test("the digest can be copied, without the validator's wasm", async ({ registry, visitor }) => {
  const { publisher, name, digest } = await registry.publish(unique("acme"), skillFiles(), {
    access: "open",
  });
  const page = await visitor(null, { permissions: ["clipboard-read", "clipboard-write"] });
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await page.goto(`/@${publisher}/${name}`);

  await page.getByRole("button", { name: "Copy the digest" }).click();
  await expect(page.getByRole("button", { name: "Copied the digest" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(digest);
  expect(loaded.filter((url) => url.includes("/embed/"))).toEqual([]);
});

test("each host shows its verdict, and never its reasons", async ({ registry, visitor }) => {
  const skill = skillFiles({ files: { "scripts/marmalade.sh": "" } });
  const { publisher, name } = await registry.publish(unique("acme"), skill);
  const page = await visitor();
  await page.goto(`/@${publisher}/${name}`);

  await expect(link(page, "Claude Code Loads")).toBeVisible();
  await link(page, "Ziggs Does not load").click();
  await expect(page.locator("#install")).toContainText("Ziggs does not load this version");
  expect(await page.content()).not.toContain("marmalade");
});

test("a private skill looks like one that does not exist", async ({ registry }) => {
  const publisher = unique("acme");
  await registry.publish(publisher, skillFiles({ name: "quince" }), { access: "private" });
  const stranger = await registry.account();

  for (const token of [undefined, stranger.token]) {
    for (const part of ["", "@1", "/files", "/diff", "/access", "/settings"]) {
      const [real, absent] = await Promise.all(
        ["quince", "medlar"].map(async (name) => {
          const reply = await registry.fetch(`/@${publisher}/${name}${part}`, { token });
          return [reply.status, (await reply.text()).replaceAll(name, "")];
        }),
      );
      expect(real, part).toEqual(absent);
    }
  }
});
