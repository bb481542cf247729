// What a token makes ends with it, and a request that is sent twice loses nothing.
import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { Project } from "../support/cli.mjs";
import { expect, test, unique } from "../support/pins.mjs";
import { refused, statusOf } from "../support/replies.mjs";

const ALL = ["read", "publish", "manage"];

const tokenOf = (registry, { token }, more) =>
  registry.api("/tokens", { token, json: { name: "made", scopes: ALL, ...more } });

/** Makes one of everything with a token, and gives a function that tells which of them still work. */
async function furnish(registry, maker, publisher) {
  const make = (route, json) => registry.api(route, { token: maker.token, json });
  const token = await tokenOf(registry, maker);
  const agent = await make("/agents", { name: unique("agent") });
  const link = await make("/invitations", { publisher });
  const Cookie = await registry.cookie(maker.token);
  const ping = { jsonrpc: "2.0", id: 1, method: "prompts/list" };
  const working = async () => {
    const replies = {
      token: registry.fetch("/api/v1/me", { token: token.token }),
      agent: registry.fetch("/mcp", { token: agent.token, json: ping }),
      link: registry.fetch(new URL(link.url).pathname),
      session: registry.fetch("/api/v1/me", { headers: { Cookie } }),
    };
    const statuses = await Promise.all(Object.values(replies).map(statusOf));
    return Object.keys(replies).filter((_, index) => statuses[index] === 200);
  };
  expect(await working()).toEqual(["token", "agent", "link", "session"]);
  return Object.assign(working, { token, agent, link });
}

/** The action and hidden fields of a page's form, as a function that sends it. */
async function formOf(registry, page, action, headers = {}) {
  const html = await (await registry.fetch(page, { headers })).text();
  const form = html.split("<form").find((it) => it.includes(`action="${action}"`));
  const hidden = form.split("</form>")[0].matchAll(/type="hidden" name="([^"]*)" value="([^"]*)"/g);
  const fields = Object.fromEntries([...hidden].map((it) => it.slice(1)));
  return (more) =>
    registry.fetch(action, { headers, body: new URLSearchParams({ ...fields, ...more }) });
}

test("nothing outlives or outranks the token that made it", async ({ registry, acme }) => {
  const owner = await registry.account({ publisher: acme.name, role: "owner" });
  const hour = await tokenOf(registry, owner, { expires_in: 3600 });
  const { token, agent, link } = await furnish(registry, hour, acme.name);
  const headers = { Cookie: await registry.cookie(hour.token) };
  const json = { name: "long", scopes: ["read"], expires_in: 999_999 };
  const bySession = await registry.api("/tokens", { token: null, headers, json });
  for (const made of [token, agent, link, bySession]) expect(made.expires_at).toBe(hour.expires_at);
  await registry.sql("UPDATE agents SET expires_at = '2020' WHERE name = ?", agent.name);
  await refused(registry.fetch("/mcp", { token: agent.token, json: {} }), 401, "invalid_token");

  const invite = async (maker, scopes, json) =>
    registry.fetch("/api/v1/invitations", {
      token: (await tokenOf(registry, maker, { scopes })).token,
      json,
    });
  await refused(invite(owner, ["manage"], { publisher: acme.name }), 403, "missing_scope");
  await refused(
    invite(owner, ["read", "manage"], { publisher: acme.name, role: "publisher" }),
    403,
    "missing_scope",
  );
  await refused(
    invite(registry, ["read", "manage"], { account: owner.name }),
    403,
    "missing_scope",
  );
});

test("revoking a token shows what it made and ends that, unless it is only being replaced", async ({
  registry,
  acme,
}) => {
  const owner = await registry.account({ publisher: acme.name, role: "owner" });
  const project = new Project({ registry, ...owner });
  const [leaked, old] = [await tokenOf(registry, owner), await tokenOf(registry, owner)];
  const [ofLeaked, ofOld] = [
    await furnish(registry, leaked, acme.name),
    await furnish(registry, old, acme.name),
  ];
  let last = leaked;
  for (let depth = 0; depth < 30; depth++) last = await tokenOf(registry, last);

  const shown = await project.fails(`tokens revoke ${leaked.id}`, 2);
  for (const it of ["1 session", "“made”", ofLeaked.agent.name, "1 unused link"])
    expect(shown).toContain(it);
  expect(await ofLeaked()).toHaveLength(4);
  await project.run(`tokens revoke ${leaked.id} --yes`);
  expect(await ofLeaked()).toEqual([]);
  await refused(registry.fetch("/api/v1/me", { token: last.token }), 401, "invalid_token");
  await project.run(`agent token ${ofLeaked.agent.name}`);

  await project.run(`tokens revoke ${old.id} --keep`);
  expect(await ofOld()).toEqual(["token", "agent", "link"]);
});

