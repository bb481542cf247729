// Signing in with a real OpenID provider.
import { signInAt, startProvider } from "../support/provider.mjs";
import { button, entry, expect, link, secret, test as base } from "../support/store.mjs";

const ADA = { email: "ada@acme.test", email_verified: true, groups: ["platform"] };

const test = base.extend({
  company: async ({ ownRegistry }, use) => {
    const provider = await startProvider();
    const vars = {
      ...provider.vars,
      SKILLPIN_OIDC_DOMAINS: "acme.test",
      SKILLPIN_OIDC_ROLES: "platform=@acme:publisher",
      SKILLPIN_REQUIRE_SIGN_IN: "true",
      SKILLPIN_STALL_SECONDS: "4",
    };
    const registry = await ownRegistry({ vars });
    provider.serve(registry);
    provider.people.set("ada", ADA);
    await registry.api("/publishers", { json: { name: "acme" } });
    await use({ provider, registry });
    provider.stop();
  },
});

const signIn = (page, login) => signInAt(page, link(page, "Sign in with Acme ID"), login);
const twoHoursPass = (registry) =>
  registry.sql(
    "UPDATE identities SET confirmed_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-2 hours')",
  );

test("someone joins with their groups' roles, and loses both as the provider says", async ({
  company: { provider, registry },
  visitor,
}) => {
  const page = await visitor(null, { at: registry, javaScriptEnabled: false });
  await page.goto("/account/tokens");
  await signIn(page, "ada");
  await expect(page.getByLabel("Your account's name")).toHaveValue("ada");
  await button(page, "Make the account").click();
  await expect(entry(page, "ada@acme.test")).toContainText("confirmed");
  await page.getByLabel("Name").fill("laptop");
  await button(page, "Make the token").click();
  const token = await secret(page);
  const me = async () => (await registry.fetch("/api/v1/me", { token })).json();

  for (const [groups, memberships] of [
    [["platform"], [{ publisher: "acme", role: "publisher" }]],
    [[], []],
  ]) {
    provider.people.set("ada", { ...ADA, groups });
    await twoHoursPass(registry);
    const replies = await Promise.all([me(), me(), me()]);
    expect(replies.map((it) => it.memberships)).toEqual(Array(3).fill(memberships));
  }

  await twoHoursPass(registry);
  provider.hang();
  expect(await me()).toMatchObject({ status: 503, detail: expect.stringContaining("in time") });
  provider.serve(registry);
  provider.people.delete("ada");
  expect(await me()).toMatchObject({ status: 401, code: "sign_in_lapsed" });
  expect((await page.goto("/")).status()).toBe(401);
  expect(registry.log.join("\n")).not.toContain(provider.vars.SKILLPIN_OIDC_CLIENT_SECRET);
});

test("an account links an identity, which then signs in after the provider's key has changed", async ({
  company: { provider, registry },
  visitor,
}) => {
  const account = await registry.account();
  const page = await visitor(account.token, { at: registry });
  await page.goto("/account/tokens");
  await signInAt(page, link(page, "Link Acme ID"), "ada");
  await button(page, `Link it to ${account.name}`).click();
  await expect(page.getByRole("status")).toContainText("The identity is linked");

  provider.serve(registry);
  provider.people.set("eve", { ...ADA, email: "eve@else.test" });
  for (const [login, words] of [
    ["ada", account.name],
    ["eve", "not in a domain or a group"],
  ]) {
    const other = await visitor(null, { at: registry });
    await other.goto("/account");
    await signIn(other, login);
    await expect(other.getByRole("main")).toContainText(words);
  }

  provider.stop();
  const late = await visitor(null, { at: registry });
  await late.goto("/");
  await link(late, "Sign in with Acme ID").click();
  await expect(late.getByRole("main")).toContainText("could not ask Acme ID");
});
