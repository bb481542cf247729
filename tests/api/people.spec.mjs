// Accounts, invitations, members, tokens and sessions.
import { expect, skillFiles, test, unique } from "../support/registry.mjs";
import { refused, statusOf } from "../support/replies.mjs";

const DELETE = { method: "DELETE" };
const PAST = "2020-01-01T00:00:00.000Z";
const join = (registry, json) => registry.fetch("/api/v1/join", { json });
const me = (registry, options) => statusOf(registry.fetch("/api/v1/me", options));

async function team(registry) {
  const owner = await registry.account();
  const { name } = await registry.api("/publishers", { ...owner, json: { name: unique("acme") } });
  return { owner, publisher: name };
}

test("a link works once, however many try it together, and a taken name does not use it up", async ({
  registry,
}) => {
  const { owner, publisher } = await team(registry);
  const { url } = await registry.api("/invitations", {
    ...owner,
    json: { publisher, role: "publisher" },
  });
  for (const name of [owner.name, "Operator", (await team(registry)).publisher])
    await refused(join(registry, { invitation: url, name }), 409, "handle_taken");
  const replies = await Promise.all(
    [1, 2, 3, 4].map(() => join(registry, { invitation: url, name: unique("ada") })),
  );
  expect(replies.map((it) => it.status).sort()).toEqual([200, 404, 404, 404]);
  const { token } = await replies.find((it) => it.ok).json();
  expect(await statusOf(registry.upload(publisher, skillFiles(), { token }))).toBe(201);
  await refused(registry.upload(unique("new"), skillFiles(), { token }), 403, "forbidden");
});

test("a publisher takes no account's name but its maker's", async ({ registry }) => {
  const [ada, eve] = [await registry.account(), await registry.account()];
  const make = ({ token }) =>
    registry.fetch("/api/v1/publishers", { token, json: { name: ada.name } });
  await refused(make(eve), 409, "handle_taken");
  expect(await statusOf(make(ada))).toBe(201);
});

test("a link ends when it expires, is withdrawn, or its maker is no owner any more", async ({
  registry,
}) => {
  const { owner, publisher } = await team(registry);
  const other = await registry.account({ publisher, role: "owner" });
  const invite = (by) => registry.api("/invitations", { ...by, json: { publisher } });
  const links = [await invite(owner), await invite(owner), await invite(other)];
  const kept = await invite(owner);
  await registry.sql("UPDATE invitations SET expires_at = ? WHERE id = ?", PAST, links[0].id);
  await registry.api(`/invitations/${links[1].id}`, { ...owner, ...DELETE });
  await registry.api(`/publishers/${publisher}/members/${other.name}`, {
    ...owner,
    method: "PATCH",
    json: { role: "reader" },
  });
  for (const { url } of links)
    await refused(
      join(registry, { invitation: url, name: unique("ada") }),
      404,
      "invalid_invitation",
    );
  expect((await registry.api(`/invitations?publisher=${publisher}`, owner)).items).toMatchObject([
    { id: kept.id },
  ]);

  const joined = await registry.api("/join", { ...owner, json: { invitation: kept.url } });
  expect(joined).toEqual({
    account: owner.name,
    membership: { publisher, role: "owner" },
    token: null,
  });
});

test("only the operator makes links to accounts, and recovery ends the old sessions", async ({
  registry,
}) => {
  const { owner, publisher } = await team(registry);
  const invite = (by, json) => registry.fetch("/api/v1/invitations", { token: by.token, json });
  await refused(invite(owner, {}), 403, "operator_only");
  await refused(invite(owner, { account: owner.name }), 403, "operator_only");
  await refused(invite(owner, { publisher, account: "operator" }), 400, "bad_request");
  for (const json of [
    { account: "operator" },
    { role: "owner" },
    { expires_in: 0 },
    { expires_in: 31 * 86_400 },
  ]) {
    await refused(invite(registry, json), 400, "bad_request");
  }
  const headers = { Cookie: await registry.cookie(owner.token) };
  const { url } = await (await invite(registry, { account: owner.name })).json();
  const { token } = await (await join(registry, { invitation: url })).json();
  expect(await registry.api("/me", { token })).toMatchObject({
    name: owner.name,
    publishers: [publisher],
  });
  expect(await me(registry, { headers })).toBe(401);
});

test("a publisher keeps an owner, even when two leave at once", async ({ registry }) => {
  const { owner, publisher } = await team(registry);
  const other = await registry.account({ publisher, role: "owner" });
  const leave = (who) =>
    statusOf(
      registry.fetch(`/api/v1/publishers/${publisher}/members/${who.name}`, { ...who, ...DELETE }),
    );
  expect((await Promise.all([owner, other].map(leave))).sort()).toEqual([204, 409]);
  expect((await registry.api(`/publishers/${publisher}/members`)).items).toMatchObject([
    { role: "owner" },
  ]);
});

