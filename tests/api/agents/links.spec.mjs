// Which version of which skill an agent gets, and who decides.
import { expect, names, packageUrl, skillFiles, test, unique } from "../../support/agents.mjs";
import { refused, statusOf } from "../../support/replies.mjs";

const DELETE = { method: "DELETE" };
const yank = (reason) => ({ method: "PUT", json: { reason } });
const release = ({ version, digest }) => ({ version, digest });

test("two agents cannot see each other's skills", async ({ team, registry }) => {
  await team.publish("mine");
  const theirs = await team.publish("theirs", { body: "Secret." });
  const open = await team.publish("common", { access: "open" });
  const [one, other] = [await team.agent(["mine"]), await team.agent(["theirs", "common"])];
  expect(await (await team.connect(other)).load("theirs")).toBe("Secret.\n");
  expect(await statusOf(registry.fetch(packageUrl(open.digest)))).toBe(200);

  const client = await team.connect(one);
  expect(names((await client.call("list_skills")).structuredContent.skills)).toEqual(["mine"]);
  expect(names((await client.listPrompts()).prompts)).toEqual(["mine"]);
  for (const { name, digest } of [theirs, open]) {
    const why = `\`${name}\` is not one of this agent's skills.`;
    expect(await client.load(name)).toBe(why);
    await expect(client.getPrompt({ name })).rejects.toThrow(why);
    const uri = `skill://${team.publisher}/${name}/SKILL.md`;
    await expect(client.readResource({ uri })).rejects.toThrow("not one of this agent's skills");
    for (const file of [undefined, "SKILL.md"])
      await refused(registry.fetch(packageUrl(digest, file), one), 404, "not_found");
  }
  await refused(other.fetch("/marketplace.json", { token: one.token }), 404, "not_found");
  const stranger = await registry.account();
  for (const route of ["", "/loads", "/marketplace.json"])
    await refused(other.fetch(route, stranger), 404, "not_found");
  await refused(other.fetch("", { ...stranger, ...DELETE }), 404, "not_found");
});

test("a following agent sees a replace at once, and a pinned one only when it is moved", async ({
  team,
  registry,
}) => {
  const first = await team.publish("notes", { body: "One." });
  const { skill } = first;
  const [pinned, following] = [
    await team.agent(["notes"]),
    await team.agent([{ skill, follow: true }]),
  ];
  const clients = [await team.connect(pinned), await team.connect(following)];
  const loads = () => Promise.all(clients.map((client) => client.load("notes")));
  expect(await loads()).toEqual(["One.\n", "One.\n"]);

  const second = await team.publish("notes", { body: "Two." });
  expect(await loads()).toEqual(["One.\n", "Two.\n"]);
  await refused(registry.fetch(packageUrl(second.digest), pinned), 404, "not_found");
  const behind = { pin: release(first), latest: release(second), state: "ready" };
  expect((await pinned.api()).skills).toMatchObject([behind]);
  expect((await pinned.api("/skills", { json: { skill } })).skills).toMatchObject([behind]);
  expect((await team.skill("notes/agents")).versions).toEqual([
    { version: 2, following: 1, pinned: 0 },
    { version: 1, following: 0, pinned: 1 },
  ]);

  // The pin goes to the version that was reviewed, and not to one that came meanwhile.
  await team.publish("notes", { body: "Three." });
  await pinned.api("/skills", { json: { skill, digest: second.digest } });
  expect(await loads()).toEqual(["Two.\n", "Three.\n"]);
});

test("a yank or a delete moves a following agent back, and never moves a pin", async ({ team }) => {
  const { skill } = await team.publish("notes", { body: "One." });
  await team.publish("notes", { body: "Two." });
  const agents = [await team.agent(["notes"]), await team.agent([{ skill, follow: true }])];
  const clients = await Promise.all(agents.map((agent) => team.connect(agent)));
  const loads = () => Promise.all(clients.map((client) => client.load("notes")));

  await team.skill("notes/versions/2/yank", yank("Wrong."));
  expect(await loads()).toEqual(["Two.\n", "One.\n"]);
  expect((await agents[0].api()).skills[0].yanked).toBe("Wrong.");
  const anew = agents[1].fetch("/skills", { json: { skill, version: 2 } });
  expect((await refused(anew, 404, "skill_unavailable")).detail).toContain("Wrong.");

  await team.skill("notes/versions/2", DELETE);
  expect(await loads()).toEqual([`${skill}@2 has been deleted.`, "One.\n"]);
  await team.skill("notes/versions/1/yank", yank("Old."));
  expect((await loads())[1]).toBe(`${skill} has only yanked versions.`);
  expect((await clients[1].listTools()).tools).toEqual([]);

  // The pin is to the bytes, whichever version has them.
  await team.publish("notes", { body: "Two." }, { allow_withdrawn: true });
  expect(await loads()).toEqual(["Two.\n", "Two.\n"]);
  await team.skill("notes", DELETE);
  expect(await loads()).toEqual([`${skill}@2`, skill].map((it) => `${it} has been deleted.`));
});

