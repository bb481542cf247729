// One lock for two tools: the real `skills` CLI beside ours.
import fs from "node:fs";
import { needsSkillsCli, Project } from "../support/cli.mjs";
import { scratch, under } from "../support/disk.mjs";
import { digestOf, expect, skillFiles, test, version } from "../support/pins.mjs";

needsSkillsCli();

const THEIRS = ".agents/skills/theirs";
/** Names that bytes, UTF-16 units and each language put in different orders. */
const NAMES = "a_b a-b a/b a10 a2 B z Äpfel ångström cafe\u0301 写 😀 \uff21 ж chata hrad";
const AWKWARD = Object.fromEntries(NAMES.split(" ").map((name) => [`${name}.md`, `${name}\n`]));
const theirs = (files) => skillFiles({ name: "theirs", files: { ...AWKWARD, ...files } });
const sourceOf = (files) => new Project().write(under("skills/theirs/", theirs(files)));
const add = (project, source, more = "-a codex claude-code", options = {}) =>
  project.skills(`add ${source} --skill theirs -y ${more}`, options);

test("it lists our installs, keeps our entries, and we keep its own", async ({ pinned, acme }) => {
  const ours = pinned.lock().skills.notes;
  const listed = JSON.parse((await pinned.skills("list --json")).stdout);
  expect(listed).toMatchObject([{ name: "notes", sourceUrl: ours.sourceUrl }]);

  await add(pinned, sourceOf().folder);
  expect(pinned.lock().skills.notes).toEqual(ours);
  await pinned.run("verify --strict");
  const written = pinned.read("skills-lock.json");
  await acme.publish(version(2));
  expect((await pinned.json("update --yes")).skills).toMatchObject([{ name: "notes" }]);
  await pinned.run(`add ${acme.notes}@1`);
  expect(pinned.read("skills-lock.json")).toBe(written);

  await acme.publish(theirs());
  expect(await pinned.fails(`add @${acme.name}/theirs`)).toContain("remove that first");
});

test("our hash is its hash, whatever the files are called", async ({ project, acme }) => {
  await acme.publish(theirs());
  await project.run(`add @${acme.name}/theirs --host codex`);
  const other = new Project();
  await add(other, project.path(THEIRS));
  expect(other.lock().skills.theirs.computedHash).toBe(project.lock().skills.theirs.computedHash);
});

test("the user's lock is shared too", async ({ project, acme }) => {
  const source = sourceOf();
  await source.commit();
  await project.run(`add ${acme.notes} -g --host codex`);
  await add(project, `file://${source.folder}`, "-g -a codex");
  const listed = JSON.parse((await project.skills("list -g --json")).stdout);
  expect(listed.map(({ name }) => name).sort()).toEqual(["notes", "theirs"]);
  expect((await project.json("verify -g")).skills[0]).toMatchObject({ name: "notes", ok: true });
});

test("we verify its copies and links, for any agent, and name what has changed", async () => {
  for (const [how, folder] of [
    ["-a codex claude-code", THEIRS],
    ["-a windsurf --copy", ".windsurf/skills/theirs"],
  ]) {
    const project = new Project();
    await add(project, sourceOf().folder, how);
    await project.run("verify --strict");
    project.write({ [`${folder}/__pycache__/a.pyc`]: "x" });
    expect((await project.run("verify")).stdout).toContain("can run: __pycache__");
    project.write({ [`${folder}/写.md`]: "Edited." });
    expect(await project.fails("verify")).toContain("modified: 写.md");
    project.remove(folder);
    expect(await project.fails("verify")).toContain("missing");
  }
});

test("a hash that was made in another language is no difference", async () => {
  for (const locale of ["sv", "cs", "zh"]) {
    const project = new Project();
    await add(project, sourceOf().folder, "-a codex", { env: { LC_ALL: locale } });
    expect((await project.run("verify")).stdout).toContain("sorted its files for the locale");
  }
});

