// Well-known discovery and Claude Code's marketplaces, and the real `skills` CLI on the first.
import { digestOf, expect, names, skillFiles, test } from "../../support/agents.mjs";
import { needsSkillsCli, Project } from "../../support/cli.mjs";
import { oracleDigest } from "../../support/disk.mjs";
import { bytesOf, refused, statusOf } from "../../support/replies.mjs";

const INDEX = "/.well-known/agent-skills/index.json";
const OLD = "/.well-known/skills";
const FILES = { "references/日本 語.md": "Words.\r\n", "scripts/run.sh": "#!/bin/sh\n" };
const json = async (reply) => (await reply).json();

test.describe("the skills CLI", () => {
  needsSkillsCli();
  const add = (project, url, options) => project.skills(`add ${url} --agent codex --yes`, options);

  test("installs an open skill at our digest, and updates it unless it is pinned", async ({
    team,
    registry,
  }) => {
    const open = { access: "open", description: `Smiles. ${"🙂".repeat(600)}`, files: FILES };
    const { skill, digest } = await team.publish("notes", open);
    const [latest, pinned] = [new Project(), new Project()];
    await add(latest, `${registry.url}/${skill}`);
    await add(pinned, `${registry.url}/${skill}@1`);
    const state = (project) => [
      project.lock().skills.notes.wellKnownDigest,
      oracleDigest(project.path(".agents/skills/notes")),
    ];
    expect([state(latest), state(pinned)]).toEqual(Array(2).fill([digest, digest]));

    const next = await team.publish("notes", { ...open, body: "Two." });
    for (const project of [latest, pinned]) await project.skills("update --project --yes");
    expect(state(latest)).toEqual([next.digest, next.digest]);
    expect(state(pinned)).toEqual([digest, digest]);
  });

  test("gets a publisher's open skills, and never a listed or a private one", async ({
    team,
    registry,
  }) => {
    for (const access of ["open", "listed", "private"]) await team.publish(access, { access });
    const project = new Project({ token: registry.token });
    for (const name of ["listed", "private"])
      await add(project, `${registry.url}/@${team.publisher}/${name}`, { exits: 1 });
    expect(project.files()).toEqual({});
    await add(project, `${registry.url}/@${team.publisher}`);
    expect(Object.keys(project.lock().skills)).toEqual(["open"]);
  });
});

test("an index names the bytes of its version, and a pin outlives a yank", async ({
  team,
  registry,
}) => {
  const first = await team.publish("notes", { access: "open", body: "One." });
  const second = await team.publish("notes", { access: "open", body: "Two." });
  const served = async (base) => {
    const { skills } = await json(registry.fetch(`/${base}${INDEX}`));
    expect(digestOf(await bytesOf(fetch(skills[0].url)))).toBe(skills[0].digest);
    return skills[0].digest;
  };
  expect(await served(first.skill)).toBe(second.digest);
  await team.skill("notes/versions/2/yank", { method: "PUT", json: { reason: "Wrong." } });
  expect(await served(`@${team.publisher}`)).toBe(first.digest);
  expect(await served(first.skill)).toBe(first.digest);
  expect(await served(`${first.skill}@2`)).toBe(second.digest);
  await team.skill("notes/versions/2", { method: "DELETE" });
  for (const base of [`${first.skill}@2`, `${first.skill}@x`, "@nobody"])
    await refused(registry.fetch(`/${base}${INDEX}`), 404, "not_found");
  expect(await statusOf(registry.fetch(`/${first.skill}${INDEX}`, { method: "HEAD" }))).toBe(200);
});

test("the 0.1 index gives every file of a skill, or leaves the skill out", async ({
  team,
  registry,
}) => {
  const { skill, files } = await team.publish("notes", { access: "open", files: FILES });
  await team.publish("sharp", { access: "open", files: { "C#.md": "" } });
  for (const base of [`@${team.publisher}`, skill, `${skill}@1`]) {
    const { skills } = await json(registry.fetch(`/${base}${OLD}/index.json`));
    expect(skills).toMatchObject([{ name: "notes", files: Object.keys(files) }]);
    for (const [path, content] of Object.entries(files))
      expect(String(await bytesOf(registry.fetch(`/${base}${OLD}/notes/${path}`)))).toBe(content);
  }
  await refused(registry.fetch(`/${skill}${OLD}/sharp/SKILL.md`), 404, "not_found");
});

test("the root index holds the open ones of the featured skills", async ({ ownRegistry }) => {
  const registry = await ownRegistry({
    vars: { SKILLPIN_FEATURED: "@acme/shown, @acme/listed, @acme/absent" },
  });
  for (const [name, access] of [
    ["shown", "open"],
    ["listed", "listed"],
    ["other", "open"],
  ])
    await registry.publish("acme", skillFiles({ name }), { access });
  for (const index of [INDEX, `${OLD}/index.json`])
    expect(names((await json(registry.fetch(index, { token: registry.token }))).skills)).toEqual([
      "shown",
    ]);
  const status = (name) => statusOf(registry.fetch(`${OLD}/${name}/SKILL.md`));
  expect([await status("shown"), await status("listed"), await status("other")]).toEqual([
    200, 404, 404,
  ]);
});

test("a marketplace pins what its reader may have, and the same header fetches it", async ({
  team,
  registry,
}) => {
  await team.publish("common", { access: "open" });
  await team.publish("listed", { access: "listed" });
  await team.publish("secret", { body: "One." });
  const agent = await team.agent(["secret"]);
  await team.publish("secret", { body: "Two." });
  const plugins = async (route, token) => {
    const marketplace = await json(registry.fetch(route, { token }));
    for (const { source } of marketplace.plugins) {
      const bytes = await bytesOf(registry.fetch(source.url.replace(registry.url, ""), { token }));
      expect([source.source, digestOf(bytes)]).toEqual(["archive", `sha256:${source.sha256}`]);
    }
    return marketplace.plugins.map(({ name, version }) => `${name} ${version}`);
  };
  const route = `/@${team.publisher}/marketplace.json`;
  expect(await plugins(route)).toEqual(["common 1.0.0"]);
  expect(await plugins(route, (await registry.account()).token)).toEqual(["common 1.0.0"]);
  expect(await plugins(route, team.reader.token)).toEqual([
    "common 1.0.0",
    "listed 1.0.0",
    "secret 2.0.0",
  ]);
  for (const { token } of [agent, team.reader])
    expect(await plugins(`/api/v1/agents/${agent.name}/marketplace.json`, token)).toEqual([
      "secret 1.0.0",
    ]);
});
