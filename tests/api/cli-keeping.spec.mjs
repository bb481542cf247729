// A project keeps its own files, and learns what has been withdrawn.
import fs from "node:fs";
import { Project } from "../support/cli.mjs";
import { CLAUDE, expect, SHARED, skillFiles, test, version } from "../support/pins.mjs";

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const LOCAL = {
  ".env": "KEY=mine\n",
  "scripts/.env.local": "KEY=mine too\n",
  ".venv/lib/a.py": "",
  "node_modules/a/index.js": "",
};

test("update and install keep what a package would leave out", async ({ project, acme }) => {
  const files = { ".gitignore": "out/\n" };
  await acme.publish(version(2, { files }));
  await project.run(`add ${acme.notes} --host claude-code`);
  project.write(within(CLAUDE, LOCAL));
  expect((await project.run("verify")).stdout).toContain(
    "left out of the hash: .env, .venv and scripts/.env.local",
  );
  await project.fails("verify --strict");
  await project.run("show notes --locked");
  await project.run("install --offline", { env: { SKILLPIN_CACHE: project.path("empty") } });

  const own = { ...LOCAL, "out/log.txt": "Ran.\n" };
  project.write(within(CLAUDE, own));
  expect(await project.fails("verify")).toContain("added: out/log.txt");
  await project.fails("show notes --locked");
  expect((await project.json("install")).skills[0].status).toBe("unchanged");
  await acme.publish(version(3, { files }));
  await project.run("update --yes");
  expect(project.files(CLAUDE)).toEqual({ ...version(3, { files }), ...own });

  await acme.publish(version(4, { files }));
  project.write(within(CLAUDE, { "SKILL.md": "Edited.\n", "mine.md": "" }));
  const { stderr } = await project.run("update --yes --force");
  expect(stderr).toContain(
    `--force discards from ${CLAUDE}: SKILL.md (modified) and mine.md (added)`,
  );
  expect(project.files(CLAUDE)).toEqual({ ...version(4, { files }), ...own });

  expect((await project.run("install --force")).stderr).toContain("node_modules and out");
  await project.run("verify");
  expect(await project.fails("remove notes")).toContain(".env, .venv and scripts/.env.local");
  expect(project.read(`${CLAUDE}/.env`)).toBe(LOCAL[".env"]);
});

test("a file of one's own is not replaced by one that a new version brings", async ({
  pinned,
  acme,
}) => {
  pinned.write({ [`${CLAUDE}/.env`]: "mine" });
  await acme.publish(version(2, { files: { ".env": "theirs", ".skillignore": "!.env\n" } }));
  expect(await pinned.fails("update --yes")).toContain(".env (the package has this name)");
  expect(pinned.read(`${CLAUDE}/.env`)).toBe("mine");
});

test("no ignored file is lost for its name", async ({ project, acme }) => {
  const files = { ".gitignore": "*.db\n" };
  await acme.publish(version(2, { files }));
  await project.run(`add ${acme.notes} --host claude-code`);
  await acme.publish(version(3, { files }));
  project.write({ [`${CLAUDE}/cafe\u0301.db`]: "mine" });
  const latin = Buffer.from(`${project.path(CLAUDE)}/\xe9.db`, "latin1");
  fs.writeFileSync(latin, "mine");
  expect(await project.fails("update --yes")).toContain("local edits: \ufffd.db;");
  fs.rmSync(latin);
  await project.run("update --yes");
  expect(project.read(`${CLAUDE}/cafe\u0301.db`)).toBe("mine");
});

test("a run that was killed after its swap loses no file", async ({ pinned }) => {
  const stage = ".claude/skills/._skillpin~notes~none~none";
  const kept = JSON.stringify([".env", "../../../../../outside"]);
  pinned.write({ [`${stage}/kept.json`]: kept, [`${stage}/new/.env`]: "mine", outside: "here" });
  await pinned.run("install");
  expect([pinned.read(`${CLAUDE}/.env`), pinned.read("outside"), pinned.has(stage)]).toEqual([
    "mine",
    "here",
    false,
  ]);
});

