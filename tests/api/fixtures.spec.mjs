// What each released format stored still opens, whole. The fixtures never change.
import fs from "node:fs";
import { Project } from "../support/cli.mjs";
import { output, repo, scratch } from "../support/disk.mjs";
import { digestOf, expect, packageUrl, skillFiles, test } from "../support/registry.mjs";
import { bytesOf, statusOf } from "../support/replies.mjs";

const FORMATS = fs.readdirSync(repo("tests/fixtures")).filter((name) => name.startsWith("format-"));
const DATA_FOLDERS = { workerd: "data.tar.gz", server: "server-data.tar.gz" };

test("the format that is written today has its fixtures", async ({ registry }) => {
  expect(FORMATS).toContain(`format-${(await registry.api("/admin/records")).format}`);
});

for (const format of FORMATS) {
  const fixture = (file) => repo(`tests/fixtures/${format}/${file}`);
  const tokens = JSON.parse(fs.readFileSync(fixture("tokens.json")));

  async function expectWhole(registry) {
    const as = (who) => ({ token: tokens[who] });
    const notes = await registry.api("/skills/acme/notes", as("buyer"));
    expect(notes).toMatchObject({ version: 3, license: "MIT", readable_versions: [2] });
    expect(notes.capabilities).toEqual([{ kind: "script", automatic: false }]);
    const plain = await registry.api("/skills?instructions_only=true&q=shared", { token: null });
    expect(plain.skills[0]).toMatchObject({ instructions_only: true, capabilities: [] });
    expect(notes.versions.map((it) => [it.version, it.yanked !== null])).toEqual([
      [4, true],
      [3, false],
      [2, false],
    ]);
    for (const { digest } of (await registry.api("/skills/acme/notes", as("reader"))).versions) {
      expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest), as("reader"))))).toBe(
        digest,
      );
      expect(await statusOf(registry.fetch(packageUrl(digest), as("stranger")))).toBe(404);
    }
    expect((await registry.api("/skills?q=斑马", { token: null })).skills).toHaveLength(1);
    expect(await statusOf(registry.fetch("/api/v1/me", as("revoked")))).toBe(401);
    const json = { jsonrpc: "2.0", id: 1, method: "prompts/get", params: { name: "notes" } };
    const { result } = await (await registry.fetch("/mcp", { ...as("agent"), json })).json();
    expect(result.messages[0].content.text).toMatch(/^Two\./);
    const again = await registry.publish(
      "acme",
      skillFiles({ name: "gone", body: "New.\n" }),
      as("owner"),
    );
    expect(again.version).toBe(2);

    const project = new Project({ registry, ...as("backups") });
    expect((await project.json("admin fsck")).defects).toEqual([]);
    const lock = fs.readFileSync(fixture("skills-lock.json"), "utf8");
    await project.write({ "skills-lock.json": lock }).run(`install --registry ${registry.url}`);
    await project.run("verify --strict");
    expect(project.read(".claude/skills/notes/SKILL.md")).toContain("Two.");
    expect(project.read("skills-lock.json")).toBe(lock);

    // Every version enters the log, and a log that a lock has seen goes on.
    project.write({ "skills-lock.json": lock.replaceAll(/http:[/][/][\d.:]+/g, registry.url) });
    expect((await project.json("log check")).skills).toHaveLength(2);
    await project.run("log audit -p acme --record record.txt --accept");
    expect(project.read("record.txt")).toMatch(/^yank @acme.notes@4 /m);
  }

  test(`the backup and the lock of ${format} open`, async ({ ownRegistry }) => {
    const registry = await ownRegistry({ vars: { SKILLPIN_ADMIN_TOKEN: tokens.operator } });
    const project = new Project({ registry, token: tokens.operator });
    await project.run(["admin", "restore", fixture("backup")]);
    await expectWhole(registry);
  });

  test(`the data folder and the lock of ${format} open`, async ({ host, ownRegistry }) => {
    const [archive, data] = [fixture(DATA_FOLDERS[host]), scratch()];
    test.skip(format === "format-1" && host === "server", "the server began with format 2");
    output("tar", ["-xzf", archive, "-C", data]);
    await expectWhole(await ownRegistry({ data, vars: { SKILLPIN_ADMIN_TOKEN: tokens.operator } }));
  });
}