test("what it hashes and does not copy is explained", async () => {
  const source = sourceOf({ "metadata.json": "{}", "scripts/__pycache__/a.pyc": "x" });
  source.link("skills/theirs/linked.md", "z.md");
  await source.commit();

  const local = new Project();
  await add(local, source.folder);
  const explained = /hashed metadata.json and scripts.* did not copy[^]*linked.md was a link/;
  expect((await local.run("verify")).stdout).toMatch(explained);

  // Without the source, this looks the same as a local edit.
  const cloned = new Project();
  await add(cloned, `file://${source.folder}`);
  expect(await cloned.fails("verify")).toMatch(/need not be an edit.*metadata.json/);
  await source.write({ "skills/theirs/z.md": "Newer." }).commit();
  expect((await cloned.states("status --check")).theirs.codex).toBe("outdated");
  expect((await cloned.run("verify")).stdout).toMatch(explained);
  cloned.write({ [`${THEIRS}/B.md`]: "Edited." });
  expect(await cloned.fails("verify")).not.toContain("need not be");
});

test("status --check clones a git source to a scratch folder", async () => {
  const [source, project, TMPDIR] = [sourceOf(), new Project(), scratch()];
  await source.commit();
  await add(project, `file://${source.folder}`, "-a codex");
  await project.commit();
  const before = project.files();
  const state = async () => {
    // As in a hook.
    const env = { TMPDIR, GIT_DIR: project.path(".git") };
    return (await project.json("status --check", { env })).skills[0].hosts.codex.state;
  };
  expect(await state()).toBe("current");
  await source.git("mv skills moved");
  await source.commit();
  expect(await state()).toBe("current");
  await source.write({ "moved/theirs/z.md": "Newer." }).commit();
  expect(await state()).toBe("outdated");
  source.remove("moved");
  await source.commit();
  expect(await state()).toBe("gone");
  expect([project.files(), fs.readdirSync(TMPDIR)]).toEqual([before, []]);
  expect((await project.git("status --porcelain")).stdout).toBe("");
});

test("we verify and check what it installs from either kind of index", async ({ serve }) => {
  let files, notFound;
  const entry = { name: "theirs", description: "Theirs." };
  const indexes = {
    "/new/.well-known/agent-skills": () => ({
      $schema: "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
      skills: [
        { ...entry, type: "skill-md", url: "theirs/SKILL.md", digest: digestOf(files["SKILL.md"]) },
      ],
    }),
    "/old/.well-known/skills": () => ({ skills: [{ ...entry, files: Object.keys(files) }] }),
  };
  const url = await serve((request, response) => {
    const [, base, file] = decodeURI(request.url).match(/(.*?)\/(?:index.json|theirs\/(.*))$/);
    if (!indexes[base] || !files) response.writeHead(404).end(notFound);
    else response.end(file ? files[file] : JSON.stringify(indexes[base]()));
  });
  for (const kind of ["new", "old"]) {
    for (const scope of ["", " -g"]) {
      const project = new Project();
      files = theirs();
      await add(project, `${url}/${kind}`, `-a codex${scope}`);
      await project.run(`verify --strict${scope}`);
      const state = async () => (await project.states(`status --check${scope}`)).theirs.codex;
      expect(await state()).toBe("current");
      files["SKILL.md"] += "More.\n";
      expect(await state()).toBe("outdated");
      [files, notFound] = [undefined, "<h1>A proxy</h1>"];
      await project.fails(`status --check${scope}`, 2);
      notFound = undefined;
      expect(await state()).toBe("gone");
    }
  }
});

test("its own hash, from our older index, is not taken for a digest", async ({
  registry,
  acme,
  serve,
}) => {
  const { digest } = await acme.publish(version(2), { access: "open" });
  // It falls back to that index when an archive cannot be fetched.
  let isDown = true;
  const url = await serve(async (request, response) => {
    if (isDown && /^\/packages\/\w+\.zip/.test(request.url)) return response.writeHead(503).end();
    const reply = await fetch(registry.url + request.url);
    const body = Buffer.from(await reply.arrayBuffer());
    const isIndex = request.url.endsWith("index.json");
    response.writeHead(reply.status).end(isIndex ? `${body}`.replaceAll(registry.url, url) : body);
  });
  const project = new Project();
  await project.skills(`add ${url}/${acme.notes} -y -a codex`);
  isDown = false;
  expect(project.lock().skills.notes.wellKnownDigest).not.toBe(digest);
  expect((await project.json("verify --strict")).skills).toMatchObject([{ digest }]);
  expect((await project.states("status --check")).notes.codex).toBe("current");

  const clone = new Project().write({ "skills-lock.json": project.read("skills-lock.json") });
  await clone.run("install --pin");
  expect(clone.files(".agents/skills/notes")).toEqual(version(2));
  expect(clone.lock().skills.notes.wellKnownDigest).toBe(digest);
});
