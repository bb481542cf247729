// `verify`, `status` and `--locked`, on skills from a registry.
import { scratch } from "../support/disk.mjs";
import { CLAUDE, expect, SHARED, skillFiles, test, version } from "../support/pins.mjs";

const STYLE = "references/café 写.md";

test("one changed byte, one added file and one removed file each fail", async ({ pinned }) => {
  for (const [path, change, edit] of [
    [STYLE, "modified", (file) => pinned.write({ [file]: "Style!\n" })],
    [".hidden/empty", "added", (file) => pinned.write({ [file]: "" })],
    ["scripts/link", "added", (file) => pinned.link(file, "v1.sh")],
    ["scripts/v1.sh", "removed", (file) => pinned.remove(file)],
    ["SKILL.md", "removed", (file) => pinned.remove(file)],
  ]) {
    await pinned.run("verify --strict");
    edit(`${CLAUDE}/${path}`);
    expect(await pinned.fails("verify")).toContain(`  ${change}: ${path}\n`);
    const [{ copies }] = (await pinned.json("verify", { exits: 1 })).skills;
    expect(copies).toMatchObject([
      { path: SHARED, state: "intact" },
      { path: CLAUDE, state: "modified", changes: [{ path, change }] },
    ]);
    await pinned.run("install --force");
  }
});

test("it says when only line endings differ, with or without the package", async ({ pinned }) => {
  for (const [path, text] of Object.entries(version(1))) {
    for (const folder of [CLAUDE, SHARED]) {
      pinned.write({ [`${folder}/${path}`]: text.replaceAll("\n", "\r\n") });
    }
  }
  const cold = { env: { SKILLPIN_CACHE: scratch() } };
  expect(await pinned.fails("verify")).toMatch(/line-endings: SKILL.md[^]*only line endings/);
  expect(await pinned.fails("verify", 1, cold)).toContain("only line endings differ");
  pinned.write({ [`${CLAUDE}/a`]: "", [`${SHARED}/a`]: "" });
  expect(await pinned.fails("verify")).not.toContain("only line endings");
  expect(await pinned.fails("verify", 1, cold)).toContain("not in the cache");
  await pinned.fails("install", 1, cold);
  expect(await pinned.fails("verify", 1, cold)).toContain("added: a");
});

test("what no hash covers is mentioned, and fails --strict", async ({ pinned }) => {
  pinned.write({ [`${CLAUDE}/.DS_Store`]: "x", [`${CLAUDE}/._SKILL.md`]: "\0\x05" });
  await pinned.run("verify --strict");
  pinned.write({ [`${CLAUDE}/scripts/node_modules/a.js`]: "", [`${CLAUDE}/._run.py`]: "print()" });
  expect((await pinned.run("verify")).stdout).toContain("run: ._run.py and scripts/node_modules");
  await pinned.fails("verify --strict");
  await pinned.run("install --force");
  pinned.write({ ".kiro/skills/notes/SKILL.md": "Mine." });
  expect((await pinned.run("verify")).stdout).toContain("unpinned .kiro/skills/notes");
  expect(await pinned.fails("verify --strict")).toContain("--strict fails on");

  const text = skillFiles()["SKILL.md"];
  pinned.write({ ".agents/skills/team/deep/SKILL.md": text, ".pi/skills/flat.md": text });
  pinned.write({ ".pi/skills/README.md": "# Ours" }).remove(".kiro");
  const { unpinned } = await pinned.json("verify --strict", { exits: 1 });
  expect(unpinned).toEqual([".pi/skills/flat.md", ".agents/skills/team/deep"]);
});

test("a pinned copy is never fixed, and a skill inside it is pinned too", async ({
  project,
  acme,
}) => {
  const text = version(2)["SKILL.md"];
  await acme.publish({ "SKILL.md": `\ufeff${text}`, "inner/SKILL.md": text });
  await project.run(`add ${acme.notes} --host codex`);
  expect((await project.run("check --fix")).stderr).toContain("is pinned by a lock");
  await project.run("verify --strict");
});

