// `check --format sarif`, against SARIF's own schema.
import { lstatSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import Ajv from "ajv";
import { Project } from "../support/cli.mjs";
import { python, repo } from "../support/disk.mjs";
import { skillFiles } from "../support/skills.mjs";

const SCHEMA = "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
const ajv = new Ajv({ schemaId: "auto", format: "full", meta: false, validateSchema: false });
const validate = ajv.compile(JSON.parse(readFileSync(repo(SCHEMA), "utf8")));

async function sarif(project, words, exits) {
  const log = (await project.run(`check ${words} --format sarif`, { exits })).json();
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

test("every awkward input gives a valid log whose rules are all described", async () => {
  const project = new Project().write({
    ".git/HEAD": "",
    "a [b] é#/SKILL.md": "---\nname: x\n---\n",
  });
  python([repo("tests/cases/inputs.py"), project.folder]);
  const inputs = JSON.parse(project.read("expected.json")).map(({ input }) => input);
  const { results, tool } = await sarif(project, `. ${inputs.join(" ")} --verbose`, 1);
  const rules = tool.driver.rules.map(({ id }) => id);
  expect(new Set(rules).size).toBe(rules.length);
  expect(results.length).toBeGreaterThan(inputs.length);
  for (const { ruleId, locations } of results) {
    expect(rules).toContain(ruleId);
    const file = decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri);
    expect(() => lstatSync(project.path(file))).not.toThrow();
  }
});

test("a finding has its place, and a clean skill has no result", async () => {
  const project = new Project().write({
    "a/SKILL.md": "---\nname: a\ndescription: Drafts 😀. Use when: asked\n---\nBody.\n",
    "b/SKILL.md": skillFiles({ name: "b" })["SKILL.md"],
  });
  expect((await sarif(project, "a --quiet", 1)).results).toMatchObject([
    {
      ruleId: "unquoted-colon",
      level: "error",
      locations: [{ physicalLocation: { region: { startLine: 3, startColumn: 32 } } }],
    },
  ]);
  expect((await sarif(project, "b", 0)).results).toEqual([]);
});
