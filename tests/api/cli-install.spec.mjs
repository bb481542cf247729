// `add`, `remove` and `install`.
import fs from "node:fs";
import { Project } from "../support/cli.mjs";
import { scratch } from "../support/disk.mjs";
import { CLAUDE, expect, SHARED, skillFiles, test, version } from "../support/pins.mjs";
import { unique } from "../support/skills.mjs";

test("a clone gets the same folders, though the pinned version is old and yanked", async ({
  pinned,
  acme,
  registry,
}) => {
  expect(pinned.files(CLAUDE)).toEqual(version(1));
  await pinned.write({ ".gitignore": ".claude\n.agents\n" }).commit();
  await acme.publish(version(2));
  await acme.yank(1);

  const clone = new Project({ registry, token: registry.token });
  await clone.git(`clone ${pinned.folder} .`);
  expect(await clone.fails("verify")).toContain(`missing ${CLAUDE}`);
  const [row] = (await clone.json("install")).skills;
  expect(row).toMatchObject({ status: "installed", digest: acme.first.digest });
  expect(clone.files()).toEqual(pinned.files());
  expect(fs.statSync(clone.path(`${SHARED}/scripts/v1.sh`)).mode & 0o100).toBeTruthy();
  await clone.run("verify", { cwd: ".claude" });
  expect((await clone.run("install")).stdout).toBe(`unchanged ${acme.notes}@1\n`);

  const fresh = new Project({ registry, token: registry.token });
  expect(await fresh.fails(`add ${acme.notes}@1`)).toContain("yanked: It leaks");
  expect(fresh.files()).toEqual({});
});

test("the entry is the skills CLI's, with one more key", async ({ pinned, acme, registry }) => {
  const computedHash = (await pinned.run(`hash ${CLAUDE} --as skills-cli`)).stdout.trim();
  const proofs = await registry.fetch(`/log/proofs?versions=${acme.notes}@1`, registry);
  const { key, versions } = await proofs.json();
  const notes = {
    source: "127.0.0.1",
    sourceUrl: `${registry.url}/${acme.notes}@1`,
    sourceType: "well-known",
    computedHash,
    wellKnownDigest: acme.first.digest,
    skillpin: { log: `${key}\n${versions[0].checkpoint}`, hosts: ["claude-code", "codex"] },
  };
  const lock = JSON.stringify({ version: 1, skills: { notes } }, null, 2);
  expect(pinned.read("skills-lock.json")).toBe(`${lock}\n`);
});

test("what others wrote in the lock stays, in its order and line ends", async ({
  pinned,
  acme,
}) => {
  const other = { z: [1, { b: null, a: 2.5 }], source: "a/b", sourceType: "other" };
  const { notes } = pinned.lock().skills;
  const skills = { zebra: other, notes: { why: "docs", ...notes }, Ant: other };
  const text = JSON.stringify({ version: 1, skills, owner: "é" }, null, 4);
  pinned.write({ "skills-lock.json": `\ufeff${text.replaceAll("\n", "\r\n")}` });
  await acme.publish(version(2));
  await pinned.run(`add ${acme.notes}@2`);
  expect(Object.keys(pinned.lock().skills)).toEqual(["Ant", "notes", "zebra"]);
  expect(pinned.lock().skills.notes.why).toBe("docs");
  expect((await pinned.json("install")).skills.map((it) => it.status)).toContain("skipped");
  expect(await pinned.fails("remove zebra", 2)).toContain("npx skills remove");
  await pinned.run("remove notes");
  const left = { version: 1, skills: { Ant: other, zebra: other }, owner: "é" };
  const expected = `${JSON.stringify(left, null, 2)}\n`.replaceAll("\n", "\r\n");
  expect(pinned.files()).toEqual({ "skills-lock.json": expected });
});

test("a lock that cannot be understood is never overwritten", async ({ pinned, acme }) => {
  const good = pinned.read("skills-lock.json");
  for (const [lock, cause] of [
    [good.replace('  "skills"', '<<<<<<< HEAD\n  "skills"'), "line 3 is a merge marker"],
    [good.slice(0, 100), "EOF"],
    ["", "EOF"],
    [good.replace('"version": 1', '"version": 2'), "its version is 2"],
    [good.replace('"notes": {', '"notes": {}, "notes": {'), "`notes` is given twice"],
    [good.replace('"notes": {', '"../../notes": {'), "ends in its name"],
    [good.replace("sha256:", "sha1:"), "wellKnownDigest"],
  ]) {
    const before = pinned.write({ "skills-lock.json": lock }).files();
    for (const words of [`add ${acme.notes}`, "install", "remove notes", "update -y", "verify"]) {
      expect(await pinned.fails(words, 2)).toContain(cause);
    }
    expect(pinned.files()).toEqual(before);
  }
});

