// Nothing becomes public, or comes back, by accident.
import { Project } from "../support/cli.mjs";
import { expect, packageUrl, skillFiles, test, unique } from "../support/pins.mjs";
import { refused, statusOf } from "../support/replies.mjs";

test.use({ ownBytes: true });

const anonymous = { token: null };
const unasked = { default_access: undefined };
const patch = (json, who) => ({ method: "PATCH", json, ...who });
const fetched = (registry, { digest }, who) => statusOf(registry.fetch(packageUrl(digest), who));
const numbers = (detail) => detail.versions.map((it) => it.version);

test("a new skill is private unless the call or its publisher says otherwise", async ({
  registry,
}) => {
  const name = unique("acme");
  const publish = async (skill, options) =>
    (await registry.publish(name, skillFiles({ name: skill }), { ...unasked, ...options })).access;
  expect(await publish("first")).toBe("private");
  expect((await registry.api(`/skills?publisher=${name}`, anonymous)).skills).toEqual([]);

  await registry.api(`/publishers/${name}/settings`, patch({ default_access: "listed" }));
  expect(await publish("first")).toBe("private");
  expect(await publish("first", { default_access: "open" })).toBe("private");
  expect(await publish("second")).toBe("listed");
  expect(await publish("third", { access: "private" })).toBe("private");
  expect((await registry.api(`/publishers/${name}`, anonymous)).default_access).toBe(null);
});

test("the command says how to list what it has published, and its advice works", async ({
  registry,
  project,
}) => {
  const name = unique("acme");
  const skill = (it) => ({ [`${it}/SKILL.md`]: skillFiles({ name: it })["SKILL.md"] });
  project.write({ ...skill("a"), ...skill("b") });
  const { stderr } = await project.run(`publish . -p ${name}`);
  const listed = async () => (await registry.api(`/skills?publisher=${name}`, anonymous)).skills;
  expect(await listed()).toEqual([]);
  await project.run(stderr.match(/skillpin (settings .*)/)[1]);
  expect(await listed()).toHaveLength(2);

  project.write({ "skillpin.toml": 'access = "open"\n', ...skill("c") });
  const again = await project.run(`publish . -p ${name} --format json`);
  expect(again.json().skills.map((it) => it.access)).toEqual(["listed", "listed", "open"]);
  expect(again.stderr).toContain(`settings @${name}/a @${name}/b --access open`);
  const elsewhere = new Project().write(skill("d")).path("d");
  expect((await project.json(`publish ${elsewhere} -p ${name}`)).skills[0].access).toBe("private");
});

test("opening a skill opens the latest version and later ones, and others only by name", async ({
  registry,
  acme,
  project,
}) => {
  const second = await acme.publish(acme.version(2));
  const third = await acme.publish(acme.version(3));
  await acme.yank(3);
  expect(await acme.call("/settings", patch({ access: "open" }))).toMatchObject({
    held_back: [3, 1],
  });
  const fourth = await acme.publish(acme.version(4));
  const all = () =>
    Promise.all([acme.first, second, third, fourth].map((it) => fetched(registry, it)));
  expect(await all()).toEqual([401, 200, 401, 200]);
  expect((await acme.call("/versions/1", anonymous)).access).toBe("listed");
  for (const route of [
    `/@${acme.name}/notes@1/.well-known/agent-skills/index.json`,
    `/api/v1/skills/${acme.name}/notes/diff?from=1&to=2`,
  ]) {
    expect(await statusOf(registry.fetch(route))).toBeGreaterThan(400);
  }

  await project.fails(`settings ${acme.notes}@9 --access open`, 2);
  await project.run(`settings ${acme.notes}@1 --access open`);
  expect(await all()).toEqual([200, 200, 401, 200]);
  await acme.call("/settings", patch({ access: "private" }));
  expect(await all()).toEqual([401, 401, 401, 401]);
});

for (const access of ["listed", "open"]) {
  test(`a private version stays unknown when a later one is ${access}`, async ({
    registry,
    acme,
  }) => {
    await acme.call("/settings", patch({ access: "private" }));
    await acme.publish(acme.version(2), { access });
    expect(numbers(await acme.call("", anonymous))).toEqual([2]);
    await acme.yank(2);
    expect(numbers(await acme.call("", anonymous))).toEqual([2]);
    expect((await registry.api(`/skills?publisher=${acme.name}`, anonymous)).skills).toEqual([]);
  });
}

test("whoever may not download a version cannot confirm a guess at it", async ({
  registry,
  acme,
}) => {
  const stranger = await registry.account();
  const { digest, size, tokens } = await acme.call("");
  for (const route of [
    `/api/v1/skills/${acme.name}/notes`,
    `/api/v1/skills?publisher=${acme.name}`,
    `/${acme.notes}`,
    `/${acme.notes}?host=codex`,
    `/@${acme.name}`,
  ]) {
    expect(await (await registry.fetch(route, stranger)).text(), route).not.toContain(
      digest.slice(7),
    );
  }
  expect([size % 1024, tokens.body % 100]).not.toContain(0);
  expect(await acme.call("", stranger)).toMatchObject({
    digest: null,
    size: 1024,
    tokens: { body: 100 },
  });

  const guess = async (digest) => {
    const json = { name: "guesser", skills: [{ skill: acme.notes, digest }] };
    const reply = registry.fetch("/api/v1/agents", { ...stranger, json });
    return (await refused(reply, 404, "skill_unavailable")).detail.replace(digest, "");
  };
  expect(await guess(digest)).toBe(await guess(`sha256:${"0".repeat(64)}`));
  expect(await new Project({ registry, ...stranger }).fails(`add ${acme.notes}`)).toContain(
    "skillpin request",
  );
});

