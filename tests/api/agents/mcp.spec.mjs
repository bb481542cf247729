// POST /mcp, as the official client uses it. That client checks each reply against the protocol's
// schemas. What the replies say is tested in registry/tests/registry/agents.
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { digestOf, expect, names, REVISIONS, test } from "../../support/agents.mjs";

const PNG = Buffer.from("89504e470d0a1a0a00ff", "hex");
const FILES = {
  "assets/logo.png": PNG,
  "references/C# 100%?/日本.md": "\uFEFFLine one.\r\n",
  "references/empty.txt": "",
  "references/guide.md": "The guide.\n",
};

for (const revision of REVISIONS) {
  test.describe(revision, () => {
    test("the client takes every kind of reply, and sees a new skill without connecting again", async ({
      team,
    }) => {
      const more = 'arguments: [target]\nargument-hint: "[flags]"';
      const { skill, digest } = await team.publish("notes", { more, body: "Draft.", files: FILES });
      const agent = await team.agent([]);
      const client = await team.connect(agent, { revision });
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      expect((await client.listTools()).tools).toHaveLength(3);
      expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(1);

      await agent.api("/skills", { json: { skill } });
      expect(names((await client.listResources()).resources)).toEqual(["notes"]);
      expect(names((await client.listPrompts()).prompts)).toEqual(["notes"]);
      expect(names((await client.call("list_skills")).structuredContent.skills)).toEqual(["notes"]);
      const loaded = await client.call("load_skill", { name: "notes" });
      expect(loaded._meta).toMatchObject({ "skillpin/digest": digest });
      const prompt = await client.getPrompt({ name: "notes", arguments: { target: "eu" } });
      expect(prompt.messages[0].content.text).toContain("Draft.");
      const read = (path) => client.call("load_skill_resource", { name: "notes", path });
      expect((await read("assets/logo.png")).content).toEqual([
        { type: "image", mimeType: "image/png", data: PNG.toString("base64") },
      ]);
      expect((await read("absent.md")).isError).toBe(true);
    });

    test("the client shows the reason for a refusal", async ({ team }) => {
      await team.publish("notes");
      const agent = await team.agent(["notes"]);
      const client = await team.connect(agent, { revision });
      const why = "not one of this agent's";
      await expect(client.call("run_skill")).rejects.toThrow("no tool");
      await expect(client.getPrompt({ name: "absent" })).rejects.toThrow(why);
      const uri = `skill://${team.publisher}/absent/SKILL.md`;
      await expect(client.readResource({ uri })).rejects.toThrow(why);
      const use = async (query) => (await team.connect(agent, { revision, query })).listPrompts();
      expect((await use("?skills=")).prompts).toEqual([]);
      await expect(use("?skills=notes,absent")).rejects.toThrow(`\`absent\` is ${why}`);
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
  });
}

test("the skills client reads every page, past skills that the list cannot carry", async ({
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
});
