// Skills from a git server, with the real `git`, a registry as a mirror, and the `skills` CLI.
import { createServer } from "node:http";
import path from "node:path";
import { needsSkillsCli, Project } from "../support/cli.mjs";
import { scratch, SKILLPIN, under } from "../support/disk.mjs";
import { gitServer, LOGIN } from "../support/git.mjs";
import { test as base, expect, skillFiles, unique } from "../support/registry.mjs";
import { tarGz } from "../support/skills.mjs";

const skill = (name, body = `Do ${name}.\n`, files = {}) =>
  under(`skills/${name}/`, skillFiles({ name, body, files }));
const PASSWORD = LOGIN.split(":")[1];

const test = base.extend({
  login: [undefined, { option: true }],
  /** A repository with the skills `a`, `b` and `c`, its server, and its `url`. */
  source: async ({ login }, use) => {
    const source = new Project({ folder: path.join(scratch(), "skills") });
    await source.write({ ...skill("a"), ...skill("b"), ...skill("c") }).commit();
    source.server = await gitServer(path.dirname(source.folder), { login });
    await use(Object.assign(source, { url: `${source.server.url}/skills.git` }));
    source.server.stop();
  },
});

/** A fresh clone of `project`'s lock, on another machine. */
const cloneOf = (project, options) =>
  new Project(options).write({ "skills-lock.json": project.read("skills-lock.json") });

test.describe("a private repository", () => {
  test.use({ login: LOGIN });

  test("works with git's own credentials, which enter no lock or message", async ({ source }) => {
    const project = new Project();
    expect(await project.fails(`add ${source.url} --all`, 2)).toContain("credential helper");
    const wrong = source.url.replace("//", "//ada:wr0ng-w0rd@");
    expect(await project.fails(`add ${wrong} --all`, 2)).not.toContain("wr0ng");

    const { stdout, stderr } = await project.run(
      `add ${source.url.replace("//", `//${LOGIN}@`)} --all`,
    );
    expect(stdout + stderr + JSON.stringify(project.files())).not.toContain(PASSWORD);

    const clone = cloneOf(project);
    clone.writeHome({
      ".gitconfig": "[credential]\nhelper = store\n",
      ".git-credentials": source.server.url.replace("//", `//${LOGIN}@`),
    });
    await clone.run("install");
    expect(clone.files()).toEqual(project.files());
  });
});

test("one fetch serves every skill of a repository, at whatever commits", async ({ source }) => {
  const [project, { fetches }] = [new Project(), source.server];
  await project.run(`add ${source.url} --skill a,b`);
  expect(fetches).toHaveLength(1);
  await source.write({ ...skill("a", "Newer.\n"), ...skill("c", "Newer.\n") }).commit();
  await project.run(`add ${source.url} --skill c`);

  const clone = cloneOf(project);
  for (const command of ["install", "status --check", "update --yes"]) {
    fetches.length = 0;
    await clone.run(command);
    expect(fetches, command).toHaveLength(1);
    if (command === "install") expect(clone.files()).toEqual(project.files());
  }
  expect(clone.read(".agents/skills/a/SKILL.md")).toContain("Newer.");
});

test("an old server that serves only its tips still restores a pin", async ({ source }) => {
  const project = new Project();
  await project.run(`add ${source.url.replace(".git", "")} --skill a`);
  await source.write(skill("a", "Newer.\n")).commit();
  const clone = cloneOf(project);
  await clone.writeHome({ ".gitconfig": "[protocol]\nversion = 0\n" }).run("install");
  expect(clone.files()).toEqual(project.files());
});

test("when the commit is gone, the cache or a mirror serves its digest", async ({
  source,
  registry,
}) => {
  const [project, body] = [new Project(), `${unique("text")}\n`];
  await source.write(skill("a", body)).commit();
  await project.run(`add ${source.url} --skill a`);
  const pinned = project.files();
  source.remove(".git");
  await source.write(skill("a", "Swapped.\n")).commit();

  const clone = cloneOf(project);
  expect(await clone.fails("install")).toContain("no longer has commit");
  expect(clone.has(".agents/skills/a")).toBe(false);
  project.remove(".agents");
  await project.run("install --offline");
  expect(project.files()).toEqual(pinned);

  await registry.publish(unique("mirror"), skillFiles({ name: "a", body }), { access: "open" });
  await clone.run(`install --registry ${registry.url}`);
  const signedIn = cloneOf(project, { registry });
  expect((await signedIn.run("install")).stderr).toContain("had its digest");
  expect([clone.files(), signedIn.files()]).toEqual([pinned, pinned]);
});

