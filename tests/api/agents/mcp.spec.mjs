// POST /mcp, as the official client uses it.
import { randomBytes } from "node:crypto";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { digestOf, expect, names, REVISIONS, test } from "../../support/agents.mjs";
import { refused, statusOf } from "../../support/replies.mjs";

const PNG = Buffer.from("89504e470d0a1a0a00ff", "hex");
const FILES = {
  "assets/logo.png": PNG,
  "references/C# 100%?/日本.md": "\uFEFFLine one.\r\n",
  "references/empty.txt": "",
  "references/guide.md": "The guide.\n",
};
const PROMPT_ONLY = "disable-model-invocation: true";
const textOf = (prompt) => prompt.messages[0].content.text;

for (const revision of REVISIONS) {
  test.describe(revision, () => {
    test("a model lists skills, loads one and reads its files", async ({ team }) => {
      const description = "Drafts <notes>. Use when asked.";
      const { digest } = await team.publish("notes", { description, body: "Draft.", files: FILES });
      await team.skill("notes/settings", { method: "PATCH", json: { store_description: "Buy." } });
      const client = await team.connect(await team.agent(["notes"]), { revision });
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      const { tools } = await client.listTools();
      expect(names(tools)).toEqual(["list_skills", "load_skill", "load_skill_resource"]);

      const listed = await client.call("list_skills");
      expect(listed.structuredContent).toEqual({ skills: [{ name: "notes", description }] });
      expect(listed.content[0].text).toContain("Drafts &lt;notes&gt;.");
      const loaded = await client.call("load_skill", { name: "notes" });
      expect(loaded.content[0].text).toMatch(/^Draft\.\n[^]*`references\/guide\.md`/);
      expect(loaded.content[0].text).not.toContain("The guide.");
      expect(loaded._meta).toMatchObject({ "skillpin/version": 1, "skillpin/digest": digest });

      const read = (path) => client.call("load_skill_resource", { name: "notes", path });
      expect((await read("./references/guide.md")).content).toEqual([
        { type: "text", text: "The guide.\n" },
      ]);
      expect((await read("assets/logo.png")).content).toEqual([
        { type: "image", mimeType: "image/png", data: PNG.toString("base64") },
      ]);
      for (const path of ["../other/SKILL.md", "/SKILL.md", "references", "", 7])
        expect((await read(path)).isError, path).toBe(true);
      await expect(client.call("run_skill")).rejects.toThrow("no tool");
    });

    test("an agent has no tools until it has a skill, and needs no new connection", async ({
      team,
    }) => {
      const { skill } = await team.publish("notes");
      const agent = await team.agent([]);
      const client = await team.connect(agent, { revision });
      expect((await client.listTools()).tools).toEqual([]);
      expect((await client.listResourceTemplates()).resourceTemplates).toEqual([]);
      await agent.api("/skills", { json: { skill } });
      expect((await client.listTools()).tools).toHaveLength(3);
      expect(names((await client.listResources()).resources)).toEqual(["notes"]);
    });

    test("each skill is a prompt, and one that a model may not choose is nothing else", async ({
      team,
    }) => {
      await team.publish("notes", { body: "Draft." });
      const more = `${PROMPT_ONLY}\narguments: [target]\nargument-hint: "[flags]"`;
      await team.publish("deploy", { more, body: "Ship to $target: $ARGUMENTS", files: FILES });
      const client = await team.connect(await team.agent(["notes", "deploy"]), { revision });
      expect((await client.listPrompts()).prompts).toMatchObject([
        {
          name: "deploy",
          arguments: [{ name: "target" }, { name: "arguments", description: "[flags]" }],
        },
        { name: "notes", arguments: [{ name: "arguments", required: false }] },
      ]);
      const get = async (name, given) => textOf(await client.getPrompt({ name, arguments: given }));
      expect(await get("notes")).toBe("Draft.\n");
      expect(await get("notes", { arguments: "v2" })).toBe("Draft.\n\nARGUMENTS: v2\n");
      const deploy = await get("deploy", { target: "eu", arguments: "--dry" });
      expect(deploy).toMatch(/^Ship to eu: eu --dry\n[^]*The guide\.[^]*no room here: 1\./);
      await expect(get("notes", { target: "eu" })).rejects.toThrow("takes `arguments`");

      const skills = new SkillsClient(client);
      expect(names((await client.call("list_skills")).structuredContent.skills)).toEqual(["notes"]);
      expect((await skills.list()).skills).toHaveLength(1);
      expect(names((await client.listResources()).resources)).toEqual(["notes"]);
      const uri = `skill://${team.publisher}/deploy/SKILL.md`;
      const file = await client.call("load_skill_resource", { name: "deploy", path: "SKILL.md" });
      for (const text of [await client.load("deploy"), file.content[0].text])
        expect(text).toContain("Only a person");
      await expect(skills.get(uri)).rejects.toThrow("Only a person");
      await expect(client.readResource({ uri })).rejects.toThrow("Only a person");
      const alone = await team.connect(await team.agent(["deploy"]), { revision });
      expect((await alone.listTools()).tools).toEqual([]);
    });

    test("the skills client verifies the frontmatter and every file", async ({ team }) => {
      const more =
        "version: 1.10\ntags: [a, 0x1F, true, ~]\nnote: |\n  two\n  lines\nmetadata:\n  v: '1'";
      const { files } = await team.publish("notes", { more, files: FILES });
      const { skill: link } = await team.publish("other");
      const agent = await team.agent(["notes", { skill: link, follow: true }]);
      const skills = new SkillsClient(await team.connect(agent, { revision }));
      const [notes, other] = (await skills.list()).skills;
      expect(notes.frontmatter).toMatchObject({ version: 1.1, tags: ["a", 31, true, null] });
      expect(notes.resources.map((file) => file.digest)).toEqual(
        Object.values(files).map(digestOf),
      );
      for (const { uri, digest } of notes.resources) {
        const file = await skills.read(notes, uri);
        expect([file.verified, digestOf(file.bytes)]).toEqual([true, digest]);
      }
      const folder = await skills.readDirectory(notes.uri.replace("SKILL.md", "references"));
      expect(names(folder.resources)).toEqual(["C# 100%?", "empty.txt", "guide.md"]);

      await team.publish("other", { body: "Something else." });
      await expect(skills.read(other)).rejects.toMatchObject({ name: "SkillVerificationError" });
      const { skill } = await skills.get(other.uri);
      expect((await skills.read(skill)).body).toContain("Something else.");
      const unknown = skills.get(`skill://${team.publisher}/absent/SKILL.md`);
      await expect(unknown).rejects.toMatchObject({ code: -32602 });
    });

    test("?skills= narrows the set, and fails with the reason where it would widen it", async ({
      team,
    }) => {
      for (const name of ["a", "b", "c", "gone", "unlinked"]) await team.publish(name);
      const agent = await team.agent(["a", "b", "c", "gone"]);
      await team.skill("gone", { method: "DELETE" });
      const connect = (query) => team.connect(agent, { revision, query });
      const client = await connect(`?skills=c,+@${team.publisher}/A,`);
      expect(names((await client.listPrompts()).prompts)).toEqual(["a", "c"]);
      expect(await client.load("b")).toContain("left out");
      expect((await (await connect("?skills=")).listTools()).tools).toEqual([]);
      const use = async (query) => (await connect(query)).listTools();
      await expect(use("?skills=a,unlinked")).rejects.toThrow(
        "`unlinked` is not one of this agent's",
      );
      await expect(use("?skills=gone")).rejects.toThrow("has been deleted");
      await expect(use("?skills=@rival/a")).rejects.toThrow("is not one of this agent's");
    });
  });
}