test("add goes by the project's signs, and warns of a host that would damage the skill", async ({
  project,
  acme,
  registry,
}) => {
  project.write({ "CLAUDE.md": "", ".kiro/settings.json": "{}" });
  const [row] = (await project.json(`add ${acme.notes}@${acme.first.digest}`)).skills;
  expect(row).toMatchObject({ paths: [CLAUDE, ".kiro/skills/notes"], warnings: [], version: 1 });

  await acme.publish(skillFiles({ name: "ruled", description: "Splits a --- b." }));
  const { stderr } = await project.run(`add ${registry.url}/@${acme.name}/ruled`);
  expect(stderr).toContain("ruled: Claude Code damages the skill");
  const ziggs = await project.run(`add ${acme.notes} --host ziggs`);
  expect(ziggs.stderr).toContain("Ziggs rejects the skill");
  expect(project.files(SHARED)).toEqual(version(1));

  const bare = new Project({ registry, token: registry.token });
  expect((await bare.run(`add ${acme.notes}`)).stderr).toContain("pass --host");
  expect(bare.files(SHARED)).toEqual(version(1));
});

test("the folders that add makes are no signs of a host", async ({ project, acme }) => {
  await acme.publish(skillFiles({ name: "other" }));
  const add = async (words) => (await project.json(`add ${words}`)).skills[0].hosts;
  const first = await project.run(`add ${acme.notes} --host kiro`);
  expect(first.stderr).toContain(`Made the lock ${project.path("skills-lock.json")}`);
  await project.run("remove notes");
  expect(fs.readdirSync(project.folder)).toEqual(["skills-lock.json"]);
  expect(await add(acme.notes)).toEqual(["skills-cli"]);
  project.write({ "CLAUDE.md": "" });
  expect(await add(`@${acme.name}/other`)).toEqual(["skills-cli", "claude-code"]);
});

test("remove keeps a folder that a host's link leads to", async ({ project, acme }) => {
  await project.run(`add ${acme.notes} --host codex`);
  project.link(".claude/skills", "../.agents/skills");
  await project.run("remove notes");
  expect(fs.readdirSync(project.path(".claude/skills"))).toEqual([]);
});

test("a lock follows a registry that has moved once its address is edited", async ({
  pinned,
  acme,
  registry,
  ownRegistry,
}) => {
  const moved = await ownRegistry();
  await moved.publish(acme.name, version(1));
  await moved.publish(acme.name, version(2), { replace: true });
  Object.assign(pinned.env, { SKILLPIN_REGISTRY: moved.url, SKILLPIN_TOKEN: moved.token });
  expect(await pinned.fails(`add ${acme.notes}`)).toContain("if the registry has moved");
  const [from, to] = [registry, moved].map(({ url }) => new URL(url).host);
  pinned.write({ "skills-lock.json": pinned.read("skills-lock.json").replaceAll(from, to) });
  await pinned.run("verify");
  // It was not restored from a backup, so it has another log.
  expect(await pinned.fails("update --yes")).toContain("key has changed");
  await pinned.run(["log", "trust", await (await moved.fetch("/log/key")).text()]);
  await pinned.run("update --yes");
  expect(pinned.files(SHARED)).toEqual(version(2));
});

test("add keeps a pin unless a version is named", async ({ pinned, acme }) => {
  await acme.publish(version(2));
  const again = await pinned.run(`add ${acme.notes}`);
  expect(again.stdout).toContain(`unchanged ${acme.notes}@1`);
  expect(again.stderr).toContain("skillpin update notes");
  pinned.write({ [`${SHARED}/mine.md`]: "Mine." });
  expect(await pinned.fails(`add ${acme.notes}@2`)).toContain("local edits");
  expect(pinned.files(CLAUDE)).toEqual(version(1));
  await pinned.run(`add ${acme.notes}@2 --force`);
  expect([pinned.files(CLAUDE), pinned.files(SHARED)]).toEqual([version(2), version(2)]);
});

test("add takes nobody's folder or name, and adds all or nothing", async ({
  project,
  acme,
  registry,
}) => {
  await acme.publish(skillFiles({ name: "first" }));
  const before = project.write({ [`${CLAUDE}/SKILL.md`]: "Mine." }).files();
  const both = `add @${acme.name}/first ${acme.notes} --host codex,claude-code --force`;
  expect(await project.fails(both)).toContain(`${CLAUDE} is there already`);
  expect(await project.fails(`add @${acme.name}/first @${acme.name}/none`, 2)).toContain("has no");
  expect(project.files()).toEqual(before);

  await project.run(`add ${acme.notes} --host codex`);
  expect(await project.fails(`add ${acme.notes} --host claude-code --force`)).toContain("already");
  await registry.publish(`${acme.name}-two`, version(7));
  expect(await project.fails(`add @${acme.name}-two/notes --force`)).toContain("remove that first");
  expect(project.files(SHARED)).toEqual(version(1));
});

