// What the command says and does about who may see or fetch a skill.
import { Project } from "../support/cli.mjs";
import { expect, packageUrl, skillFiles, test, unique } from "../support/pins.mjs";
import { refused, statusOf } from "../support/replies.mjs";

test.use({ ownBytes: true });

const anonymous = { token: null };
const fetched = (registry, { digest }, who) => statusOf(registry.fetch(packageUrl(digest), who));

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

test("an old version is opened by its number", async ({ registry, acme, project }) => {
  await acme.publish(acme.version(2), { access: "open" });
  expect(await fetched(registry, acme.first)).toBe(401);
  await project.fails(`settings ${acme.notes}@9 --access open`, 2);
  await project.run(`settings ${acme.notes}@1 --access open`);
  expect(await fetched(registry, acme.first)).toBe(200);
});

test("whoever may not download a skill is told how to ask", async ({ registry, acme }) => {
  const project = new Project({ registry, ...(await registry.account()) });
  expect(await project.fails(`add ${acme.notes}`)).toContain("skillpin request");
});

test("revoking a grant or removing a member says what still gives access", async ({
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
  const { url } = await registry.api("/invitations", { json: { publisher: acme.name } });
  await registry.api("/join", { ...member, json: { invitation: url } });
  await acme.call("/grants", { json: { to: { publisher: member.name } } });
  const { stdout } = await project.run(`publisher remove-member ${acme.name} ${member.name}`);
  expect(stdout).toContain("still have access");
});

for (const how of ["yank", "delete"]) {
  test(`a version comes back after a ${how} only with --allow-withdrawn`, async ({
    acme,
    project,
  }) => {
    await acme.publish(acme.version(2));
    await (how === "yank" ? acme.yank(2) : acme.call("/versions/2", { method: "DELETE" }));
    const publish = `publish . -p ${acme.name} --replace`;
    expect(await project.write(acme.version(2)).fails(publish)).toContain("pass --allow-withdrawn");
    expect((await acme.call("")).version).toBe(1);
    await project.run(`${publish} --allow-withdrawn`);
    expect((await project.json(publish)).skills).toMatchObject([
      { status: "unchanged", version: 3 },
    ]);
  });
}

test("`yank --block` stops every download until `--undo`", async ({ registry, acme, project }) => {
  const fetch = () => registry.fetch(packageUrl(acme.first.digest), { token: registry.token });
  await project.run(`yank ${acme.notes}@1 --block --reason Harmful`);
  await refused(fetch(), 410, "blocked");
  await project.run(`yank ${acme.notes}@1 --undo`);
  expect(await statusOf(fetch())).toBe(200);
});