test("on a terminal, the skills are picked from a list", async ({ source }) => {
  const project = new Project();
  const onTerminal = "import os, pty, sys; sys.exit(os.WEXITSTATUS(pty.spawn(sys.argv[1:])))";
  const run = project.start("python3", ["-c", onTerminal, SKILLPIN, "add", source.url]);
  await expect.poll(() => run.stdout).toContain("Which skills?");
  run.child.stdin.write("1, c\n");
  expect((await run.done).code).toBe(0);
  expect(Object.keys(project.lock().skills)).toEqual(["a", "c"]);
});

test("an archive on the web and a site's index are pinned too", async ({ registry }) => {
  let archive = tarGz(under("r-1/", { ...skill("a"), ...skill("b") }));
  const server = createServer((request, response) =>
    request.url === "/all.tgz"
      ? response.writeHead(302, { Location: "/7" }).end()
      : response.end(archive),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const [project, name, team] = [new Project(), unique("served"), unique("team")];
  await registry.publish(team, skillFiles({ name }), { access: "open" });
  await project.run(`add http://127.0.0.1:${server.address().port}/all.tgz --skill a`);
  await project.run(`add ${registry.url}/@${team} --skill ${name}`);
  const clone = cloneOf(project);
  await clone.run("install");
  expect(clone.files()).toEqual(project.files());

  archive = tarGz(under("r-2/", { ...skill("a", "Newer.\n"), ...skill("b") }));
  expect(await cloneOf(project).fails("install a")).toContain("no longer has a");
  await clone.run("update --yes");
  expect(clone.read(".agents/skills/a/SKILL.md")).toContain("Newer.");
  server.close().closeAllConnections();
});

test.describe("the skills CLI", () => {
  needsSkillsCli();

  test("reads our entries, and computes the same hash", async ({ source }) => {
    const project = new Project();
    await source.git("tag v1");
    await project.run(`add ${source.url}#v1 --skill a --host codex`);
    await source.write(skill("a", "Newer.\n")).commit();
    expect(JSON.parse((await project.skills("list --json")).stdout)).toMatchObject([{ name: "a" }]);
    const clone = cloneOf(project);
    await clone.skills("experimental_install");
    expect(clone.files(".agents/skills/a")).toEqual(project.files(".agents/skills/a"));
    const { skillpin, ...theirs } = project.lock().skills.a;
    expect([clone.lock().skills.a, skillpin.hosts]).toEqual([theirs, ["codex"]]);
  });

  test("its entries are installed, pinned and updated, after the branch has moved", async ({
    source,
  }) => {
    const project = new Project();
    await source.write(skill("a", "First.\n", { "metadata.json": "{}" })).commit();
    const commit = (await source.git("rev-parse HEAD")).stdout.trim();
    await project.skills(`add ${source.url} --skill a b -y -a codex claude-code`);
    const written = project.read("skills-lock.json");
    await source.write({ ...skill("a", "Second.\n"), ...skill("b", "Second.\n") }).commit();

    const clone = cloneOf(project);
    await clone.run("install");
    expect(clone.read(".agents/skills/a/SKILL.md")).toContain("First.");
    expect(clone.read("skills-lock.json")).toBe(written);
    await clone.run("verify --strict");

    await project.run("install --pin a");
    expect(project.lock().skills.a.skillpin).toMatchObject({ commit });
    await project.run("verify --strict");
    expect((await project.run("update --yes")).stdout).toMatch(
      /-First.\n\+Second.[^]*-Do b.\n\+Second./,
    );
    expect(project.lock().skills.b.skillpin.digest).toMatch(/^sha256:/);
    expect(project.read(".claude/skills/b/SKILL.md")).toContain("Second.");
    await project.run("verify --strict");

    source.remove(".git");
    await source.commit();
    const late = new Project().write({ "skills-lock.json": written });
    expect(await late.fails("install")).toContain("no longer has the files");
    expect(late.has(".agents/skills/a")).toBe(false);
  });
});

test.describe("publishing from git", () => {
  test.use({ login: LOGIN });
  const RUNS = "!`date`\n";

  async function mirror(registry, source) {
    const [publisher, project] = [unique("acme"), new Project({ registry, token: registry.token })];
    const address = source.url.replace("//", `//${LOGIN}@`);
    const words = (more = "") => `publish ${address} -p ${publisher} ${more}`.trim();
    const latest = (name) => registry.api(`/skills/${publisher}/${name}`);
    return { publisher, project, address, words, latest };
  }

  test("records the origin, with the digest of add", async ({ registry, source }) => {
    await source.write({ "skillpin.toml": 'access = "open"\n', ".gitignore": "*.log\n" });
    await source.write(skill("a", "Do a.\n", { "kept.log": "Tracked.\n" })).git("add -f skills");
    await source.commit();
    const { publisher, project, address, words, latest } = await mirror(registry, source);
    expect(await project.fails(words(), 2)).toContain("--all");
    const { stdout, stderr } = await project.run(words("--skill a"));
    expect(stdout + stderr).not.toContain(PASSWORD);

    await project.run(`add ${address} --skill a`);
    const { commit, digest } = project.lock().skills.a.skillpin;
    const origin = { repository: source.url, ref: null, path: "skills/a", commit };
    expect(await latest("a")).toMatchObject({ digest, origin, access: "private" });
    expect((await project.run(`info @${publisher}/a`)).stdout).toContain(commit);
    const clone = cloneOf(project, { registry, token: registry.token });
    await clone.run(`install --registry ${registry.url}`);
    expect(clone.files()).toEqual(project.files());

    project.write(under("owner/repo/", skillFiles({ name: "repo" })));
    await project.run(`publish owner/repo -p ${publisher}`);
    expect(await latest("repo")).not.toHaveProperty("origin");
    expect(await project.fails(`publish owner/typo -p ${publisher}`, 2)).toContain("cannot read");
  });

  test("a later run reports changes, and needs consent for them", async ({ registry, source }) => {
    const { project, words, latest } = await mirror(registry, source);
    await project.run(words("--skill a,b"));
    expect((await project.run(words())).stdout).toContain("Nothing has changed upstream");
    source.remove("skills/b");
    await source.write({ ...skill("a", RUNS), ...skill("d") }).commit();

    const { upstream } = await project.json(words("--dry-run --skill a,b"), { exits: 1 });
    expect(upstream.skills.map((it) => `${it.state} ${it.name}`)).toEqual([
      "changed a",
      "new d",
      "gone b",
    ]);
    expect(await project.fails(words())).toMatch(/New in this version[^]*\+!`date`[^]*--replace/);
    expect(await project.fails(words("--replace"))).toContain("--allow-run");
    expect((await latest("a")).version).toBe(1);
    await project.run(words("--replace --allow-run"));
    expect(await latest("a")).toMatchObject({ version: 2, origin: { commit: upstream.commit } });

    await source.write(skill("a", `${RUNS}More.\n`)).commit();
    await project.run(words("--replace"));
    expect((await latest("a")).version).toBe(3);
  });

  test("replaces a skill from elsewhere only by name", async ({ registry, source }) => {
    const { publisher, project, words, latest } = await mirror(registry, source);
    await registry.publish(publisher, skillFiles({ name: "a", body: "Our own.\n" }));
    expect(await project.fails(words("--all --replace"))).toContain("not published from this");
    await project.run(`yank @${publisher}/a@1 --reason Old`);
    expect(await project.fails(words("--all --replace"))).toContain("not published from this");
    expect([(await latest("a")).version, (await latest("b")).version]).toEqual([1, 1]);
    await project.run(words("--skill a --replace"));
    expect((await latest("a")).version).toBe(2);
  });
});