test("people end their sessions, and are stopped before their last way in goes", async ({
  registry,
}) => {
  const person = await registry.account();
  const project = new Project({ registry, ...person });
  const headers = { Cookie: await registry.cookie(person.token) };
  const made = await registry.api("/tokens", {
    token: null,
    headers,
    json: { name: "new", scopes: ALL },
  });
  const [session] = (await project.json("sessions list")).items;
  expect(session.token).toBe("first sign-in");
  await refused(
    registry.fetch(`/api/v1/sessions/${session.id}`, {
      ...(await registry.account()),
      method: "DELETE",
    }),
    404,
    "not_found",
  );
  await project.run(`sessions end ${session.id}`);
  await refused(registry.fetch("/api/v1/me", { headers }), 401, "unauthorized");

  const first = (await project.json("tokens list")).items.at(-1);
  expect(await project.fails(`tokens revoke ${first.id} --yes`)).toContain("--keep");
  await project.run(`tokens revoke ${first.id} --keep`);
  const revoke = (query) =>
    registry.fetch(`/api/v1/tokens/${made.id}${query}`, { token: made.token, method: "DELETE" });
  await tokenOf(registry, made, { expires_in: 3600 });
  await tokenOf(registry, made, { scopes: ["manage"] });
  await refused(revoke("?keep=true"), 409, "last_way_in");
  expect(await statusOf(revoke("?lock_out=true"))).toBe(204);
});

test("recovering an account, or disabling it, ends all that it held", async ({
  registry,
  acme,
  project,
}) => {
  const { name, token } = await registry.account({ publisher: acme.name, role: "owner" });
  const link = async () => (await registry.api("/invitations", { json: { account: name } })).url;
  const use = (invitation) => registry.fetch("/api/v1/join", { json: { invitation } });
  const [lost, spare] = [await furnish(registry, { token }, acme.name), await link()];
  const recovered = await (await use(await link())).json();
  expect(await lost()).toEqual([]);
  await refused(use(spare), 404, "invalid_invitation");

  const [held, pending] = [await furnish(registry, recovered, acme.name), await link()];
  await project.run(`accounts disable ${name}`);
  await refused(use(pending), 404, "invalid_invitation");
  expect(await project.fails(`invitations create --recover ${name}`)).toContain("is disabled");
  await project.run(`accounts enable ${name}`);
  expect(await held()).toEqual([]);
  const back = await (await use(await link())).json();
  expect((await registry.api("/me", { token: back.token })).publishers).toEqual([acme.name]);
});

test("the operator's links end with the operator's token", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  const { url } = await registry.api("/invitations", {
    json: { account: (await registry.account()).name },
  });
  await registry.restart({ SKILLPIN_ADMIN_TOKEN: `skp_${"7".repeat(64)}` });
  await refused(
    registry.fetch("/api/v1/join", { json: { invitation: url } }),
    404,
    "invalid_invitation",
  );
});

test("Join, clicked twice, shows one token both times and signs in with it", async ({
  registry,
}) => {
  const page = new URL((await registry.api("/invitations", { json: {} })).url).pathname;
  const [send, name] = [await formOf(registry, page, page), unique("user")];
  const replies = [...(await Promise.all([send({ name }), send({ name })])), await send({ name })];
  const tokens = await Promise.all(
    replies.map(async (it) => (await it.text()).match(/skp_\w+/)[0]),
  );
  expect(new Set(tokens).size).toBe(1);
  expect(JSON.stringify(await registry.sql("SELECT * FROM replies"))).not.toContain(tokens[0]);

  const headers = { Cookie: replies[1].headers.get("Set-Cookie").split(";")[0] };
  const [{ id }] = (await registry.api("/tokens", { token: null, headers })).items;
  await registry.api(`/tokens/${id}?lock_out=true`, { token: tokens[0], method: "DELETE" });
  await refused(registry.fetch("/api/v1/me", { headers }), 401, "unauthorized");
  expect(await (await send({ name })).text()).not.toContain("skp_");
});

