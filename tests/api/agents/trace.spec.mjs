// What is kept of an agent's loads, and for how long.
import { expect, packageUrl, test } from "../../support/agents.mjs";
import { bytesOf, statusOf } from "../../support/replies.mjs";

test("every load is in the trace, and nothing of its content", async ({ team, registry }) => {
  const parts = { body: "Do zqxbody.", files: { "references/a.md": "zqxreference" } };
  const { digest, files } = await team.publish("notes", parts);
  const [agent, idle] = [await team.agent(["notes"]), await team.agent(["notes"])];
  const client = await team.connect(agent);
  await client.call("list_skills");
  await client.load("notes");
  await client.call("load_skill_resource", { name: "notes", path: "references/a.md" });
  await client.call("load_skill_resource", { name: "notes", path: "absent.md" });
  await client.getPrompt({ name: "notes", arguments: { arguments: "zqxargument" } });
  await client.readResource({ uri: `skill://${team.publisher}/notes/references/a.md` });
  await statusOf(registry.fetch(packageUrl(digest), { ...agent, method: "HEAD" }));
  const zip = await bytesOf(registry.fetch(packageUrl(digest), agent));

  const { items } = await agent.api("/loads");
  const load = (file) => ({
    at: expect.stringMatching(/Z$/),
    publisher: team.publisher,
    name: "notes",
    version: 1,
    digest,
    file,
    size: (files[file] ?? zip).length,
  });
  const loaded = ["SKILL.md", "references/a.md", "SKILL.md", "references/a.md", null];
  expect(items.toReversed()).toEqual(loaded.map(load));
  expect((await idle.api("/loads")).items).toEqual([]);
  expect(
    JSON.stringify([await registry.sql("SELECT * FROM agent_loads"), registry.log]),
  ).not.toContain("zqx");
});

test("a trace keeps 30 days and 10,000 loads", async ({ team, registry }) => {
  await team.publish("notes");
  const agent = await team.agent(["notes"]);
  const client = await team.connect(agent);
  const own = "agent_id = (SELECT id FROM agents WHERE name = ?)";
  const change = (set) => registry.sql(`UPDATE agent_loads SET ${set} AND ${own}`, agent.name);
  const numbers = async () =>
    (await registry.sql(`SELECT number FROM agent_loads WHERE ${own}`, agent.name)).map(
      (row) => row.number,
    );
  for (let load = 0; load < 3; load++) await client.load("notes");
  await change("number = 10000 WHERE number = 3");
  await client.load("notes");
  expect(await numbers()).toEqual([2, 10000, 10001]);

  const ago = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  await change(`at = iif(number = 2, '${ago(30.1)}', '${ago(29.9)}') WHERE 1`);
  expect((await agent.api("/loads")).items).toHaveLength(2);
  await (await registry.miniflare.getWorker()).scheduled();
  expect(await numbers()).toEqual([10000, 10001]);
});
