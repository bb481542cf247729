// The commands for publishing, accounts and access.
import fs from "node:fs";
import { Project } from "../support/cli.mjs";
import { under } from "../support/disk.mjs";
import { expect, SHARED, skillFiles, test, unique, version } from "../support/pins.mjs";

/** Someone who has joined by the command, and so has a saved login. */
async function invited(inviter, options = "") {
  const { url } = await inviter.json(`invitations create ${options}`.trim());
  const person = Object.assign(new Project(), { name: unique("user"), url });
  await person.run(`join ${url} --name ${person.name}`);
  return person;
}

const repository = (...names) =>
  Object.assign({}, ...names.map((name) => under(`skills/${name}/`, skillFiles({ name }))));

test("a token is saved for its owner and its registry alone", async ({ registry, serve }) => {
  const [person, { name, token }] = [new Project(), await registry.account()];
  expect(await person.fails("whoami", 2)).toContain("no registry is chosen");
  const wrong = await person.fails(`login ${registry.url}`, 2, { input: "skp_wrong" });
  expect(wrong).toContain("does not accept the token");
  expect(fs.readdirSync(person.home)).toEqual([]);

  const { stdout } = await person.run(`login ${registry.url}/`, { input: `${token}\r\n` });
  expect(stdout).toContain(name);
  expect(fs.statSync(`${person.home}/.config/skillpin/logins.json`).mode & 0o777).toBe(0o600);
  const operator = await person.json("whoami", { env: { SKILLPIN_TOKEN: registry.token } });
  expect([operator.operator, (await person.json("whoami")).name]).toEqual([true, name]);

  const sent = [];
  const other = await serve((request, response) => {
    sent.push(request.headers.authorization);
    response.end("<html>");
  });
  expect(await person.fails(`search --registry ${other}`, 2)).toContain("not answer as a Skillpin");
  await person.fails("search", 2, { env: { SKILLPIN_REGISTRY: other } });
  expect(sent).toEqual([undefined, undefined]);

  expect(await person.json("logout")).toEqual({ registry: registry.url, forgotten: true });
  expect(await person.fails(`whoami --registry ${registry.url}`, 2)).toContain("skillpin login");
});

test("a repository is published, and a second run finishes the first", async ({
  project,
  registry,
}) => {
  const publisher = unique("acme");
  const statuses = async (more, options) => {
    const { skills } = await project.json(`publish -p ${publisher} ${more}`, options);
    return skills.map(({ status, version }) => `${status} ${version}`);
  };
  project.write({ ...repository("a", "b", "c"), "skills/a/.DS_Store": "x" });
  const dry = await project.run(`publish -p ${publisher} --dry-run`);
  expect(dry.stdout).toContain("3 to publish. This was a dry run.");
  expect((await registry.api(`/skills?publisher=${publisher}`)).skills).toEqual([]);

  const first = await project.run(`publish skills/a -p ${publisher}`);
  expect(first.stdout).toContain(`\n  private: ${registry.url}/@${publisher}/a\n`);
  expect(await statuses(".")).toEqual(["unchanged 1", "published 1", "published 1"]);
  const { digest } = await registry.api(`/skills/${publisher}/a`);
  expect((await project.run("hash skills/a")).stdout.trim()).toBe(digest);

  project.write({ "skills/a/SKILL.md": "No frontmatter.", "skills/b/more.md": "More." });
  const refused = await project.fails(`publish -p ${publisher}`);
  expect(refused).toMatch(/1 unchanged, 2 failed[^]*missing-frontmatter[^]*pass --replace/);
  const replaced = await statuses("--replace", { exits: 1 });
  expect(replaced).toEqual(["failed null", "published 2", "unchanged 1"]);
});

test("a search for skills to publish passes over installed copies", async ({ pinned, acme }) => {
  const publish = `publish -p ${unique("globex")}`;
  expect(await pinned.fails(publish, 2)).toContain("only installed copies");
  await pinned.run(`add ${acme.notes} --global --host claude-code`);
  pinned.write({ ...repository("a"), ...under(".claude/skills/b/", skillFiles({ name: "b" })) });
  const run = await pinned.run(`${publish} . ${pinned.home} --format json`);
  expect(run.json().skills.map(({ name }) => name)).toEqual(["b", "a"]);
  expect(run.stderr.match(/Passed over .*notes, which a lock pins/g)).toHaveLength(3);
  const named = await pinned.json(`${publish} ${SHARED}/`);
  expect(named.skills).toMatchObject([{ name: "notes", status: "published" }]);
});

