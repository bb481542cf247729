// `skillpin agent`.
import { expect, skillFiles, test, unique } from "../../support/agents.mjs";
import { Project } from "../../support/cli.mjs";
import { under } from "../../support/disk.mjs";

const links = ({ skills }) => skills.map((it) => `${it.name} ${it.pin?.version ?? "follows"}`);
const asMember = async (team) =>
  new Project({ registry: team.registry, token: (await team.member()).token });

test("an agent is made, changed, traced and deleted", async ({ team }) => {
  const { skill } = await team.publish("notes", { body: "One." });
  const other = await team.publish("other");
  const project = await asMember(team);
  const token = (await project.run(`agent create bot ${skill}`)).stdout.trim();
  await team.publish("notes", { body: "Two." });
  const client = await team.connect({ token });
  expect(await client.load("notes")).toBe("One.\n");
  expect((await project.run("agent show bot")).stdout).toMatch(/version 1 +behind version 2/);

  await project.run(`agent add bot ${other.skill} --follow`);
  expect(links(await project.json(`agent add bot ${skill}@2`))).toEqual([
    "notes 2",
    "other follows",
  ]);
  expect(links(await project.json(`agent remove bot ${other.skill}`))).toEqual(["notes 2"]);
  expect((await project.json("agent trace bot")).items).toMatchObject([
    { version: 1, file: "SKILL.md" },
  ]);
  const { mcpServers } = (await project.run("agent setup bot claude-code")).json();
  expect(mcpServers.bot.url).toBe(`${team.registry.url}/mcp`);
  expect(await project.fails("agent setup bot vim", 2)).toContain("codex");

  await project.run("agent token bot");
  await expect(client.load("notes")).rejects.toThrow("invalid_token");
  await project.run("agent delete bot --yes");
  expect((await project.json("agent list")).items).toEqual([]);
});

test("publisher and user are told of a skill that marketplaces leave out", async ({ team }) => {
  const project = new Project({ registry: team.registry, token: team.registry.token });
  project.write(under("notes/", skillFiles({ name: "notes", files: { "agents/a.md": "A.\n" } })));
  const published = await project.run(`publish notes --publisher ${team.publisher}`);
  expect(published.stdout + published.stderr).toContain("marketplaces leave this skill out");
  await project.run(`agent create bot @${team.publisher}/notes`);
  for (const client of ["claude-marketplace", "claude-marketplace-windows"]) {
    const setup = await project.run(`agent setup bot ${client}`);
    expect(setup.stderr).toContain(`Left out: @${team.publisher}/notes has agents/*.md`);
    const { source } = setup.json().extraKnownMarketplaces["skillpin-agent-bot"];
    expect(source.headersHelper).toContain("SKILLPIN_AGENT_TOKEN");
  }
});

test("what newly runs by itself is shown, and needs --allow-run", async ({ team }) => {
  const { skill } = await team.publish("notes", { body: "!`date`\n" });
  const project = await asMember(team);
  expect((await project.run(`info ${skill}`)).stdout).toMatch(/can run +shell command, by itself/);
  expect(await project.fails(`agent create bot ${skill}`)).toMatch(/date[^]*--allow-run/);
  expect((await project.json("agent list")).items).toEqual([]);
  await project.run(`agent create bot ${skill} --allow-run`);

  await team.publish("notes", { body: "Today is !`date`\n" });
  await project.run(`agent add bot ${skill}@2`);
  await team.publish("notes", { body: "!`date`\n!`whoami`\n" });
  project.write({ "bot.md": `---\nskills: ["${skill}@3"]\n---\n` });
  for (const how of [
    `add bot ${skill}@3`,
    `add bot ${skill} --follow`,
    "import bot.md --replace",
  ]) {
    const said = await project.fails(`agent ${how}`);
    expect(said).toMatch(/New in .*@3:[^]*whoami/);
    expect(said).not.toContain("date");
  }
  expect(links(await project.json(`agent add bot ${skill}`))).toEqual(["notes 2"]);
  expect(links(await project.json(`agent add bot ${skill}@3 --allow-run`))).toEqual(["notes 3"]);
});

test("a definition's skills are imported, however its list is written", async ({ team }) => {
  const { skill } = await team.publish("notes", { body: "One." });
  await team.publish("other");
  const project = await asMember(team);
  await project.run(`add ${skill} --host codex`);
  await team.publish("notes", { body: "Two." });
  project.write({
    "agents/a.md":
      "\ufeff---\r\nname: Code Reviewer\r\nskills: notes, Other, notes\r\n---\r\nReview.",
    "agents/b.agent.md": `---\ndescription: Use when: asked\nskills:\n  - ${skill}@2\n  - other # why\n---\n`,
    "agents/c.md": `---\nskills: ["${skill}"]\n---\n`,
  });
  const first = await project.json("agent import agents/a.md");
  expect([first.name, ...links(first)]).toEqual(["code-reviewer", "notes 1", "other 1"]);
  expect(await (await team.connect(first)).load("notes")).toBe("One.\n");
  const second = await project.json("agent import agents/b.agent.md --follow");
  expect([second.name, ...links(second)]).toEqual(["b", "notes 2", "other follows"]);

  expect(await project.fails("agent import agents/c.md --name b", 2)).toContain("--replace");
  expect(links(await project.json("agent import agents/c.md --name b --replace"))).toEqual([
    "notes 2",
  ]);
  expect(await (await team.connect(second)).load("notes")).toBe("Two.\n");
});

test("an import that is ambiguous or lacks a skill makes no agent", async ({ team, registry }) => {
  const [name, rival] = [unique("notes"), unique("rival")];
  await team.publish("other");
  await registry.publish(rival, skillFiles({ name }), { access: "open" });
  const project = await asMember(team);
  project.write({ "bot.md": `---\nskills: [other, ${name}]\n---\n`, "none.md": "Review." });
  expect(await project.fails("agent import none.md", 2)).toContain("`skills:`");
  const to = { account: team.reader.name };
  await registry.api(`/skills/${rival}/${name}/grants`, { json: { to } });
  expect(await project.fails("agent import bot.md", 2)).toContain(`write @publisher/${name}`);

  await team.publish(name);
  const { url } = await registry.api("/invitations", { json: { publisher: rival } });
  await registry.api("/join", { ...team.reader, json: { invitation: url } });
  expect(await project.fails("agent import bot.md", 2)).toContain(`and @${rival}/${name} have`);
  expect((await project.json("agent list")).items).toEqual([]);
  await project.run(`agent import bot.md --publisher ${team.publisher}`);
});

test("a publisher is told how many agents a replace or a delete affects", async ({
  team,
  registry,
}) => {
  const { skill } = await team.publish("notes");
  for (const follow of [true, true, false]) await team.agent([{ skill, follow }]);
  const project = new Project({ registry, token: registry.token });
  project.write(skillFiles({ name: "notes", body: "Two." }));
  const publish = `publish SKILL.md --publisher ${team.publisher}`;
  expect(await project.fails(publish)).toContain("affects 2 following agents");
  const { skills } = await project.json(`${publish} --replace --dry-run`);
  expect(skills).toMatchObject([{ following_agents: 2 }]);
  expect(await project.fails(`delete ${skill}`, 2)).toContain("affects 3 agents");
});