test("an account makes only so many publishers, under free names", async ({ registry }) => {
  const { owner, publisher } = await team(registry);
  const make = (name) => registry.fetch("/api/v1/publishers", { ...owner, json: { name } });
  await refused(make(`@${publisher.toUpperCase()}`), 409, "handle_taken");
  for (let made = 1; made < 10; made++) expect(await statusOf(make(unique("more")))).toBe(201);
  await refused(make(unique("more")), 409, "too_many");
});

test("a token is stored hashed, cannot widen itself, and takes its sessions with it", async ({
  registry,
}) => {
  const account = await registry.account();
  const wanted = { name: "ci", scopes: ["manage", "read", "read"], expires_in: 3600 };
  const { id, token, ...made } = await registry.api("/tokens", { ...account, json: wanted });
  expect(made).toMatchObject({ scopes: ["read", "manage"], last_used_at: null });
  expect(Date.parse(made.expires_at) - Date.parse(made.created_at)).toBe(3_600_000);
  await refused(
    registry.fetch("/api/v1/tokens", { token, json: { name: "x", scopes: ["publish"] } }),
    403,
    "missing_scope",
  );
  const [listed] = (await registry.api("/tokens", account)).items;
  expect(listed).toEqual({ id, ...made, last_used_at: expect.any(String) });

  const headers = { Cookie: await registry.cookie(token) };
  expect(await registry.api("/me", { token: null, headers })).toMatchObject({
    scopes: ["read", "manage"],
  });
  const rows = await registry.sql("SELECT * FROM credentials WHERE ?1 IN (id, parent_id)", id);
  expect(rows.map((row) => row.expires_at)).toEqual([made.expires_at, made.expires_at]);
  for (const secret of [token, headers.Cookie])
    expect(JSON.stringify(rows)).not.toContain(secret.slice(-64));

  await refused(
    registry.fetch(`/api/v1/tokens/${id}`, { ...(await registry.account()), ...DELETE }),
    404,
    "not_found",
  );
  await registry.api(`/tokens/${id}`, { ...account, ...DELETE });
  expect([await me(registry, { token }), await me(registry, { headers })]).toEqual([401, 401]);
});

test("the cookie is hidden from scripts, useless to other sites, and ends at sign-out", async ({
  registry,
}) => {
  const response = await registry.fetch("/api/v1/session", {
    json: { token: (await registry.account()).token },
  });
  const [cookie, ...attributes] = response.headers.get("Set-Cookie").split("; ");
  expect(attributes).toEqual(expect.arrayContaining(["HttpOnly", "SameSite=Lax"]));
  const make = (more) =>
    registry.fetch("/api/v1/publishers", {
      headers: { Cookie: `é=1; ${cookie}`, ...more },
      json: { name: unique("acme") },
    });
  for (const from of [
    { Origin: "https://other.invalid" },
    { Origin: "null" },
    { "Sec-Fetch-Site": "same-site" },
  ]) {
    await refused(make(from), 403, "cross_site");
  }
  expect(await statusOf(make({ Origin: registry.url }))).toBe(201);
  expect(await me(registry, { token: cookie.split("=")[1] })).toBe(401);
  await registry.api("/session", { token: null, headers: { Cookie: cookie }, ...DELETE });
  await refused(make(), 401, "unauthorized");
});

test("sign-up is closed until a setting opens it", async ({ registry, ownRegistry }) => {
  await refused(join(registry, { name: "ada" }), 403, "sign_up_closed");
  const open = await ownRegistry({ vars: { SKILLPIN_OPEN_SIGN_UP: "true" } });
  const { token } = await (await join(open, { name: " Ada " })).json();
  expect(await open.api("/me", { token })).toMatchObject({ name: "ada", operator: false });
});

test("sign-ins, requests and uploads are limited, each for a while", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  await registry.publish("acme", skillFiles({ name: "notes" }));
  const [member, buyer] = [
    await registry.account({ publisher: "acme", role: "owner" }),
    await registry.account(),
  ];
  await registry.restart({
    SKILLPIN_SIGN_INS_PER_MINUTE: "2",
    SKILLPIN_ACCESS_REQUESTS_PER_HOUR: "2",
    SKILLPIN_UPLOADS_PER_MINUTE: "2",
  });
  const actions = [
    [401, () => registry.fetch("/api/v1/session", { json: { token: "wrong" } })],
    [201, () => registry.fetch("/api/v1/skills/acme/notes/requests", { ...buyer, json: {} })],
    [201, () => registry.upload("acme", skillFiles(), { token: member.token })],
  ];
  for (const [status, act] of actions) {
    await registry.sql("UPDATE rate_limits SET resets_at = ?", PAST);
    expect([await statusOf(act()), await statusOf(act())]).toEqual([status, status]);
    const third = await act();
    expect(Number(third.headers.get("Retry-After"))).toBeGreaterThan(0);
    await refused(third, 429, "rate_limited");
    await registry.sql("UPDATE rate_limits SET resets_at = ?", PAST);
    expect(await statusOf(act())).toBe(status);
  }
});