test("a publish gives the check's warnings, and keeps to skillpin.toml", async ({ project }) => {
  const publish = `publish -p ${unique("acme")}`;
  project.write({ ...repository("a"), "skills/a/old.orig": "Older." });
  const dry = await project.run(`${publish} --dry-run --format json`);
  expect(dry.stderr).toMatch(/^warning: skills\/a\/old\.orig: .*\[stray-file\]$/m);
  expect(dry.json().skills[0].warnings).toHaveLength(1);

  for (const settings of ["strict = true", 'hosts = ["ziggs"]', 'rules.files = "error"']) {
    project.write({ "skillpin.toml": settings });
    expect(await project.fails(publish)).toMatch(/1 failed[^]*old\.orig[^]*does not meet .*\.toml/);
  }
  expect((await project.run(`${publish} --no-config`)).stdout).toContain("1 published");
});

test("a mistaken call is told what to do instead", async ({ project }) => {
  const { url } = await project.json("invitations create");
  expect(await new Project().fails(`join ${url}`, 2)).toContain("--name NAME");
  const person = await invited(project);
  expect((await person.run("whoami")).stdout).toContain(`as ${person.name}.`);
  for (const [words, hint] of [
    ["requests list", "requests sent"],
    ["tokens revoke ci", "give its number"],
    ["agent show nobody", "has no `agents/nobody`"],
    ["update --expect abc", "12 hex digits"],
  ]) {
    expect(await person.fails(words, 2)).toContain(hint);
  }
});

test("a publish that is cut off stops, and says what was not tried", async ({
  project,
  registry,
  serve,
}) => {
  let uploads = 0;
  let isCut = true;
  const url = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const headers = { "Content-Type": request.headers["content-type"] };
    const reply = await registry.fetch(request.url, { token: registry.token, body, headers });
    // Every upload after the first reaches the registry, but its response is lost.
    const isLost = request.url.includes("/skills") && uploads++ > 0 && isCut;
    if (isLost) response.destroy();
    else response.writeHead(reply.status).end(await reply.text());
  });
  const words = `publish -p ${unique("acme")} --replace --registry ${url}`;
  project.write(repository(..."abcdefghijkl"));
  // Eight are under way at once.
  expect(await project.fails(words, 2)).toContain("1 published, 8 failed, 3 not tried");

  [uploads, isCut] = [0, false];
  const { skills } = await project.json(words);
  const statuses = skills.map(({ status }) => status).sort();
  expect(statuses).toEqual([...Array(3).fill("published"), ...Array(9).fill("unchanged")]);
  expect(skills.map(({ version }) => version)).toEqual(Array(12).fill(1));
  expect(uploads).toBe(3);
});

test("a registry's required host is named when it refuses", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_REQUIRED_HOSTS: "ziggs" } });
  const project = new Project({ registry, token: registry.token });
  project.write(under("notes/", version(1)));
  expect(await project.fails("publish -p acme")).toMatch(/Ziggs[^]*scripts\/v1.sh/);
  project.write({
    "runs/SKILL.md": "---\nname: runs\ndescription: Tells the date.\n---\n!`date`\n",
  });
  expect(await project.fails("publish runs -p acme")).toContain(
    "run nothing, and this one has the shell command `date` in SKILL.md:5",
  );
});

test("a buyer finds, asks, is granted, installs, and is refused once revoked", async ({
  project,
  acme,
}) => {
  const owner = await invited(project, `--publisher ${acme.name} --role owner`);
  const buyer = await invited(project);
  await acme.publish(version(2));
  expect((await buyer.run(`search not --publisher ${acme.name}`)).stdout).toContain(acme.notes);
  expect((await buyer.run(`info ${acme.notes}@1`)).stdout).toContain("skillpin request");
  expect(await buyer.fails(`add ${acme.notes}`)).toContain("skillpin request");
  await buyer.run(["request", acme.notes, "-m", "For docs \u202e"]);

  expect((await owner.run("requests list")).stdout).toContain("For docs \\u{202e}");
  const [{ id }] = (await owner.json("requests list")).items;
  await owner.run(`requests grant ${id} --version 1`);
  expect((await buyer.run("requests sent")).stdout).toContain("granted");
  await buyer.run(`add ${acme.notes}@1`);
  expect(await buyer.fails("update --yes")).toContain("skillpin request");
  await owner.run(`grants add ${acme.notes} ${buyer.name}`);
  expect((await buyer.json("search --shared")).skills).toHaveLength(1);
  expect((await buyer.run(`diff ${acme.notes} 1`)).stdout).toContain("+This is version 2.");

  await owner.run(`grants revoke ${acme.notes} ${buyer.name}`);
  expect((await owner.run(`grants list ${acme.notes}`)).stdout).toBe("There are none.\n");
  await buyer.fails(`add ${acme.notes}@1`);
  await buyer.run(`request ${acme.notes}`);
  await owner.run(`requests decline ${(await owner.json("requests list")).items[0].id}`);
  expect((await owner.run(`audit -p ${acme.name}`)).stdout).toContain("grant.revoke");
  expect(buyer.read("skills-lock.json")).not.toContain("skp_");
});