test("status --check needs no cache, and notices a version that is not the digest's", async ({
  pinned,
  acme,
}) => {
  await acme.publish(version(2));
  const lock = pinned.read("skills-lock.json").replace("notes@1", "notes@2");
  pinned.write({ "skills-lock.json": lock, file: "" });
  const { stdout } = await pinned.run("status --check", {
    env: { SKILLPIN_CACHE: pinned.path("file") },
  });
  expect(stdout).toMatch(/outdated[^]*digest is that of version 1/);
});

test("the hash that other tools go by must be the digest's", async ({ pinned, acme }) => {
  const lock = pinned.read("skills-lock.json");
  const { computedHash } = pinned.lock().skills.notes;
  pinned.write({ "skills-lock.json": lock.replace(computedHash, "0".repeat(64)) });
  expect(await pinned.fails("verify")).toContain("skillpin add");
  await pinned.run(`add ${acme.notes}`);
  expect(pinned.read("skills-lock.json")).toBe(lock);
});

test("status gives each host's state, and --check changes nothing", async ({ pinned, acme }) => {
  const both = (state) => ({ notes: { "claude-code": state, codex: state } });
  const cold = { env: { SKILLPIN_CACHE: scratch() } };
  expect((await pinned.run("status", cold)).stdout).toMatch(/notes +current .* never\n/);
  const before = pinned.files();
  await acme.publish(version(2));
  expect(await pinned.states()).toEqual(both("current"));
  expect(await pinned.states("status --check")).toEqual(both("outdated"));
  expect((await pinned.run("status")).stdout).toMatch(/outdated .* \d{4}-.*Z\n[^]*version 2/);
  await acme.yank(1);
  expect((await pinned.run("status --check")).stdout).toMatch(/yanked[^]*It leaks/);
  await acme.call("/versions/1", { method: "DELETE" });
  expect(await pinned.states("status --check")).toEqual(both("gone"));
  await acme.call("", { method: "DELETE" });
  expect(await pinned.states("status --check")).toEqual(both("gone"));
  expect(pinned.files()).toEqual(before);

  pinned.write({ [`${CLAUDE}/a`]: "", ".kiro/skills/mine/SKILL.md": "" }).remove(SHARED);
  expect(await pinned.states()).toEqual({
    notes: { "claude-code": "modified", codex: "missing" },
    mine: { kiro: "unpinned" },
  });
});

test("a source that does not answer is an error, and not gone", async ({
  pinned,
  registry,
  serve,
}) => {
  const url = await serve((_, response) => response.writeHead(500).end());
  pinned.write({ "skills-lock.json": pinned.read("skills-lock.json").replace(registry.url, url) });
  const run = await pinned.run("status --check --format json", { exits: 2 });
  expect(run.stderr).toContain("cannot check notes");
  expect(run.json().skills[0]).toMatchObject({ standing: null, checked_at: null });
});

test("--locked admits only what matches the lock", async ({ pinned }) => {
  pinned.write({ ".agents/skills/mine/SKILL.md": skillFiles({ name: "mine" })["SKILL.md"] });
  const admitted = await pinned.run("prompt --locked");
  expect(admitted.stdout.match(/<name>.*/g)).toEqual(["<name>notes</name>"]);
  expect(admitted.stderr).toContain("project:mine in .agents/skills/mine is refused");
  expect((await pinned.run("show notes --locked")).stdout).toContain("This is version 1.");
  expect(await pinned.fails("show mine --locked")).toContain("not in the lock");
  // OpenCode reads both copies, and they are one pin.
  await pinned.run("list --host opencode --strict");

  pinned.write({ [`${SHARED}/SKILL.md`]: version(9)["SKILL.md"] });
  for (const words of ["prompt", "show notes"]) {
    const refused = await pinned.run(`${words} --locked --host codex`, { exits: 1 });
    expect([refused.stdout, refused.stderr]).toEqual(["", expect.stringContaining("not match")]);
    await pinned.run(`${words} --locked --host claude-code`);
  }
  await pinned.fails("list --host opencode --strict");
  pinned.remove(`${CLAUDE}/SKILL.md`);
  expect(await pinned.fails("prompt --locked --host claude-code")).toContain("has no SKILL.md");
});
