// What a publisher changes after publishing.
import {
  button,
  cards,
  entry,
  expect,
  open,
  packageUrl,
  skillFiles,
  tab,
  test,
  unique,
} from "../support/store.mjs";

async function twoVersions(registry) {
  const [publisher, name] = [unique("acme"), unique("skill")];
  await registry.publish(publisher, skillFiles({ name }), { access: "open" });
  const next = skillFiles({ name, body: "More.\n" });
  const second = await registry.publish(publisher, next, { replace: true });
  return { ...second, path: `/@${publisher}/${name}` };
}

test("the access level and the store description change the listing alone", async ({
  registry,
  visitor,
}) => {
  const skill = skillFiles({ description: "Use when quinces are ripe." });
  const { publisher, name, digest } = await registry.publish(unique("acme"), skill);
  const [page, stranger] = [await visitor(registry.token), await visitor()];
  const listing = () => registry.api(`/skills/${publisher}/${name}`);

  await page.goto(`/@${publisher}/${name}`);
  await tab(page, "Settings").click();
  await expect(page.getByText("tells an agent when to load it")).toBeVisible();
  await page.getByLabel("Store description").fill("Grades fruit.\nQuickly.");
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Grades fruit.");
  expect(await listing()).toMatchObject({ description: "Grades fruit.\nQuickly.", digest });

  await page.getByLabel("Store description").clear();
  await page.getByRole("radio", { name: /^Private/ }).check();
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Use when quinces");
  await stranger.goto(`/@${publisher}`);
  await expect(cards(stranger)).toHaveCount(0);
});

test("a yanked version says why, and can be restored", async ({ registry, visitor }) => {
  const { path } = await twoVersions(registry);
  const [page, stranger] = [await visitor(registry.token), await visitor()];
  await page.goto(`${path}/settings`);
  const second = entry(page, "Version 2");
  await open(second, "Yank");
  await second.getByLabel("Reason").fill("Miscounts.");
  await second.locator("button", { hasText: "Yank version 2" }).click();
  await expect(second).toContainText("Yanked");

  await stranger.goto(path);
  await expect(entry(stranger, "Version 1")).toContainText("Latest");
  await stranger.goto(`${path}@2`);
  await expect(stranger.getByText("Miscounts.")).toBeVisible();

  await button(page, "Restore version 2").click();
  await expect(second).not.toContainText("Yanked");
  await stranger.goto(path);
  await expect(entry(stranger, "Version 2")).toContainText("Latest");
});

test("deleting asks first, and a whole skill asks for its name", async ({ registry, visitor }) => {
  const { path, publisher, name, digest } = await twoVersions(registry);
  const page = await visitor(registry.token);
  await page.goto(`${path}/settings`);
  await open(entry(page, "Version 2"), "Delete");
  await button(page, "Delete version 2 for good").click();
  await expect(entry(page, "Version 2")).toHaveCount(0);
  expect((await registry.fetch(packageUrl(digest))).status).toBe(410);

  await page.getByLabel("Delete every version", { exact: true }).click();
  await page.getByLabel("to confirm").fill("something-else");
  await button(page, "Delete every version for good").click();
  await expect(page.getByRole("alert")).toContainText("nothing was deleted");
  await page.getByLabel("to confirm").fill(name);
  await button(page, "Delete every version for good").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`@${publisher}`);
  await expect(cards(page)).toHaveCount(0);
});

test("the operator sets a publisher's quota", async ({ registry, visitor }) => {
  const { publisher } = await registry.publish(unique("acme"), skillFiles());
  const page = await visitor(registry.token);
  await page.goto(`/publishers/${publisher}/members`);
  await page.getByLabel("Quota in MiB").fill("five");
  await button(page, "Set the quota").click();
  await expect(page.getByRole("alert")).toContainText("whole number");
  await page.getByLabel("Quota in MiB").fill("5");
  await button(page, "Set the quota").click();
  await expect(page.getByText("of 5 MiB used")).toBeVisible();
});