test("any other form that is sent twice is carried out once", async ({ registry, acme }) => {
  const owner = await registry.account({ publisher: acme.name, role: "owner" });
  const headers = { Cookie: await registry.cookie(owner.token) };
  const twice = async (page, action, fields) => {
    const send = await formOf(registry, page, action, headers);
    const told = async (it) => [it.status, it.headers.get("Location"), await it.text()];
    const [first, second] = await Promise.all([send(fields).then(told), send(fields).then(told)]);
    expect(first[0]).toBeLessThan(400);
    expect(second).toEqual(first);
    return send;
  };
  const makeToken = await twice("/account/tokens", "/account/tokens", {
    name: "ci",
    scope: "read",
  });
  expect((await registry.api("/tokens", owner)).items).toHaveLength(2);
  await twice("/agents", "/agents", { name: "writer" });
  const request = await acme.call("/requests", { ...(await registry.account()), json: {} });
  const access = `/${acme.notes}/access`;
  await twice(access, `/${acme.notes}/requests/${request.id}/grant`);

  const grant = await twice(access, `/${acme.notes}/grants`, { to: owner.name });
  const [{ id }] = (await acme.call("/grants")).items;
  await twice(access, `/${acme.notes}/grants/${id}/revoke`);
  await grant({ to: owner.name });
  expect((await acme.call("/grants")).items).toHaveLength(2);

  await registry.api("/session", { token: null, headers, method: "DELETE" });
  expect(await statusOf(makeToken({ name: "ci", scope: "read" }))).toBe(401);
});

test("a key is good for one request of one caller", async ({ registry }) => {
  const [one, other] = [await registry.account(), await registry.account()];
  const send = (who, key, name) =>
    registry.fetch("/api/v1/tokens", {
      ...who,
      headers: { "Idempotency-Key": key },
      json: { name, scopes: ["read"] },
    });
  const key = randomUUID();
  const made = async (who, name) => (await (await send(who, key, name)).json()).token;
  const first = await made(one, "a");
  expect(await made(one, "a")).toBe(first);
  expect(await made(one, "b")).not.toBe(first);
  expect(await made(other, "a")).not.toBe(first);
  await refused(send(one, "1", "a"), 400, "bad_request");
});

test("`join` gets its token although replies are lost, even in a later run", async ({
  registry,
  serve,
}) => {
  let losing = true;
  const proxy = await serve(async (request, response) => {
    const body = request.method === "POST" ? await buffer(request) : undefined;
    const names = ["authorization", "idempotency-key"].filter((name) => request.headers[name]);
    const headers = Object.fromEntries(names.map((name) => [name, request.headers[name]]));
    const reply = await registry.fetch(request.url, { body, headers });
    if (losing) request.socket.destroy();
    else response.writeHead(reply.status).end(await reply.text());
  });
  const { pathname } = new URL((await registry.api("/invitations", { json: {} })).url);
  const [project, name] = [new Project(), unique("user")];
  const join = `join ${proxy}${pathname} --name ${name}`;
  expect(await project.fails(join, 2)).toContain("run the same command again");
  losing = false;
  await project.run(join);
  expect((await project.run("whoami")).stdout).toContain(name);
});

test("SKILLPIN_TOKEN goes to SKILLPIN_REGISTRY and to no mirror", async ({
  pinned,
  acme,
  serve,
}) => {
  const seen = [];
  const mirror = await serve((request, response) => {
    seen.push(request.headers.authorization);
    response.writeHead(403).end();
  });
  for (const words of ["install", `add ${acme.notes}-2`, "search notes"]) {
    await pinned.run(`${words} --registry ${mirror}`, { exits: null });
  }
  expect(seen).toEqual([undefined, undefined, undefined]);
});
