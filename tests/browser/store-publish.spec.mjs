// Publishing from the validator.
import { button, choose, expect, link, open, skillFiles, test, unique } from "../support/store.mjs";

const form = (page) => page.getByRole("form", { name: "Publish" });

async function start(page, files) {
  await page.goto("/validate");
  await choose(page, files);
  await open(page, "Publish");
}

test("the preview is what the public gets, and nothing is sent before", async ({
  registry,
  visitor,
}) => {
  const [publisher, name] = [unique("acme"), unique("skill")];
  const page = await visitor(registry.token);
  const requests = [];
  page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await start(page, skillFiles({ name, description: "Use when the user mentions quinces." }));

  const advice = page.getByText("tells an agent when to load it");
  await expect(advice).toBeVisible();
  await page.getByLabel("Publisher", { exact: true }).fill(` @${publisher.toUpperCase()} `);
  await page.getByRole("radio", { name: /^Listed/ }).check();
  await page.getByLabel("Store description").fill("Grades fruit.");
  await expect(advice).toBeHidden();
  await expect(page.getByRole("article")).toContainText("Grades fruit.");
  const previewed = await page.getByRole("article").innerText();
  expect(requests.filter((it) => !it.startsWith("GET") || it.includes(name))).toEqual([]);

  const digest = await page.locator("[part=digest]").innerText();
  await button(form(page), "Publish").click();
  await expect(form(page).getByRole("status")).toContainText("Published as version 1");
  await expect(form(page).getByRole("status")).toContainText(digest);
  await link(page, `@${publisher}/${name}`).click();
  await expect(page).toHaveURL(`/@${publisher}/${name}`);

  const stranger = await visitor();
  await stranger.goto(`/@${publisher}`);
  expect((await stranger.getByRole("article").innerText()).replace(" · v1", "")).toBe(previewed);
  expect(await stranger.content()).not.toContain("quinces");
});

test("a taken name offers Replace, which keeps a private skill private", async ({
  registry,
  visitor,
}) => {
  const [publisher, name] = [unique("acme"), unique("skill")];
  await registry.publish(publisher, skillFiles({ name }), {
    access: "private",
    store_description: "Kept.",
  });
  const member = await registry.account({ publisher, role: "publisher" });
  const latest = () => registry.api(`/skills/${publisher}/${name}`);

  const page = await visitor(member.token);
  await start(page, skillFiles({ name, body: "Something new.\n" }));
  await button(form(page), "Publish").click();
  await expect(form(page)).toContainText(`@${publisher}/${name} already exists`);
  await expect(page.getByRole("radio", { name: /^Private/ })).toBeChecked();
  await expect(page.getByRole("article")).toContainText("Kept.");
  await button(page, "Cancel").click();
  expect(await latest()).toMatchObject({ version: 1 });

  await button(form(page), "Publish").click();
  await button(page, "Replace").click();
  await expect(form(page)).toContainText("Published as version 2");
  expect(await latest()).toMatchObject({ version: 2, access: "private", description: "Kept." });

  await start(page, skillFiles({ name, description: "Its own." }));
  await button(form(page), "Publish").click();
  await expect(page.getByLabel("Store description")).toHaveValue("Kept.");
  await page.getByLabel("Store description").clear();
  await button(page, "Replace").click();
  await expect(form(page)).toContainText("Published as version 3");
  expect(await latest()).toMatchObject({ description: "Its own." });
});

test("the same bytes again change nothing", async ({ registry, visitor }) => {
  const skill = skillFiles();
  const { publisher } = await registry.publish(unique("acme"), skill);
  const page = await visitor(registry.token);
  await start(page, skill);
  await page.getByLabel("Publisher", { exact: true }).fill(publisher);
  await button(form(page), "Publish").click();
  await expect(form(page)).toContainText("Already published as version 1");
});

test("a refusal or a lost connection is told, and trying again works", async ({
  registry,
  visitor,
}) => {
  const page = await visitor(registry.token);
  await start(page, skillFiles());
  await page.getByLabel("Publisher", { exact: true }).fill("not a name");
  await button(form(page), "Publish").click();
  await expect(form(page).getByRole("status")).toContainText("hyphens");

  await page.getByLabel("Publisher", { exact: true }).fill(unique("acme"));
  await page.route("**/api/**", (route) => route.abort(), { times: 1 });
  await button(form(page), "Publish").click();
  await expect(form(page)).toContainText("The registry did not answer");
  const tooLarge = { status: 413, body: "<h1>Request Entity Too Large</h1>" };
  await page.route("**/api/**", (route) => route.fulfill(tooLarge), { times: 1 });
  await button(form(page), "Publish").click();
  await expect(form(page)).toContainText("The package is larger than");
  await button(form(page), "Publish").click();
  await expect(form(page)).toContainText("Published as version 1");
});

test("what was chosen for one skill is not kept for the next", async ({ registry, visitor }) => {
  const page = await visitor(registry.token);
  await start(page, skillFiles());
  await page.getByRole("radio", { name: /^Open/ }).check();
  await page.getByLabel("Store description").fill("For the first.");

  await choose(page, skillFiles({ name: "second" }));
  await expect(page.getByRole("article")).toContainText("second");
  await expect(page.getByRole("radio", { name: /^Private/ })).toBeChecked();
  await expect(page.getByLabel("Store description")).toBeEmpty();
});

test("whoever cannot publish yet is told the missing step", async ({ registry, visitor }) => {
  const newcomer = await registry.account();
  for (const [token, skill, step] of [
    [null, skillFiles(), "Sign in to publish it"],
    [newcomer.token, skillFiles(), "Make a publisher"],
    [registry.token, skillFiles({ name: "Not Kebab" }), "once it has no errors"],
  ]) {
    const page = await visitor(token);
    await page.goto("/validate");
    await choose(page, skill);
    await expect(page.getByText(step)).toBeVisible();
    await expect(page.getByText("Publish…")).toBeHidden();
  }
});

test("what the store would refuse is not offered for publishing", async ({
  ownRegistry,
  visitor,
}) => {
  const at = await ownRegistry({
    vars: { SKILLPIN_REQUIRED_HOSTS: "magec", SKILLPIN_FORBID: "shell" },
  });
  const page = await visitor(at.token, { at });
  await page.goto("/validate");
  for (const [skill, why] of [
    [{ files: { "other/a.md": "A." } }, "until that is fixed"],
    [{ body: "Today is !`date`.\n" }, "this store forbids"],
  ]) {
    await choose(page, skillFiles(skill));
    await expect(page.getByText(why)).toBeVisible();
    await expect(page.getByText("Publish…")).toBeHidden();
  }
  await choose(page, skillFiles());
  await expect(page.getByText("Publish…")).toBeVisible();
});

test("a drop outlives the session, and is published after a sign-in in another tab", async ({
  registry,
  visitor,
}) => {
  const page = await visitor(registry.token);
  await start(page, skillFiles());
  await page.getByLabel("Publisher", { exact: true }).fill(unique("acme"));
  await page.context().clearCookies();
  await button(form(page), "Publish").click();
  await expect(link(page, "Sign in in a new tab")).toHaveAttribute("target", "_blank");

  await registry.signIn(page);
  await button(form(page), "Publish").click();
  await expect(form(page).getByRole("status")).toContainText("Published as version 1");
});
