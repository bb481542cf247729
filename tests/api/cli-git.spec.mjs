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
  const [project, name] = [new Project(), unique("served")];
  await registry.publish(unique("team"), skillFiles({ name }), { access: "open" });
  await project.run(`add http://127.0.0.1:${server.address().port}/all.tgz --skill a`);
  await project.run(`add ${registry.url} --skill ${name}`);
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