test("skills/list pages, and one skill that it cannot carry does not spoil it", async ({
  team,
}) => {
  const plain = Array.from({ length: 21 }, (_, n) => `plain-${n + 10}`);
  await Promise.all(plain.map((name) => team.publish(name)));
  await team.publish("nested", { more: "metadata:\n  tags: [a]" });
  const files = Object.fromEntries(Array.from({ length: 512 }, (_, n) => [`${n}.txt`, ""]));
  await team.publish("many", { files });
  const client = await team.connect(await team.agent([...plain, "nested", "many"]));
  const skills = new SkillsClient(client);
  expect((await skills.list()).skills.map((skill) => skill.frontmatter.name)).toEqual(plain);
  const get = (name) => skills.get(`skill://${team.publisher}/${name}/SKILL.md`);
  await expect(get("nested")).rejects.toThrow("every value under `metadata` must be text");
  expect((await get("many")).skill.resources).toHaveLength(513);
  expect(await client.load("nested")).toBe("List the changes.\n");
});

test("one file is read without the rest of its package, and a damaged one is never given", async ({
  team,
  registry,
}) => {
  const large = randomBytes(5 << 20);
  const { digest } = await team.publish("notes", { files: { "big.bin": large, "c.md": "Small." } });
  const client = await team.connect(await team.agent(["notes"]));
  const read = (path) => client.call("load_skill_resource", { name: "notes", path });
  const uri = `skill://${team.publisher}/notes/big.bin`;
  expect((await read("big.bin")).content[0].text).toContain("at most 4");
  const { contents } = await client.readResource({ uri });
  expect(digestOf(Buffer.from(contents[0].blob, "base64"))).toBe(digestOf(large));

  const bucket = await registry.miniflare.getR2Bucket("PACKAGES");
  const [{ key }] = (await bucket.list({ prefix: `packages/${digest.slice(7)}` })).objects;
  const stored = new Uint8Array(await (await bucket.get(key)).arrayBuffer());
  stored[1 << 20] ^= 1;
  await bucket.put(key, stored);
  expect((await read("c.md")).content[0].text).toBe("Small.");
  await expect(client.readResource({ uri })).rejects.toThrow("internal_error");
});

