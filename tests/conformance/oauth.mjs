// Real agent hosts sign in with the address alone. They have no network, so each registers itself.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { approve } from "../support/oauth.mjs";
import { startRegistry } from "../support/registry.mjs";
import { Box } from "./box.mjs";
import { setupOf } from "./setup.mjs";

const registry = await startRegistry({
  host: "server",
  vars: { SKILLPIN_CLIENT_DOCUMENTS: "false" },
});
after(() => registry.stop());

/** Runs a host's login, approves it as its user would, and returns the host's Box. */
async function signedIn(client, line, prepare = () => {}) {
  const agent = await registry.api("/agents", { json: { name: client } });
  const { file, text } = setupOf(registry, agent, client, "--oauth");
  const box = new Box().append(file, text);
  prepare(box);
  const address = /\/oauth\/authorize\?([\w%&=.+~*-]+)[^\w%&=.+~*-]/;
  const { printed, status } = await box.watch(line, address, async ([, query]) =>
    fetch(await approve(registry, query, registry, client)),
  );
  assert.equal(status, 0, printed);
  return box;
}

async function assertUsed(client) {
  const { items } = await registry.api(`/agents/${client}/connections`);
  assert.equal(items.length, 1);
  assert.ok(items[0].last_used_at, JSON.stringify(items));
}

test("Codex signs in, and has the tools", async () => {
  const box = await signedIn("codex", "codex mcp login codex");
  await box.talk("codex app-server", async (send) => {
    const ask = async (method, params) =>
      (await send({ id: method, method, params }, (line) => line.id === method)).result;
    await ask("initialize", { clientInfo: { name: "skillpin", version: "0" } });
    await send({ method: "initialized" });
    const [server] = (await ask("mcpServerStatus/list", {})).data;
    assert.ok(server.tools.load_skill);
  });
  await assertUsed("codex");
});

test("OpenCode signs in, and connects", async () => {
  const box = await signedIn("opencode", "opencode mcp auth opencode --pure");
  assert.match((await box.run("opencode mcp list --pure")).stdout, /opencode.*connected/);
  await assertUsed("opencode");
});

test("Claude Code signs in, and connects", async () => {
  const box = await signedIn("claude-code", "claude mcp login claude-code", (it) =>
    it.append("~/.claude/settings.json", '{"enableAllProjectMcpServers": true}'),
  );
  assert.match((await box.run("claude mcp list")).stdout, /claude-code.*Connected/);
  await assertUsed("claude-code");
});