test("a member who is removed loses their grants, and a revocation says what still gives access", async ({
  registry,
  acme,
  project,
}) => {
  const member = await registry.account({ publisher: acme.name });
  await project.run(`grants add ${acme.notes} ${member.name}`);
  expect((await project.run(`grants revoke ${acme.notes} ${member.name}`)).stdout).toContain(
    "they belong to its publisher",
  );
  await project.run(`grants add ${acme.notes} ${member.name}`);
  await project.run(`publisher remove-member ${acme.name} ${member.name}`);
  expect(await fetched(registry, acme.first, member)).toBe(404);

  await registry.api("/publishers", { ...member, json: { name: member.name } });
  const grant = (to) => acme.call("/grants", { json: { to } });
  const grants = [await grant({ account: member.name }), await grant({ publisher: member.name })];
  const revoke = ({ id }) => acme.call(`/grants/${id}`, { method: "DELETE" });
  expect(await revoke(grants[0])).toEqual({ through: ["grant"] });
  expect(await revoke(grants[1])).toBeUndefined();

  const { url } = await registry.api("/invitations", { json: { publisher: acme.name } });
  await registry.api("/join", { ...member, json: { invitation: url } });
  await grant({ publisher: member.name });
  const { stdout } = await project.run(`publisher remove-member ${acme.name} ${member.name}`);
  expect(stdout).toContain("still have access");
});

test("a publisher's log does not tell what members call their tokens and agents", async ({
  registry,
  acme,
}) => {
  const member = await registry.account({ publisher: acme.name });
  await registry.api("/tokens", { ...member, json: { name: "job-hunt", scopes: ["read"] } });
  await registry.api("/agents", { ...member, json: { name: "job-hunt" } });
  const { items } = await registry.api(`/publishers/${acme.name}/audit`);
  expect(items.slice(0, 2).map((it) => it.subject)).toEqual(["an agent", "a token"]);
  expect((await registry.api("/audit", member)).items[0].subject).toBe("job-hunt");
});

for (const how of ["yank", "delete"]) {
  test(`a version comes back after a ${how} only when that is asked for`, async ({
    registry,
    acme,
    project,
  }) => {
    await acme.publish(acme.version(2));
    await (how === "yank" ? acme.yank(2) : acme.call("/versions/2", { method: "DELETE" }));
    for (const dry_run of [true, false]) {
      await refused(
        registry.upload(acme.name, acme.version(2), { replace: true, dry_run }),
        409,
        "withdrawn",
      );
    }
    const publish = `publish . -p ${acme.name} --replace`;
    expect(await project.write(acme.version(2)).fails(publish)).toContain("pass --allow-withdrawn");
    expect((await acme.call("")).version).toBe(1);
    await project.run(`${publish} --allow-withdrawn`);
    expect((await project.json(publish)).skills).toMatchObject([
      { status: "unchanged", version: 3 },
    ]);
  });
}

test("nobody gets a blocked version but a backup, until that is undone", async ({
  registry,
  acme,
  project,
}) => {
  await acme.call("/settings", patch({ access: "open" }));
  await acme.publish(acme.version(2));
  await acme.publish(acme.version(1));
  const skills = [{ skill: acme.notes, version: 1 }];
  const agent = await registry.api("/agents", { json: { name: unique("agent"), skills } });
  expect(await fetched(registry, acme.first)).toBe(200);

  await project.run(`yank ${acme.notes}@3 --block --reason Harmful`);
  await acme.yank(1);
  const first = `/api/v1/skills/${acme.name}/notes/versions/1`;
  for (const route of [
    packageUrl(acme.first.digest),
    packageUrl(acme.first.digest, "SKILL.md"),
    `${first}/contents`,
    `${first}/package.tar.gz`,
  ]) {
    for (const token of [null, registry.token])
      await refused(registry.fetch(route, { token }), 410, "blocked");
  }
  expect(await fetched(registry, acme.first, agent)).toBe(404);
  expect((await registry.api(`/agents/${agent.name}`)).skills).toMatchObject([
    { state: "blocked", yanked: "It leaks" },
  ]);
  const again = registry.upload(acme.name, acme.version(1), {
    replace: true,
    allow_withdrawn: true,
  });
  await refused(again, 409, "withdrawn");
  const forBackup = `/api/v1/admin/packages/${acme.first.digest.slice(7)}`;
  expect(await statusOf(registry.fetch(forBackup, { token: registry.token }))).toBe(200);

  await project.run(`yank ${acme.notes}@1 --undo`);
  expect(await fetched(registry, acme.first, agent)).toBe(200);
});

test("a new skill of a deleted one's name reaches neither its grantees nor its agents", async ({
  registry,
  acme,
}) => {
  const [buyer, member] = [
    await registry.account(),
    await registry.account({ publisher: acme.name }),
  ];
  await acme.call("/grants", { json: { to: { account: buyer.name } } });
  const follow = { skill: acme.notes, follow: true };
  const agent = await registry.api("/agents", { ...member, json: { name: "a", skills: [follow] } });
  await acme.call("", { method: "DELETE" });
  const unrelated = await acme.publish(acme.version(2));
  expect((await acme.call("/grants")).items).toEqual([]);
  expect(await fetched(registry, unrelated, buyer)).toBe(404);

  const set = await registry.api("/agents/a/skills", {
    ...member,
    method: "PUT",
    json: { skills: [follow] },
  });
  expect(set.skills).toMatchObject([{ state: "deleted", ended: true }]);
  expect(await fetched(registry, unrelated, agent)).toBe(404);
  await registry.api("/agents/a/skills", { ...member, json: follow });
  expect(await fetched(registry, unrelated, agent)).toBe(200);
});