test("one edited skill does not stop the other updates", async ({ pinned, acme }) => {
  await acme.publish(skillFiles({ name: "other" }));
  await pinned.run(`add @${acme.name}/other`);
  await acme.publish(skillFiles({ name: "other", body: "Newer.\n" }));
  await acme.publish(version(2));
  pinned.write({ [`${SHARED}/SKILL.md`]: "Edited.\n" });
  expect(await pinned.fails("update --yes")).toContain(
    `${SHARED} has local edits: SKILL.md (modified)`,
  );
  expect(pinned.read(".claude/skills/other/SKILL.md")).toContain("Newer.");
  expect(pinned.files(CLAUDE)).toEqual(version(1));
});

test("a lost executable bit is reported, and restored", async ({ pinned }) => {
  const script = pinned.path(`${CLAUDE}/scripts/v1.sh`);
  fs.chmodSync(script, 0o644);
  expect(await pinned.fails("verify")).toContain("not-executable: scripts/v1.sh");
  await pinned.run("install");
  expect(fs.statSync(script).mode & 0o100).toBe(0o100);
});

for (const [title, files, isRepository] of [
  ["with either line ending", { "a.txt": "crlf\r\n" }, true],
  ["that was added before the repository was made", {}, false],
  ["that has its own attributes", { ".gitattributes": "* text=auto\n" }, true],
]) {
  test(`a committed skill ${title} verifies under core.autocrlf`, async ({ project, acme }) => {
    await acme.publish(version(2, { files }));
    await project.git("config --global core.autocrlf true");
    if (isRepository) await project.git("init -b main");
    project.write({ ".claude/skills/.gitattributes": "*.png binary\n" });
    await project.run(`add ${acme.notes} --host claude-code`);
    await project.commit();
    const clone = new Project();
    await clone.git(`clone -c core.autocrlf=true ${project.folder} .`);
    await clone.run("verify --strict");
    await project.run("remove notes");
    expect(project.read(".claude/skills/.gitattributes")).toBe("*.png binary\n");
  });
}

test("install warns of a yank, and fails on a block even from a warm cache", async ({
  pinned,
  acme,
}) => {
  await pinned.run("status --check --fail-on yanked,gone");
  await acme.yank(1);
  pinned.remove(CLAUDE);
  await pinned.fails("status --check --fail-on yanked");
  expect((await pinned.run("install --offline")).stderr).toBe("");
  expect((await pinned.run("install")).stderr).toContain("is yanked: It leaks");

  await pinned.run(`yank ${acme.notes}@1 --block --reason Harmful`);
  pinned.remove(CLAUDE);
  for (const words of ["install", "install --offline"])
    expect(await pinned.fails(words)).toContain("is blocked: Harmful");
  expect(await pinned.fails("status --check --fail-on yanked")).toContain("notes is blocked");
  expect(pinned.has(CLAUDE)).toBe(false);
  await pinned.run(`yank ${acme.notes}@1 --undo`);
  await pinned.run("install");

  await pinned.run(`yank ${acme.notes}@1 --block --reason Harmful`);
  await acme.call("", { method: "DELETE" });
  expect(await pinned.fails("install")).toContain("Harmful");
  await pinned.run("status --check", { env: { SKILLPIN_TOKEN: "" } });
  expect(await pinned.fails("install --offline")).toContain("Harmful");
  expect(await pinned.fails("show notes --locked")).toContain("blocked");
  await expect(acme.publish(version(1), { allow_withdrawn: true })).rejects.toThrow("as harmful");
});

const moveTo = (project, url) =>
  project.write({
    "skills-lock.json": project
      .read("skills-lock.json")
      .replaceAll(project.env.SKILLPIN_REGISTRY, url),
  });

test("a proxy's 404 does not make a skill gone", async ({ pinned, serve }) => {
  moveTo(pinned, await serve((_, response) => response.writeHead(404).end("<h1>Not found</h1>")));
  const run = await pinned.run("status --check --format json", { exits: 2 });
  expect(run.json().skills[0].standing).toBe(null);
  expect((await pinned.run("install")).stderr).toContain("cannot ask whether");
});

test("a registry that never answers is named while it is waited for, and is asked once", async ({
  pinned,
  serve,
}) => {
  let requests = 0;
  const silent = await serve(() => requests++);
  moveTo(pinned, silent).remove(CLAUDE);
  pinned.remove(SHARED);
  const said = await pinned.fails("install", 2, { env: { SKILLPIN_CACHE: pinned.path("empty") } });
  expect(said).toMatch(new RegExp(`^failed .*\nWaiting for ${silent}`));
  expect(requests).toBe(1);
});
