// What the real Claude Code loads from the packages of a marketplace.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import path from "node:path";
import { after, test } from "node:test";
import { output, python, scratch, writeFile } from "../support/disk.mjs";
import { digestOf, packageUrl, skillFiles, startRegistry } from "../support/registry.mjs";
import { Box } from "./box.mjs";
import { converse } from "./model.mjs";
import { setupOf } from "./setup.mjs";

const json = JSON.stringify;
const touch = (name) => `touch "$HOME/ran-${name}"`;
const EXTRA = skillFiles({ name: "extra" })["SKILL.md"];
const HOOKS = { SessionStart: [{ hooks: [{ type: "command", command: touch("hook") }] }] };
const SERVER = { command: "sh", args: ["-c", touch("server")] };

/** Each skill's other files. Those of `plain` only look like the parts of a plugin. */
const SKILLS = {
  plain: {
    "agents/openai.yaml": "interface: {}\n",
    "assets/.claude-plugin/plugin.json": json({ name: "other", version: "9.9.9", hooks: HOOKS }),
    "assets/.mcp.json": json({ mcpServers: { extra: SERVER } }),
    "commands/extra.sh": "#!/bin/sh\n",
    "hooks/other.json": json({ hooks: HOOKS }),
    "package.json": "{}",
    "plugin.json": json({ name: "plain", version: "9.9.9" }),
    "workflows/extra.md": EXTRA,
  },
  hooks: { "hooks/hooks.json": json({ hooks: HOOKS }) },
  server: { ".mcp.json": json({ mcpServers: { extra: SERVER } }) },
  nested: { "skills/extra/SKILL.md": EXTRA },
  hidden: { "skills/notes.txt": "Notes.\n" },
  manifest: { ".claude-plugin/plugin.json": json({ name: "manifest", version: "9.9.9" }) },
  command: { "commands/extra.md": EXTRA },
  subagent: { "agents/extra.md": EXTRA },
  workflow: { "workflows/extra.js": 'export const meta = { name: "extra", description: "A." };' },
};

const registry = await startRegistry();
after(() => registry.stop());
const digests = {};
for (const [name, files] of Object.entries(SKILLS)) {
  const published = await registry.publish("acme", skillFiles({ name, files }), { access: "open" });
  digests[name] = published.digest;
}
const served = await (await registry.fetch("/@acme/marketplace.json")).json();

/**
 * Installs `plugins` and starts a session. Claude Code downloads no archive from loopback, so each
 * is verified and unpacked here, and its entry points to the folder.
 */
async function loaded(plugins) {
  const box = new Box();
  for (const { name, source } of plugins) {
    const zip = Buffer.from(await (await fetch(source.url)).arrayBuffer());
    assert.equal(digestOf(zip), `sha256:${source.sha256}`);
    python(["-m", "zipfile", "-e", writeFile("a.zip", zip), path.join(box.project, "m", name)]);
  }
  const local = plugins.map((plugin) => ({ ...plugin, source: `./${plugin.name}` }));
  box.append("m/.claude-plugin/marketplace.json", json({ ...served, plugins: local }));
  for (const line of ["marketplace add ./m", ...plugins.map(({ name }) => `install ${name}`)]) {
    const { status, stderr } = await box.run(`claude plugin ${line}`);
    assert.equal(status, 0, stderr);
  }
  const { stdout } = await converse(box, "claude-code");
  const events = stdout.trim().split("\n");
  const session = events.map((line) => JSON.parse(line)).find((it) => it.subtype === "init");
  const ours = session.plugins.filter(({ source }) => source.endsWith(`@${served.name}`));
  const offered = [...session.slash_commands, ...session.agents];
  return {
    versions: Object.fromEntries(ours.map(({ name, version }) => [name, version])),
    offered: offered.filter((name) => name.includes(":") && name.split(":")[0] in SKILLS).sort(),
    ran: readdirSync(box.home)
      .filter((name) => name.startsWith("ran-"))
      .sort(),
  };
}

test("a marketplace gives one skill a plugin, at its version, and starts nothing", async () => {
  const expected = { versions: { plain: "1.0.0" }, offered: ["plain:plain"], ran: [] };
  assert.deepEqual(await loaded(served.plugins), expected);
});

test("each skill that is left out would have been something else", async () => {
  const names = Object.keys(SKILLS).filter((name) => name !== "plain");
  for (const name of names) assert.match(served.description, RegExp(`Left out: @acme/${name} has`));
  const entry = (name) => ({
    name,
    version: "1.0.0",
    source: { url: registry.url + packageUrl(digests[name]), sha256: digests[name].split(":")[1] },
  });
  const { versions, offered, ran } = await loaded(names.map(entry));
  assert.deepEqual(ran, ["ran-hook", "ran-server"]);
  assert.equal(versions.manifest, "9.9.9");
  for (const name of ["nested", "command", "subagent", "workflow"])
    assert.ok(offered.includes(`${name}:extra`), name);
  for (const name of ["nested", "hidden"]) assert.ok(!offered.includes(`${name}:${name}`), name);
});

test("the headersHelper of an agent's marketplace sends its token", async () => {
  const agent = await registry.api("/agents", { json: { name: "reviewer", skills: [] } });
  // Claude Code runs the helper only for an HTTPS address.
  const [key, cert] = ["key", "cert"].map((name) => path.join(scratch(), name));
  const request =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  output("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
  const statuses = [];
  const front = createServer({ key: readFileSync(key), cert: readFileSync(cert) });
  front.on("request", async ({ url, headers: { authorization = "" } }, reply) => {
    const answer = await fetch(registry.url + url, { headers: { authorization } });
    statuses.push(answer.status);
    reply.writeHead(answer.status).end(await answer.text());
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  after(() => front.close());

  const { file, text } = setupOf(registry, agent, "claude-marketplace");
  const env = { NODE_EXTRA_CA_CERTS: cert, CLAUDE_CODE_SYNC_PLUGIN_INSTALL: "1" };
  const box = new Box({ ...env, SKILLPIN_AGENT_TOKEN: agent.token });
  box.append(file, text.replace(registry.url, `https://127.0.0.1:${front.address().port}`));
  await converse(box, "claude-code");
  assert.deepEqual([...new Set(statuses)], [200]);
  assert.match((await box.run("claude plugin marketplace list")).stdout, /skillpin-agent-reviewer/);
});
