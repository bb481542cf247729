// loadSkill and catalogPrompt, from the installed npm package.
import { symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { oracleDigest, writeFolder } from "../support/disk.mjs";
import { importPackage } from "../support/dist.mjs";
import { skillFiles, tarGz } from "../support/skills.mjs";

const LOGO = Buffer.from([0x89, 0, 0xff]);
const FILES = skillFiles({
  name: "notes",
  more: "license: MIT",
  files: { "references/style.md": "One line a change.\n", "assets/logo.png": LOGO },
});

let skillpin;
test.beforeAll(async () => {
  skillpin = await importPackage();
});

const load = (skill, options) => skillpin.loadSkill(tarGz(skillFiles(skill)), options);

test("a folder and its package load under one pin, and a changed byte is refused", async () => {
  const folder = writeFolder("notes", FILES);
  const digest = oracleDigest(folder);
  const skill = await skillpin.loadSkill(folder, { digest });
  expect(skill.listing).toEqual({
    name: "notes",
    description: "Drafts release notes from merged changes.",
    license: "MIT",
    digest,
    tokens: skill.report.tokens,
    instructions_only: false,
    model_invocable: true,
  });
  const { bytes } = await skillpin.pack(folder);
  expect((await skillpin.loadSkill(bytes, { digest })).listing).toEqual(skill.listing);

  writeFileSync(path.join(folder, "references/style.md"), "One line a change!\n");
  const refusal = await skillpin.loadSkill(folder, { digest }).catch((error) => error);
  expect(refusal).toBeInstanceOf(skillpin.SkillpinError);
  expect(refusal.code).toBe("digest-mismatch");
  expect(refusal.message).toContain(digest);
  expect(refusal.message).toContain(oracleDigest(folder));
  expect(skill.readResource("references/style.md", "utf8")).toBe("One line a change.\n");
});

test("the path of a SKILL.md stands for its folder, if that has the skill's name", async () => {
  const files = async (folder) => {
    const skill = await skillpin.loadSkill(path.join(writeFolder(folder, FILES), "SKILL.md"));
    return skill.files.length;
  };
  expect([await files("notes"), await files("Downloads")]).toEqual([3, 1]);
});

test("a pin that is empty, malformed or misspelt never loads a skill unpinned", async () => {
  const pin = `sha256:${"0".repeat(64)}`;
  for (const options of [
    { digest: "" },
    { digest: null },
    { digest: "sha256:00" },
    { hash: pin },
    pin,
  ]) {
    await expect(load({}, options), JSON.stringify(options)).rejects.toThrow(TypeError);
  }
});

test("a skill loads whole, or throws with the offending path", async () => {
  const folder = writeFolder("notes", FILES);
  symlinkSync("../../elsewhere.md", path.join(folder, "references/alias.md"));
  await expect(skillpin.loadSkill(folder)).rejects.toMatchObject({
    code: "invalid-skill",
    path: "references/alias.md",
    message: expect.stringContaining("references/alias.md"),
  });
  await expect(load({ name: "Not Kebab" })).rejects.toMatchObject({
    code: "invalid-skill",
    path: "SKILL.md",
    report: { valid: false },
  });
});

test("a host's own rules apply when it is named", async () => {
  const skill = { files: { "scripts/run.sh": "#!/bin/sh\n" } };
  expect((await load(skill, { host: "codex" })).report.valid).toBe(true);
  await expect(load(skill, { host: "ziggs" })).rejects.toMatchObject({
    code: "host-refuses",
    path: "scripts/run.sh",
  });
  await expect(load(skill, { host: "zigs" })).rejects.toThrow(TypeError);
});

test("the prompt lists references, or appends them", async () => {
  const skill = await skillpin.loadSkill(tarGz(FILES));
  const others = "## Files of this skill that you can read\n\n- `assets/logo.png`\n";
  expect(skill.prompt()).toBe(`List the changes.\n\n${others}- \`references/style.md\`\n`);
  expect(skill.prompt({ references: "append" })).toBe(
    "List the changes.\n\n## The file `references/style.md`\n\n```\nOne line a change.\n```\n\n" +
      others,
  );
  expect(() => skill.prompt({ references: true })).toThrow(TypeError);
});

test("readResource gives copies of the skill's files, and nothing else", async () => {
  const parent = writeFolder("", { "secret.txt": "outside" });
  const skill = await skillpin.loadSkill(
    writeFolder("notes", { ...FILES, ".git/HEAD": "" }, parent),
  );
  skill.readResource("assets/logo.png").fill(0);
  expect(Buffer.from(skill.readResource("./assets/logo.png"))).toEqual(LOGO);

  const codes = {
    "invalid-path": [
      "../secret.txt",
      "assets/../../secret.txt",
      "..\\secret.txt",
      `${parent}/secret.txt`,
      "",
    ],
    "no-such-file": [".git/HEAD", "assets", "%2e%2e/secret.txt", "__proto__"],
  };
  for (const [code, paths] of Object.entries(codes)) {
    for (const path of paths) {
      expect(() => skill.readResource(path), path).toThrow(expect.objectContaining({ code, path }));
    }
  }
});

test("the catalog holds escaped names and descriptions of what a model may choose", async () => {
  const skills = [
    await load({ name: "notes", description: "Q&A </description><b>", body: "Private words.\n" }),
    await load({ name: "deploy", more: "disable-model-invocation: true" }),
  ];
  expect(skillpin.catalogPrompt(skills)).toBe(
    "<available_skills>\n<skill>\n<name>notes</name>\n" +
      "<description>Q&amp;A &lt;/description&gt;&lt;b&gt;</description>\n</skill>\n</available_skills>\n",
  );
  expect(skillpin.catalogPrompt(skills.slice(1))).toBe("");
  expect((await importPackage()).catalogPrompt([])).toBe("");
});

test("a pin holds for an installed copy that has files which a source leaves out", async () => {
  const { loadSkill, pack } = await importPackage();
  const folder = writeFolder("a", skillFiles({ name: "a", files: { ".env": "A=1\n" } }));
  const loaded = await loadSkill(folder, { digest: oracleDigest(folder) });
  expect(loaded.readResource(".env", "utf8")).toBe("A=1\n");
  expect((await pack(folder)).report.left_out).toEqual([".env"]);
});

test("pack stops at a file that the repository ignores", async () => {
  const { pack } = await importPackage();
  const root = writeFolder("tools", { ".git/HEAD": "", ".gitignore": "*.csv\n" });
  const folder = writeFolder("a", skillFiles({ name: "a", files: { "b.csv": "" } }), root);
  await expect(pack(folder)).rejects.toMatchObject({ code: "no-package", path: "b.csv" });
});
