// Browsing and searching.
import { gzipSync } from "node:zlib";
import {
  button,
  cards,
  expect,
  layoutShift,
  link,
  skillFiles,
  test,
  unique,
} from "../support/store.mjs";

const NO_SCRIPT = { javaScriptEnabled: false };

async function search(page, words) {
  await page.getByRole("searchbox").fill(words);
  await button(page, "Search").click();
}

test("a skill is found and read without JavaScript", async ({ registry, visitor }) => {
  const publisher = unique("acme");
  const skill = skillFiles({ description: "Sorts quinces by ripeness.", more: "license: MIT" });
  const { name } = await registry.publish(publisher, skill);

  const page = await visitor(null, NO_SCRIPT);
  await page.goto("/");
  await search(page, "quinc");
  await link(page, name).click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`@${publisher}/${name}`);
  for (const fact of ["Sorts quinces by ripeness.", "MIT", "Up to 1 KiB"]) {
    await expect(page.getByRole("main")).toContainText(fact);
  }
  await link(page, `@${publisher}`).click();
  await expect(cards(page)).toHaveText([name]);
});

test("paging reaches every skill once, in the order that was picked", async ({
  registry,
  visitor,
}) => {
  const publisher = unique("acme");
  const names = Array.from({ length: 26 }, (_, index) => `skill-${String(index).padStart(2, "0")}`);
  for (const name of names) await registry.publish(publisher, skillFiles({ name }));

  const page = await visitor(null, NO_SCRIPT);
  await page.goto(`/@${publisher}`);
  await expect(cards(page).first()).toHaveText(names.at(-1));
  await page.getByText("Sort: Newest").click();
  await link(page, "Name").click();
  await expect(cards(page)).toHaveText(names.slice(0, 24));
  await link(page, "Next page").click();
  await expect(cards(page)).toHaveText(names.slice(24));
  await expect(link(page, "Next page")).toHaveCount(0);
  await link(page, "Previous page").click();
  await expect(cards(page)).toHaveText(names.slice(0, 24));
});

test("filters narrow the cards, and outlast a search", async ({ registry, visitor }) => {
  const publisher = unique("acme");
  const skills = { plain: {}, scripted: { "scripts/a.sh": "" }, licensed: { LICENSE: "MIT" } };
  for (const [name, files] of Object.entries(skills)) {
    await registry.publish(publisher, skillFiles({ name, files }));
  }

  const page = await visitor(null, NO_SCRIPT);
  await page.goto(`/@${publisher}?sort=name`);
  await expect(page.getByRole("article").first()).toContainText("Claude Code");
  await page.getByText("Loads in any host").click();
  await link(page, "Magec").click();
  await expect(cards(page)).toHaveText(["plain", "scripted"]);
  await search(page, "release");
  await expect(cards(page)).toHaveText(["plain", "scripted"]);
  await link(page, "Instructions only").click();
  await expect(cards(page)).toHaveText(["plain"]);
  await link(page, "Instructions only").click();
  await expect(cards(page)).toHaveText(["plain", "scripted"]);
});

test("HTML in a description or a search stays text", async ({ registry, visitor }) => {
  const html = `"></title></textarea><img src=x onerror=alert(1)> <b>bold</b> &amp;`;
  const skill = skillFiles({ description: html, more: `license: ${JSON.stringify(html)}` });
  const { publisher, name } = await registry.publish(unique("acme"), skill, {
    store_description: html,
  });

  const page = await visitor(registry.token);
  for (const path of [
    `/@${publisher}`,
    `/@${publisher}/${name}`,
    `/@${publisher}/${name}/settings`,
  ]) {
    await page.goto(path);
    await expect(page.getByText(html).first()).toBeVisible();
    await expect(page.locator("b, img[src=x]")).toHaveCount(0);
  }
  await expect(page.getByLabel("Store description")).toHaveValue(html);

  await page.goto("/");
  for (const words of [html, `a" OR NEAR(b) * -c name:d`]) {
    await search(page, words);
    await expect(page.getByRole("searchbox")).toHaveValue(words);
    await expect(page).toHaveTitle(`Search: ${words} · Skillpin`);
    await expect(page.locator("b, img[src=x]")).toHaveCount(0);
  }
});

test("an empty store and an empty search each say what to do", async ({ ownRegistry, visitor }) => {
  const page = await visitor(null, { at: await ownRegistry() });
  await page.goto("/");
  await expect(page.getByRole("main")).toContainText("No skills yet");
  await search(page, "nothing");
  await expect(page.getByRole("main")).toContainText("No skill matches");
  await link(page, "see every skill").click();
  await expect(page.getByRole("searchbox")).toBeEmpty();
});

test("the catalog loads no script or wasm, is small and does not shift", async ({
  registry,
  visitor,
}) => {
  await registry.publish(unique("acme"), skillFiles());
  const page = await visitor();
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.goto("/");

  expect(responses.map((it) => it.url()).filter((url) => /\.(js|wasm)$/.test(url))).toEqual([]);
  const bodies = await Promise.all(responses.map((response) => response.body()));
  expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThan(100_000);
  expect(await layoutShift(page)).toBe(0);
});