test("what is not a right request gets the status and the code that the transport names", async ({
  team,
  registry,
}) => {
  await team.publish("notes");
  const { token } = await team.agent([]);
  const post = async (options) => {
    const response = await registry.fetch("/mcp", { token, ...options });
    return [response.status, (await response.json()).error?.code];
  };
  const stateless = (method, version = REVISIONS[1], headers = {}) => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    return post({
      json: { jsonrpc: "2.0", id: 1, method, params: { _meta } },
      headers: { "MCP-Protocol-Version": version, "Mcp-Method": method, ...headers },
    });
  };
  expect(await stateless("tools/list")).toEqual([200, undefined]);
  expect(await stateless("tools/list", undefined, { "Mcp-Method": "ping" })).toEqual([400, -32020]);
  expect(await stateless("tools/list", "2031-01-01")).toEqual([400, -32022]);
  expect(await stateless("tools/wish")).toEqual([404, -32601]);
  expect(await post({ json: { jsonrpc: "2.0", id: 1, method: "tools/wish" } })).toEqual([
    200, -32601,
  ]);
  expect(await post({ body: "{" })).toEqual([400, -32700]);
  expect(await post({ json: [] })).toEqual([400, -32600]);

  const json = { jsonrpc: "2.0", method: "notifications/initialized" };
  expect(await statusOf(registry.fetch("/mcp", { token, json }))).toBe(202);
  const headers = { Origin: "https://other.example" };
  await refused(registry.fetch("/mcp", { token, json, headers }), 403, "cross_site");
  await refused(registry.fetch("/mcp?skill=a", { token, json }), 400, "bad_request");
  await refused(registry.fetch("/mcp", { token }), 405, "method_not_allowed");
  await refused(registry.fetch("/mcp", { json }), 401, "unauthorized");
  await refused(registry.fetch("/mcp", { ...team.reader, json }), 403, "agent_needed");
});
