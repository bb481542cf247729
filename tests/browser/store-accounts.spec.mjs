// Signing in, joining, members and tokens.
import {
  button,
  cards,
  entry,
  expect,
  link,
  open,
  secret,
  skillFiles,
  tab,
  test,
  unique,
} from "../support/store.mjs";

const menu = (page) => page.getByRole("banner").locator("summary");

test("a page that needs a sign-in asks for it, and then opens", async ({ registry, visitor }) => {
  const account = await registry.account();
  const page = await visitor(null, { javaScriptEnabled: false });
  expect((await page.goto("/account/tokens")).status()).toBe(401);

  await page.getByLabel("Token").fill("skp_mistyped");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toContainText("Check that all of it was copied");
  expect(await page.content()).not.toContain("skp_mistyped");
  await page.getByLabel("Token").fill(` ${account.token} `);
  await button(page, "Sign in").click();
  await expect(page).toHaveURL("/account/tokens");

  await menu(page).click();
  await button(page, "Sign out").click();
  await expect(link(page.getByRole("banner"), "Sign in")).toBeVisible();
});

test("a sign-in never leads to another site", async ({ registry }) => {
  const body = new URLSearchParams({ token: registry.token });
  for (const next of [
    "https://elsewhere.invalid/",
    "//elsewhere.invalid",
    "/\\elsewhere.invalid",
  ]) {
    const reply = await registry.fetch(`/sign-in?${new URLSearchParams({ next })}`, { body });
    expect([reply.status, reply.headers.get("Location")]).toEqual([303, "/"]);
  }
});

test("an owner makes a publisher, invites someone, changes their role and removes them", async ({
  registry,
  visitor,
}) => {
  const [publisher, name] = [unique("acme"), unique("ada")];
  const owner = await visitor((await registry.account()).token);
  await owner.goto("/account");
  await owner.getByLabel("Name").fill(publisher);
  await button(owner, "Make the publisher").click();
  await registry.publish(publisher, skillFiles({ name: "ours" }), { access: "private" });
  await tab(owner, "Members").click();
  await button(owner, "Make the link").click();
  const invitation = await secret(owner);

  const guest = await visitor();
  await guest.goto(invitation);
  await guest.getByLabel("name").fill("Not A Name!");
  await button(guest, "Make the account and join").click();
  await expect(guest.getByRole("alert")).toContainText("hyphens");
  await expect(guest.getByLabel("name")).toHaveValue("Not A Name!");
  await guest.getByLabel("name").fill(name);
  await button(guest, "Make the account and join").click();
  const token = await secret(guest);
  await link(guest, "Continue").click();
  await expect(cards(guest)).toHaveText(["ours"]);
  await menu(guest).click();
  await link(guest, "My skills").click();
  await expect(cards(guest)).toHaveText(["ours"]);
  expect((await guest.goto(invitation)).status()).toBe(404);

  await tab(owner, "Members").click();
  await owner.getByRole("combobox", { name: `Role of ${name}` }).selectOption("Publisher");
  await button(owner, `Save the role of ${name}`).click();
  await expect(owner.getByRole("status")).toHaveText("Saved.");
  expect(await registry.api("/me", { token })).toMatchObject({ publishers: [publisher] });

  await open(entry(owner, name), "Remove");
  await entry(owner, name)
    .locator("button", { hasText: `Remove ${name}` })
    .click();
  await expect(entry(owner, name)).toHaveCount(0);
  expect((await guest.goto(`/@${publisher}/ours`)).status()).toBe(404);

  await owner.goto("/account");
  await open(owner, "Leave");
  await owner.locator("button", { hasText: `Leave @${publisher}` }).click();
  await expect(owner.getByRole("alert")).toContainText("must keep an owner");
});

test("someone with an account joins with it, unless the link was withdrawn", async ({
  registry,
  visitor,
}) => {
  const { publisher } = await registry.publish(unique("acme"), skillFiles());
  const invite = async () => (await registry.api("/invitations", { json: { publisher } })).url;
  const account = await registry.account();
  const [page, owner] = [await visitor(account.token), await visitor(registry.token)];

  const withdrawn = await invite();
  await owner.goto(`/publishers/${publisher}/members`);
  await owner.getByRole("button", { name: /^Withdraw/ }).click();
  await expect(owner.getByRole("status")).toHaveText("The link no longer works.");
  await page.goto(withdrawn);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Link not valid");

  await page.goto(await invite());
  await button(page, `Join as ${account.name}`).click();
  await expect(page.getByRole("main")).toContainText("your role is reader");
});

test("the operator's link recovers a lost sign-in", async ({ registry, visitor }) => {
  const account = await registry.account();
  const operator = await visitor(registry.token);
  await operator.goto("/account/people");
  await button(operator, `Make a sign-in link for ${account.name}`).click();

  const page = await visitor();
  await page.goto(await secret(operator));
  await button(page, "Sign in").click();
  await link(page, "Continue").click();
  await expect(menu(page)).toHaveText(account.name);
});

test("sign-up is offered only where it is open", async ({ ownRegistry, visitor }) => {
  const closed = await visitor();
  await closed.goto("/sign-in");
  await expect(link(closed, "Make an account")).toHaveCount(0);
  expect((await closed.goto("/join")).status()).toBe(403);

  const at = await ownRegistry({ vars: { SKILLPIN_OPEN_SIGN_UP: "true" } });
  const page = await visitor(null, { at });
  await page.goto("/sign-in");
  await link(page, "Make an account").click();
  await page.getByLabel("name").fill("ada");
  await button(page, "Make the account").click();
  expect(await at.api("/me", { token: await secret(page) })).toMatchObject({ name: "ada" });
});

test("a token is shown once, has its scopes, and stops when revoked", async ({
  registry,
  visitor,
}) => {
  const page = await visitor((await registry.account()).token);
  await page.goto("/account/tokens");
  await page.getByLabel("Name").fill("laptop");
  await page.getByRole("checkbox", { name: /^Read/ }).uncheck();
  await button(page, "Make the token").click();
  await expect(page.getByRole("alert")).toContainText("scope");
  await page.getByRole("checkbox", { name: /^Read/ }).check();
  await page.getByRole("checkbox", { name: /^Publish/ }).check();
  await button(page, "Make the token").click();
  const token = await secret(page);
  await expect(entry(page, /^laptop/)).toContainText("last used never");
  expect(await registry.api("/me", { token })).toMatchObject({ scopes: ["read", "publish"] });

  await page.reload();
  await expect(entry(page, /^laptop/)).toHaveCount(1);
  await expect(entry(page, /^laptop/)).not.toContainText("never");
  expect(await page.content()).not.toContain(token);
  await open(entry(page, /^laptop/), "Revoke");
  await button(page, "Revoke the token").click();
  await expect(entry(page, /^laptop/)).toHaveCount(0);
  expect((await registry.fetch("/api/v1/me", { token })).status).toBe(401);

  await tab(page, "Activity").click();
  await expect(entry(page, "token.revoke")).toContainText("laptop");
});
