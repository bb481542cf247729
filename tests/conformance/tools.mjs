// What real hosts give their model of the MCP tools' results.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { skillFiles, startRegistry } from "../support/registry.mjs";
import { converse } from "./model.mjs";
import { connected } from "./setup.mjs";

/** Numbers each repeat of `unit`, so that no part of the text can stand in for another. */
const long = (unit, bytes = 60_000) =>
  Array.from({ length: bytes / (Buffer.byteLength(unit) + 4) }, (_, n) => n + unit).join("");

const BODY = long(" Follow this step, and check it.\n", 130_000);
const TEXTS = {
  "cjk.txt": long("日本語の手順を守ってください。\n"),
  "emoji.txt": long("🙂👩‍👩‍👧🇯🇵"),
  "escapes.txt": long('"\\\t\u001b"\r\n'),
  "one-line.txt": long("x".repeat(50)),
};
const EMPTY = Array.from({ length: 400 }, (_, n) => `references/${"a".repeat(40)}-${n}.md`);
const NAMES = Array.from({ length: 20 }, (_, n) => `skill-${n + 10}`);
const description = '"語" & '.repeat(170).trim();

const registry = await startRegistry();
after(() => registry.stop());
const files = { ...TEXTS, ...Object.fromEntries(EMPTY.map((path) => [path, ""])) };
await registry.publish("acme", skillFiles({ name: "big", body: BODY, files }));
for (const name of NAMES) await registry.publish("acme", skillFiles({ name, description }));

/** A host wraps a result in words of its own, and may show it as JSON. */
const holds = (shown, text) =>
  shown.includes(text) || shown.includes(JSON.stringify(text).slice(1, -1));

/** Calls a tool directly, for what the host should have shown. */
async function direct({ token }, name, input) {
  const json = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } };
  return (await (await registry.fetch("/mcp", { token, json })).json()).result;
}

/** Reads on for as long as the model is shown a cursor. Returns the pages that it was shown whole. */
async function* pages(agent, name, input = {}) {
  const read = [];
  let cursor;
  do {
    const shown = yield { server: agent.name, name, input: { ...input, cursor } };
    const { content, structuredContent } = await direct(agent, name, { ...input, cursor });
    const whole = structuredContent
      ? shown.includes(JSON.stringify(structuredContent.skills))
      : holds(shown, content[0].text);
    assert.ok(whole, `${name} ${JSON.stringify(input)}: ${shown.slice(0, 300)}`);
    read.push(structuredContent?.skills ?? content[0].text.replace(/\n\n\[Page .*\]$/, ""));
    cursor = shown.match(/`cursor` set to ([\w-]+)/)?.[1];
  } while (cursor);
  return read;
}

for (const [title, name, host, options] of [
  ["Claude Code", "claude", "claude-code", "--mcp-config .mcp.json --allowedTools mcp__claude"],
  ["Codex, from a script,", "script", "codex", ""],
  ["Codex, with a limit in tokens,", "tokens", "codex", "--model gpt-5.5"],
  ["Codex, with a limit in bytes,", "bytes", "codex", "--model unknown"],
]) {
  test(`${title} shows every page whole, of skills added after it started`, async () => {
    const agent = await registry.api("/agents", { json: { name, skills: [] } });
    async function* script() {
      assert.deepEqual(yield* pages(agent, "list_skills"), [[]]);
      for (const skill of ["big", ...NAMES])
        await registry.api(`/agents/${name}/skills`, { json: { skill: `@acme/${skill}` } });

      const listed = (yield* pages(agent, "list_skills")).flat().map((skill) => skill.name);
      assert.deepEqual(listed, ["big", ...NAMES]);
      const instructions = (yield* pages(agent, "load_skill", { name: "big" })).join("");
      assert.ok(instructions.startsWith(BODY));
      assert.ok(Object.keys(files).every((path) => instructions.includes(path)));
      for (const [path, text] of Object.entries(TEXTS)) {
        const read = yield* pages(agent, "load_skill_resource", { name: "big", path });
        assert.ok(read.join("") === text, path);
      }
    }
    await converse(connected(registry, agent, host), host, script, options);
  });
}
