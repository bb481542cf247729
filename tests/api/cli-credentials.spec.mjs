// Tokens, sessions and accounts, through the command.
import { buffer } from "node:stream/consumers";
import { Project } from "../support/cli.mjs";
import { expect, test, unique } from "../support/pins.mjs";
import { refused, statusOf } from "../support/replies.mjs";

const ALL = ["read", "publish", "manage"];

const tokenOf = (registry, { token }) =>
  registry.api("/tokens", { token, json: { name: "made", scopes: ALL } });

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
  return Object.assign(working, { agent });
}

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

  const shown = await project.fails(`tokens revoke ${leaked.id}`, 2);
  for (const it of ["1 session", "“made”", ofLeaked.agent.name, "1 unused link"])
    expect(shown).toContain(it);
  expect(await ofLeaked()).toHaveLength(4);
  await project.run(`tokens revoke ${leaked.id} --yes`);
  expect(await ofLeaked()).toEqual([]);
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
  const json = { name: "new", scopes: ALL };
  const made = await registry.api("/tokens", { token: null, headers, json });
  const [session] = (await project.json("sessions list")).items;
  expect(session.token).toBe("first sign-in");
  await project.run(`sessions end ${session.id}`);
  await refused(registry.fetch("/api/v1/me", { headers }), 401, "unauthorized");

  const first = (await project.json("tokens list")).items.at(-1);
  expect(await project.fails(`tokens revoke ${first.id} --yes`)).toContain("--keep");
  await project.run(`tokens revoke ${first.id} --keep`);
  await registry.api("/me", { token: made.token });
});

test("the operator disables an account, and enables it again", async ({ registry, project }) => {
  const { name, token } = await registry.account();
  await project.run(`accounts disable ${name}`);
  expect(await statusOf(registry.fetch("/api/v1/me", { token }))).toBe(401);
  expect(await project.fails(`invitations create --recover ${name}`)).toContain("is disabled");
  await project.run(`accounts enable ${name}`);
  await registry.api("/invitations", { json: { account: name } });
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
