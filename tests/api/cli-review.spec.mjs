// Provenance, binding and review, through the command.
import { Project } from "../support/cli.mjs";
import { expect, skillFiles, test, unique } from "../support/registry.mjs";

async function team(registry) {
  const publisher = unique("acme");
  await registry.api("/publishers", { json: { name: publisher } });
  const member = async (role) => {
    const { name, token } = await registry.account({ publisher, role });
    return Object.assign(new Project({ registry, token }), { name });
  };
  return { publisher, owner: await member("owner"), author: await member("publisher") };
}

/** Commits a skill called `tdd` in a clone of `remote`, and gives the commit. */
async function checkout(project, remote, body) {
  await project.write({ "tdd/SKILL.md": skillFiles({ name: "tdd", body })["SKILL.md"] }).commit();
  await project.git(`config remote.origin.url ${remote}`);
  return (await project.git("rev-parse HEAD")).stdout.trim();
}

test("a version names its commit, and a namesake from elsewhere needs an owner's word", async ({
  registry,
}) => {
  const { publisher, owner, author } = await team(registry);
  const skill = `@${publisher}/tdd`;
  const commit = await checkout(author, "git@git.test:acme/skills.git", "Ours.\n");
  const source = `tdd in https://git.test/acme/skills at ${commit}`;
  expect((await author.run("publish tdd")).stdout).toContain(`from ${source}\n`);
  const { stdout } = await owner.run(`info ${skill}`);
  expect(stdout).toContain(`${source}, as the client states`);
  expect(stdout).toContain(author.name);

  await checkout(owner, "https://git.test/other/tools", "Theirs.\n");
  expect(await owner.fails("publish tdd --replace")).toMatch(
    /acme\/skills.*other\/tools[^]*--bind/,
  );
  await author.fails(`settings ${skill} --unbind`, 2);
  const bound = await owner.json(`settings ${skill} --bind git@git.test:other/tools.git`);
  expect(bound.binding).toEqual({
    repository: "https://git.test/other/tools",
    path: null,
    proof: false,
  });
  await owner.run("publish tdd --replace");
});

test("an upload waits until another person has read and approved its digest", async ({
  registry,
}) => {
  const { publisher, owner, author } = await team(registry);
  await checkout(author, "https://git.test/acme/skills", "First.\n");
  await author.run("publish tdd");
  expect((await owner.run(`publisher set-review ${publisher} on`)).stdout).toContain(
    "wait for review",
  );

  await checkout(author, "https://git.test/acme/skills", "Run !`date`.\n");
  const said = (await author.run("publish tdd --replace --access open")).stdout;
  const [{ id, digest }] = (await owner.json("reviews list")).items;
  expect(said).toContain(`until another person approves it: ${registry.url}/reviews/${id}`);
  expect((await author.json("publish tdd --replace --access open")).skills).toMatchObject([
    { status: "waiting", review: id, version: null },
  ]);

  const shown = (await owner.run(`reviews show ${id}`)).stdout;
  for (const part of [/new access +open/, /New in this version:\n.*date/, /^-First\.$/m])
    expect(shown).toMatch(part);
  const [approve] = /reviews approve .*/.exec(shown);
  expect(await author.fails(approve, 2)).toContain("another person");
  expect((await owner.run(approve)).stdout).toContain("approved, as version 2");
  expect(await author.json(`info @${publisher}/tdd`)).toMatchObject({
    digest,
    access: "open",
    provenance: { account: author.name, approved_by: owner.name },
  });

  await checkout(author, "https://git.test/acme/skills", "Third.\n");
  const next = async () => (await author.json("publish tdd --replace")).skills[0].review;
  await author.run(`reviews withdraw ${await next()}`);
  await owner.run(`reviews reject ${await next()} --reason Vague`);
  expect(await author.fails("publish tdd --replace")).toMatch(/\(Vague\).*--allow-withdrawn/);
});