test("a publisher describes, hides, yanks and deletes", async ({ project, acme, registry }) => {
  const visitor = new Project({ registry });
  await acme.publish(version(2));
  await project.run(["settings", acme.notes, "--store-description", "For teams & you"]);
  expect((await visitor.run(`info ${acme.notes}`)).stdout).toContain("For teams & you");
  await project.run(`yank ${acme.notes}@2 --reason broken`);
  expect((await visitor.json(`info ${acme.notes}`)).version).toBe(1);
  const again = `publish notes -p ${acme.name}`;
  project.write(under("notes/", version(2)));
  expect(await project.fails(again)).toContain("@2, which is yanked (broken)");
  await project.run(`yank ${acme.notes}@2 --undo`);
  expect(await project.fails(`delete ${acme.notes}@2`, 2)).toContain("--yes");
  expect((await project.json(`delete ${acme.notes}@2 --yes`)).deleted).toEqual([2]);
  expect(await visitor.fails(`info ${acme.notes}@2`, 2)).toContain("there is no");
  expect(await project.fails(`info ${acme.notes}@2`, 2)).toContain("has been deleted");
  await project.run(`settings ${acme.notes} --access private`);
  const { token } = await project.json("tokens create ci --scope publish");
  await new Project({ registry, token }).run(`yank ${acme.notes}@1 --reason old`);
  expect(await visitor.fails(`info ${acme.notes}`, 2)).toContain("in public");
  await project.run(`delete ${acme.notes} --yes`);
  await project.fails(`info ${acme.notes}`, 2);
});

test("a team manages its members, links and tokens", async ({ project, registry }) => {
  const [owner, team] = [await invited(project), unique("team")];
  await owner.run(`publisher create ${team}`);
  const member = await invited(owner, `-p ${team}`);
  await new Project().fails(`join ${member.url} --name ${unique("late")}`, 2);
  member.write(repository("a"));
  await member.fails(`publish -p ${team}`, 2);
  await owner.run(`publisher set-role ${team} ${member.name} publisher`);
  expect((await member.run("publish")).stdout).toContain(`@${team}/a@1`);
  await project.run(`publisher set-quota ${team} 1`);
  expect((await owner.run(`publisher show ${team}`)).stdout).toContain("of 1 MiB");

  const { id, token } = await member.json("tokens create ci --expires 1h");
  const ci = new Project({ registry, token }).write(repository("b"));
  expect(await ci.fails(`publish -p ${team}`, 2)).toContain("scope");
  expect((await member.run("tokens list")).stdout).not.toContain(token);
  await member.run(`tokens revoke ${id}`);
  expect(await ci.fails("whoami", 2)).toContain("revoked");

  const unused = await owner.json(`invitations create -p ${team}`);
  await owner.run(`invitations revoke ${unused.id}`);
  expect((await owner.json(`invitations list -p ${team}`)).items).toEqual([]);
  const recovery = await project.json(`invitations create --recover ${member.name}`);
  const joined = await new Project().run(`join ${recovery.url} --format json`);
  const shown = await registry.api("/me", { token: joined.stderr.match(/skp_\w+/)[0] });
  expect([joined.json().name, shown.name]).toEqual([member.name, member.name]);
  await owner.run(`publisher remove-member ${team} ${member.name}`);
  expect((await owner.json(`publisher members ${team}`)).items).toHaveLength(1);
});

test("search pages through the catalog", async ({ project, acme }) => {
  const names = Array.from({ length: 104 }, (_, index) => `skill-${1000 + index}`);
  await project.write(repository(...names)).run(`publish -p ${acme.name}`);
  const words = `search skill --publisher ${acme.name} --sort name --limit`;
  expect((await project.json(`${words} 500`)).skills.map(({ name }) => name)).toEqual(names);
  expect((await project.run(`${words} 3`)).stderr).toContain("There are more");
});
