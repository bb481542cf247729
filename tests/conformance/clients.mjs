// Real agent hosts as clients of a real registry. None of them calls a model.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { skillFiles, startRegistry } from "../support/registry.mjs";
import { Box } from "./box.mjs";
import { connected } from "./setup.mjs";

const TOOLS = ["list_skills", "load_skill", "load_skill_resource"];
const REFERENCE = { "references/日本 語.md": "Words.\n" };

const registry = await startRegistry();
after(() => registry.stop());
const publish = (access, parts) => registry.publish("acme", skillFiles(parts), { access });
await publish("open", { name: "common", description: "Has <b> and 🙂.", files: REFERENCE });
await publish("private", { name: "secret" });
await publish("private", { name: "left-out", files: { ".mcp.json": "{}" } });
const skills = ["common", "secret", "left-out"].map((name) => ({ skill: `@acme/${name}` }));
const agent = await registry.api("/agents", { json: { name: "reviewer", skills } });

const configured = (client, token = agent.token) =>
  connected(registry, { ...agent, token }, client);

for (const [whose, route] of [
  ["a publisher's", "/@acme/marketplace.json"],
  ["an agent's", "/api/v1/agents/reviewer/marketplace.json"],
]) {
  test(`claude plugin validate accepts ${whose} marketplace`, async () => {
    const served = await (await registry.fetch(route, { token: registry.token })).text();
    assert.equal(JSON.parse(served).plugins.length, 2);
    const validate = (content) =>
      new Box()
        .append(".claude-plugin/marketplace.json", content)
        .run("claude plugin validate --strict .");
    // Claude Code rejects archive URLs on loopback, so substitute a public origin.
    const deployed = served.replaceAll(registry.url, "https://skills.example.com");
    const { status, stdout } = await validate(deployed);
    assert.equal(status, 0, stdout);
    assert.equal((await validate(deployed.replace('"sha256":"', '"sha256":"x'))).status, 1);
  });
}

test("Claude Code connects, and has the tools", () =>
  configured("claude-code").talk(
    "claude -p --input-format stream-json --output-format stream-json --verbose --mcp-config .mcp.json",
    async (send) => {
      const ask = async (subtype) => {
        const request = { type: "control_request", request_id: subtype, request: { subtype } };
        const answer = await send(request, (line) => line.response?.request_id === subtype);
        return answer.response.response;
      };
      await ask("initialize");
      let server;
      do [server] = (await setTimeout(100).then(() => ask("mcp_status"))).mcpServers;
      while (server.status === "pending");
      assert.deepEqual(
        [server.status, server.tools?.map(({ name }) => name)],
        ["connected", TOOLS],
      );
    },
  ));

test("Codex connects, has the tools, and reads a private skill", () =>
  configured("codex").talk("codex app-server", async (send) => {
    const ask = async (method, params) =>
      (await send({ id: method, method, params }, (line) => line.id === method)).result;
    await ask("initialize", { clientInfo: { name: "skillpin", version: "0" } });
    await send({ method: "initialized" });
    const [server] = (await ask("mcpServerStatus/list", {})).data;
    assert.deepEqual(Object.keys(server.tools).sort(), TOOLS);
    const uri = "skill://acme/secret/SKILL.md";
    const { contents } = await ask("mcpServer/resource/read", { server: agent.name, uri });
    assert.equal(contents[0].text, skillFiles({ name: "secret" })["SKILL.md"]);
  }));

test("OpenCode connects with the agent's token, and not with another", async () => {
  const list = async (token) =>
    (await configured("opencode", token).run("opencode mcp list --pure")).stdout;
  assert.match(await list(agent.token), /reviewer.*connected/);
  assert.match(await list("ska_wrong"), /reviewer.*failed/);
});

test("Copilot CLI reads its configuration", async () => {
  const { stdout } = await configured("copilot").run("copilot mcp get reviewer");
  assert.match(stdout, /Status: Enabled[^]*URL: \S+\/mcp[^]*Authorization:/);
});

test("OpenCode gets a publisher's open skills, whole, from the 0.1 index", async () => {
  const urls = [`${registry.url}/@acme/.well-known/skills/`];
  const box = new Box().append("opencode.json", JSON.stringify({ skills: { urls } }));
  const listed = JSON.parse((await box.run("opencode debug skill --pure")).stdout);
  const [skill, ...others] = listed.filter(({ location }) => location.startsWith(box.home));
  assert.deepEqual([skill.name, skill.description, others], ["common", "Has <b> and 🙂.", []]);
  for (const [file, content] of Object.entries(REFERENCE))
    assert.equal(readFileSync(path.join(skill.location, "..", file), "utf8"), content);
});
