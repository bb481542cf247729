// A project that follows a set or a publisher.
import { needsSkillsCli, Project } from "../support/cli.mjs";
import { test as base, expect, skillFiles, unique } from "../support/registry.mjs";

const RUNS = "!`date`\n";

const test = base.extend({
  /** A publisher with the private skills `a` to `d`, its set of `a` and `b`, and a grantee. */
  shop: async ({ registry }, use) => {
    const [publisher, buyer] = [unique("acme"), await registry.account()];
    const [at, set] = [`@${publisher}`, `@${publisher}/+starter`];
    const publish = (name, body = `Do ${name}.\n`, access = "private") =>
      registry.publish(publisher, skillFiles({ name, body }), { replace: true, access });
    for (const name of "abcd") await publish(name);
    const seller = new Project({ registry, token: registry.token });
    const change = (action, ...skills) =>
      seller.run(
        ["publisher", "set", action, set].concat(
          skills.map((it) => (it.startsWith("-") ? it : `${at}/${it}`)),
        ),
      );
    await change("create", "a", "b", "--follow");
    await seller.run(`grants add ${set} ${buyer.name}`);
    const project = new Project({ registry, token: buyer.token });
    await use({ at, set, buyer, seller, project, publish, change });
  },
});

const locked = (project) => Object.keys(project.lock().skills).join("");
const changes = ({ skills }) => skills.map((it) => `${it.change} ${it.name}`);

test("update follows a set through one preview", async ({ shop }) => {
  const { set, project, publish, change } = shop;
  await project.run(`add ${set} --host claude-code`);
  expect(project.lock().skills.a.skillpin).toEqual({
    log: expect.any(String),
    hosts: ["claude-code"],
    sets: [set],
  });
  await project.run("status --check --fail-on outdated");

  await publish("a", "Newer.\n");
  await change("remove", "b");
  await change("add", "c");
  await publish("c", "Not in the set.\n");
  const status = await project.fails("status --check --fail-on outdated");
  expect(status).toMatch(/b: it is no longer in[^]*c: it is new in/);
  const preview = await project.json("update --dry-run");
  expect(changes(preview)).toEqual(["updated a", "removed b", "added c"]);

  await change("add", "d");
  expect(await project.fails(`update --yes --expect ${preview.id}`)).toContain("conflict");
  await change("remove", "d");
  await project.run(`update --yes --expect ${preview.id}`);
  expect([locked(project), project.has(".claude/skills/b")]).toEqual(["ac", false]);
  expect(project.read(".claude/skills/c/SKILL.md")).toContain("Do c.");
  await project.run("verify --strict");
  await project.run("status --check --fail-on outdated,gone");

  await change("add", "c@2");
  expect(changes(await project.json(`update ${set} --yes`))).toEqual(["updated c"]);
  await project.run(`remove ${set}`);
  expect([locked(project), project.has(".claude")]).toEqual(["", false]);
});

test("a skill that was asked for by itself outlives its set", async ({ shop }) => {
  const { at, set, project, change } = shop;
  await project.run(`add ${at}/a`);
  await change("add", "c", "d");
  await project.run(`add ${set}`);
  await project.run(`add ${at}/b`);
  await change("remove", "a");
  expect(changes(await project.json("update --yes"))).toEqual(["regrouped a"]);
  expect((await project.run("remove c")).stderr).toContain("offer it again");
  await project.run(`remove ${set}`);
  expect(locked(project)).toBe("ab");
  expect(project.lock().skills.b.skillpin).toEqual({
    log: expect.any(String),
    hosts: ["skills-cli"],
  });
});

test("consent, forbid and local edits hold for members", async ({ shop }) => {
  const { set, project, publish, change } = shop;
  await project.run(`add ${set}`);
  await publish("c", RUNS);
  await change("add", "c");
  for (const name of "ab") await change("remove", name);
  expect(await project.fails("update --yes")).toContain("--allow-run");
  expect(locked(project), "the lock must not forget the set").toBe("ab");

  project.write({ "skillpin.toml": 'forbid = ["shell"]\n' });
  expect(await project.fails("update --yes --allow-run")).toContain("forbids");
  project.remove("skillpin.toml");
  project.write({ ".agents/skills/c/SKILL.md": "Mine.\n" });
  expect(await project.fails("update --yes --allow-run --force")).toContain("move it away");
  project.remove(".agents/skills/c");
  project.write({ ".agents/skills/b/mine.md": "Mine.\n" });
  expect(await project.fails("update --yes --allow-run")).toContain("local edits");
  expect(locked(project)).toBe("bc");
  await project.run("update --yes --force");
  expect(locked(project)).toBe("c");
});

test("a set that is out of sight removes nothing", async ({ shop }) => {
  const { set, buyer, seller, project, publish } = shop;
  await publish("a", "Open.\n", "open");
  await project.run(`add ${set}`);
  await project.fails("update --yes", 1, { env: { SKILLPIN_TOKEN: "" } });
  await seller.run(`publisher set delete ${set} --yes`);
  expect(await project.fails("update --yes")).toContain(`remove ${set}`);
  await project.fails("status --check --fail-on gone");
  expect(locked(project)).toBe("ab");
  expect(await seller.fails(`grants revoke ${set} ${buyer.name}`, 2)).toContain("no grant");
});

test("add takes a whole publisher, and update its later skills", async ({ shop }) => {
  const { at, set, buyer, seller, project, publish } = shop;
  await publish("e", "Listed.\n", "listed");
  expect((await project.run(`add ${at} ${set}`)).stderr).toContain(`passed over ${at}/e`);
  expect(locked(project)).toBe("ab");
  await seller.run(`grants add ${at} ${buyer.name}`);
  expect((await seller.run(`grants list ${at}/c`)).stderr).toContain(`grant for ${at},`);
  await project.run("update --yes");
  expect(locked(project)).toBe("abcde");
  expect((await seller.run(`grants revoke ${at} ${buyer.name}`)).stdout).toContain("still have");
  await project.run(`remove ${at}`);
  expect(locked(project)).toBe("ab");
});

test("the skills CLI keeps what brought a skill", async ({ registry, shop }) => {
  needsSkillsCli();
  const { at, set, project, publish } = shop;
  await publish("d", "Open.\n", "open");
  await project.run(`add ${set}`);
  await project.skills(`add ${registry.url}/${at}/d -y -a codex`);
  expect(locked(project)).toBe("abd");
  expect(project.lock().skills.a.skillpin.sets).toEqual([set]);
});