test("revoking a grant ends the next load, and tells nothing more of the skill", async ({
  team,
  registry,
}) => {
  const { skill, digest } = await team.publish("notes", { body: "One." });
  const buyer = await registry.account();
  const { id } = await team.skill("notes/grants", { json: { to: { account: buyer.name } } });
  const agent = await team.agent(["notes"], buyer);
  const client = await team.connect(agent);
  expect(await client.load("notes")).toBe("One.\n");
  expect(await statusOf(registry.fetch(packageUrl(digest), agent))).toBe(200);

  await team.skill(`notes/grants/${id}`, DELETE);
  expect(await client.call("load_skill", { name: "notes" })).toMatchObject({
    isError: true,
    content: [{ text: `${skill}@1 may no longer be read by the agent's owner.` }],
  });
  await refused(registry.fetch(packageUrl(digest), agent), 404, "not_found");
  expect((await team.skill("notes/agents")).versions).toEqual([]);
  const { skills } = await agent.api();
  expect(skills).toMatchObject([{ state: "no_access", latest: null }]);
  await team.publish("notes", { body: "Two." });
  await team.skill("notes/versions/1", DELETE);
  expect((await agent.api()).skills).toEqual(skills);
});

test("an agent gets no version that its owner may not read", async ({ team, registry }) => {
  const { skill } = await team.publish("notes", { body: "One.", access: "listed" });
  await team.publish("notes", { body: "Two.", access: "listed" });
  await team.publish("hidden");
  const buyer = await registry.account();
  const agent = await team.agent([], buyer);
  const why = async (json) =>
    (await refused(agent.fetch("/skills", { json }), 404, "skill_unavailable")).detail;
  expect(await why({ skill })).toContain("Ask for access");
  const [hidden, absent] = ["hidden", "absent"].map((name) => `@${team.publisher}/${name}`);
  expect(await why({ skill: hidden })).toBe((await why({ skill: absent })).replace(absent, hidden));

  await team.skill("notes/grants", { json: { to: { account: buyer.name }, version: 1 } });
  expect(await why({ skill, version: 2 })).toContain("Ask for access");
  await agent.api("/skills", { json: { skill, follow: true } });
  expect(await (await team.connect(agent)).load("notes")).toBe("One.\n");
});

test("two skills of one name are refused, also when they are added at once", async ({
  team,
  registry,
}) => {
  const { skill } = await team.publish("notes");
  const twin = await registry.publish(unique("rival"), skillFiles({ name: "notes" }), {
    access: "open",
  });
  const links = [{ skill }, { skill: `@${twin.publisher}/notes` }];
  const owner = await team.member();
  const both = registry.fetch("/api/v1/agents", {
    ...owner,
    json: { name: "both", skills: links },
  });
  expect((await refused(both, 409, "name_clash")).detail).toContain(links[1].skill);
  expect((await registry.api("/agents", owner)).items).toEqual([]);

  const agent = await team.agent([]);
  const statuses = await Promise.all(
    links.map((json) => statusOf(agent.fetch("/skills", { json }))),
  );
  expect(statuses.toSorted()).toEqual([200, 409]);
  const loser = links[statuses.indexOf(409)];
  await refused(agent.fetch("/skills", { json: loser }), 409, "name_clash");
  const { skills } = await agent.api("/skills", { method: "PUT", json: { skills: [loser] } });
  expect(skills.map((it) => `@${it.publisher}/${it.name}`)).toEqual([loser.skill]);
});

test("a set is changed whole or not at all", async ({ team, registry }) => {
  const [a, b, c] = [await team.publish("a"), await team.publish("b"), await team.publish("c")];
  const agent = await team.agent(["a", "b"]);
  const put = (...skills) => agent.fetch("/skills", { method: "PUT", json: { skills } });
  await refused(put({ skill: c.skill }, { skill: a.skill, version: 9 }), 404, "skill_unavailable");
  await refused(put({ skill: "c" }), 400, "bad_request");
  await refused(put({ skill: c.skill, follow: true, version: 1 }), 400, "bad_request");
  const many = Array.from({ length: 201 }, (_, n) => ({ skill: `@a/b${n}` }));
  await refused(put(...many), 409, "too_many");
  expect(names((await agent.api()).skills)).toEqual(["a", "b"]);

  const using = async ({ skill }) =>
    (await registry.api(`/agents?skill=${skill}`, team.reader)).items;
  expect(await using(b)).toMatchObject([{ name: agent.name, skills: [{ name: "b" }] }]);
  await agent.api(`/skills/${team.publisher}/b`, DELETE);
  expect(await using(b)).toEqual([]);
  const again = registry.fetch("/api/v1/agents", { ...team.reader, json: { name: agent.name } });
  await refused(again, 409, "handle_taken");
});

test("a token ends with a new one, with its agent, and with the operator's", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  const json = { jsonrpc: "2.0", id: 1, method: "ping" };
  const ping = ({ token }) => statusOf(registry.fetch("/mcp", { token, json }));
  const owner = await registry.account();
  const make = (name, as) => registry.api("/agents", { ...as, json: { name } });
  const [first, kept, operators] = [
    await make("a", owner),
    await make("b", owner),
    await make("a"),
  ];
  const second = await registry.api("/agents/a/token", { ...owner, method: "POST" });
  expect([await ping(first), await ping(second), await ping(operators)]).toEqual([401, 200, 200]);
  expect((await registry.api("/agents/a", owner)).last_used_at).not.toBeNull();
  expect(JSON.stringify(await registry.sql("SELECT * FROM agents"))).not.toContain(
    second.token.slice(4),
  );
  await registry.api("/agents/a", { ...owner, ...DELETE });
  expect(await ping(second)).toBe(401);

  // With no operator's token the registry takes no writes, and still serves agents.
  await registry.restart({ SKILLPIN_ADMIN_TOKEN: "" });
  expect([await ping(kept), await ping(operators)]).toEqual([200, 401]);
});