test("remove undoes add, for one host or all, and keeps an edit", async ({ pinned }) => {
  await pinned.run("remove notes --host codex");
  expect([pinned.has(SHARED), pinned.has(CLAUDE)]).toEqual([false, true]);
  expect(pinned.lock().skills.notes.skillpin.hosts).toEqual(["claude-code"]);
  pinned.write({ [`${CLAUDE}/mine.md`]: "Mine." });
  expect(await pinned.fails("remove notes")).toContain("--force");
  expect(await pinned.fails("remove other", 2)).toContain("no skill `other`");
  await pinned.run("remove notes --force");
  expect(pinned.files()).toEqual({ "skills-lock.json": '{\n  "version": 1,\n  "skills": {}\n}\n' });
});

test("install keeps an edit or a repository unless forced", async ({ pinned }) => {
  const before = pinned.write({ [`${CLAUDE}/SKILL.md`]: "Edited." }).files();
  expect(await pinned.fails("install")).toContain(`${CLAUDE} has local edits`);
  expect(pinned.files()).toEqual(before);
  await pinned.write({ [`${SHARED}/node_modules/a.js`]: "" }).run("install --force");
  expect([pinned.files(CLAUDE), pinned.files(SHARED)]).toEqual([version(1), version(1)]);
  pinned.write({ [`${CLAUDE}/.git/HEAD`]: "" });
  expect(await pinned.fails("remove notes")).toContain("holds a git repository");
});

test("a version that was pinned before a pull is no edit", async ({ pinned, acme, registry }) => {
  await acme.publish(version(2));
  const colleague = new Project({ registry, token: registry.token });
  await colleague.run(`add ${acme.notes} --host claude-code,codex`);
  pinned.write({ "skills-lock.json": colleague.read("skills-lock.json") });
  await pinned.run("install", { env: { SKILLPIN_CACHE: scratch() } });
  expect(pinned.files()).toEqual(colleague.files());
});

test("the cache works offline, and a damaged copy in it is not used", async ({ pinned, acme }) => {
  // No other publisher has the same package, so only this one gives access to it.
  const { digest } = await acme.publish(version(acme.name));
  await pinned.run("update --yes");
  const before = pinned.files();
  const wipe = () => [".claude", ".agents"].forEach((folder) => pinned.remove(folder));
  wipe();
  await pinned.run("install --offline");
  expect(pinned.files()).toEqual(before);

  wipe();
  const cached = `${pinned.home}/.cache/skillpin/packages/${digest.slice(7)}.zip`;
  expect(fs.statSync(cached).mode & 0o077).toBe(0);
  fs.appendFileSync(cached, "x");
  expect(await pinned.fails("install --offline", 2)).toContain("not in the cache");
  await pinned.run("install");
  expect(pinned.files()).toEqual(before);

  wipe();
  await acme.call("", { method: "DELETE" });
  await pinned.run("install");
  wipe();
  const cold = { env: { SKILLPIN_CACHE: scratch() } };
  expect(await pinned.fails("install", 1, cold)).toContain("has been deleted");
});

test("--global follows CLAUDE_CONFIG_DIR", async ({ project, acme }) => {
  const moved = new Project({ folder: scratch() });
  const options = { env: { CLAUDE_CONFIG_DIR: moved.path("") } };
  await project.run(`add ${acme.notes} --global --host claude-code`, options);
  expect(moved.files("skills/notes")).toEqual(version(1));
  expect(new Project({ folder: project.home }).has(CLAUDE)).toBe(false);
  await project.run("verify -g", options);
  await project.run("remove -g notes", options);
  expect(moved.has("skills/notes")).toBe(false);
});

test("--global keeps the user's skills in the home folder", async ({ project, acme }) => {
  await project.run(`add ${acme.notes} --global --host claude-code,soma`);
  const home = new Project({ folder: project.home });
  expect([home.files(CLAUDE), home.files(SHARED)]).toEqual([version(1), version(1)]);
  expect(JSON.parse(home.read(".agents/.skill-lock.json")).version).toBe(3);
  home.remove(CLAUDE);
  await project.fails("verify -g");
  await project.run("install -g");
  await acme.publish(version(2));
  expect((await project.run("update -g --yes")).stdout).toContain(`~/${CLAUDE}`);
  await project.run("verify -g");
  await project.run("remove -g notes");
  expect([home.has(CLAUDE), project.files()]).toEqual([false, {}]);
  expect(await project.fails("verify", 2)).toContain("there is no");
});

test("large skills take turns, and are added whether or not the cache can hold them", async ({
  project,
  registry,
}) => {
  const publisher = unique("acme");
  const files = (name) => skillFiles({ name, files: { "assets/a.txt": name.repeat(2 << 20) } });
  for (const name of "abc") await registry.publish(publisher, files(name), { access: "open" });
  project.write({ "a-file": "" });
  for (const cache of [project.path("a-file/cache"), project.path("cache")]) {
    const env = { SKILLPIN_CACHE: cache };
    await project.run(`add @${publisher} --host codex`, { env });
    expect(project.read(".agents/skills/c/assets/a.txt") === "c".repeat(2 << 20)).toBe(true);
    await project.run("verify", { env });
    await project.run("remove a b c", { env });
  }
});
