// Access requests and grants.
import {
  button,
  cards,
  choose,
  entry,
  expect,
  link,
  open,
  packageUrl,
  skillFiles,
  tab,
  test,
  unique,
} from "../support/store.mjs";

async function ask(page, message) {
  await page.getByLabel("Message").fill(message);
  await button(page, "Request access").click();
  await expect(page.getByRole("main")).toContainText("is waiting for a decision");
}

test("three people publish, find, request, grant, view, diff and revoke", async ({
  registry,
  visitor,
}) => {
  const [publisher, name] = [unique("acme"), unique("ledger")];
  await registry.api("/publishers", { json: { name: publisher } });
  const author = await visitor((await registry.account({ publisher, role: "publisher" })).token);
  const owner = await visitor((await registry.account({ publisher, role: "owner" })).token);
  const account = await registry.account();
  const buyer = await visitor(account.token);

  const publish = async (body) => {
    await author.goto("/validate");
    await choose(author, skillFiles({ name, description: "Reconciles persimmon ledgers.", body }));
    await open(author, "Publish");
    await author.getByRole("radio", { name: /^Listed/ }).check();
    await button(author, "Publish").click();
  };
  await publish("Count twice.\n");
  await expect(author.getByText("Published as version 1")).toBeVisible();
  await publish("Count three times.\n");
  await button(author, "Replace").click();
  await expect(author.getByText("Published as version 2")).toBeVisible();
  const { digest } = await registry.api(`/skills/${publisher}/${name}`);
  const fetched = async () => (await buyer.request.get(packageUrl(digest))).status();

  await buyer.goto("/");
  await buyer.getByRole("searchbox").fill("persimmon");
  await buyer.keyboard.press("Enter");
  await link(buyer, name).click();
  await expect(tab(buyer, "Files")).toHaveCount(0);
  expect(await fetched()).toBe(404);
  await ask(buyer, "For our <b>audit</b>.");

  await owner.goto(`/@${publisher}/${name}`);
  await link(owner, "Grant or decline it.").click();
  await expect(entry(owner, account.name)).toContainText("For our <b>audit</b>.");
  await owner.getByRole("button", { name: /^Grant the request/ }).click();
  await expect(owner.getByRole("status")).toHaveText("Access is granted.");

  await buyer.goto("/");
  await tab(buyer, "Shared with me").click();
  await expect(cards(buyer)).toHaveText([name]);
  await link(buyer, name).click();
  await tab(buyer, "Files").click();
  await expect(buyer.getByText("Count three times.")).toBeVisible();
  await tab(buyer, "Changes").click();
  await expect(buyer.getByRole("deletion")).toHaveText("Count twice.");
  await expect(buyer.getByRole("insertion")).toHaveText("Count three times.");
  expect(await fetched()).toBe(200);

  await button(owner, `Revoke the grant to ${account.name}`).click();
  await expect(owner.getByRole("status")).toContainText("The grant is revoked.");
  expect(await fetched()).toBe(404);
  expect((await buyer.reload()).status()).toBe(404);
  await buyer.goto(`/@${publisher}/${name}`);
  await expect(buyer.getByRole("main")).toContainText("Your access was revoked.");

  await owner.goto(`/@${publisher}`);
  await tab(owner, "Audit log").click();
  await expect(entry(owner, "version.publish")).toHaveCount(2);
  await expect(entry(owner, "grant.revoke")).toContainText(account.name);
});

test("a visitor signs in, comes back, asks, and sees the request declined", async ({
  registry,
  visitor,
}) => {
  const { publisher, name } = await registry.publish(unique("acme"), skillFiles());
  const account = await registry.account();
  const buyer = await visitor(null, { javaScriptEnabled: false });
  await buyer.goto(`/@${publisher}/${name}`);
  await link(buyer, "Sign in to request access").click();
  await buyer.getByLabel("Token").fill(account.token);
  await button(buyer, "Sign in").click();
  await ask(buyer, "Please.\nTwo lines.");

  const owner = await visitor(registry.token);
  await owner.goto(`/@${publisher}`);
  await tab(owner, "Requests").click();
  await owner.getByRole("button", { name: /^Decline/ }).click();
  await expect(entry(owner, account.name)).toContainText("Declined");

  await buyer.goto("/account/requests");
  await expect(entry(buyer, name)).toContainText("Declined");
  await link(buyer, `@${publisher}/${name}`).click();
  await expect(button(buyer, "Request access")).toBeVisible();
});

test("a grant of one version to a publisher's members gives only that", async ({
  registry,
  visitor,
}) => {
  const [publisher, partner, name] = [unique("acme"), unique("partner"), unique("skill")];
  await registry.publish(publisher, skillFiles({ name, body: "First.\n" }));
  await registry.publish(publisher, skillFiles({ name, body: "Quince.\n" }), { replace: true });
  await registry.api("/publishers", { json: { name: partner } });
  const member = await visitor((await registry.account({ publisher: partner })).token);

  const owner = await visitor(registry.token);
  await owner.goto(`/@${publisher}/${name}/access`);
  await owner.getByLabel("To", { exact: true }).fill("@no-such-team");
  await owner.getByLabel("For", { exact: true }).selectOption("Only version 1");
  await button(owner, "Grant access").click();
  await expect(owner.getByRole("alert")).toContainText("no-such-team");
  await owner.getByLabel("To", { exact: true }).fill(`@${partner}`);
  await button(owner, "Grant access").click();
  await expect(entry(owner, `Members of @${partner}`)).toContainText("Only version 1");

  await member.goto(`/@${publisher}/${name}`);
  await link(member, "version 1").click();
  await tab(member, "Files").click();
  await expect(member.getByText("First.")).toBeVisible();
  for (const part of ["@2/files", "/diff?from=1&to=2"]) {
    expect((await member.goto(`/@${publisher}/${name}${part}`)).status()).toBe(404);
    expect(await member.content()).not.toContain("Quince");
  }
});
