// dist/skillpin.component.wasm, and the examples that call it.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { oracleDigest, output, repo, under, writeFile, writeFolder } from "../support/disk.mjs";
import { COMPONENT, componentInput, importComponent, JCO_EXAMPLE } from "../support/dist.mjs";
import { digestOf, skillFiles, tarGz } from "../support/skills.mjs";

const DEFAULTS = { hosts: [], rules: [] };
const FILES = skillFiles({ name: "notes", more: "colour: red", files: { "references/a.md": "A" } });
const folder = (files) => componentInput(writeFolder("notes", files));
const failure = (tag, val) => expect.objectContaining({ payload: { tag, val } });

let validator;
test.beforeAll(async () => {
  validator = await importComponent();
});

test("it imports nothing @long", () => {
  const wit = output(path.join(JCO_EXAMPLE, "node_modules/.bin/jco"), ["wit", COMPONENT]);
  expect(wit).toContain("export skillpin:skills/validator@0.1.1;");
  expect(wit).not.toMatch(/^\s*import /m);
});

test("pack and digest agree with the oracle @long", () => {
  const expected = oracleDigest(writeFolder("notes", FILES));
  const { bytes, digest } = validator.pack(folder(FILES), DEFAULTS);
  expect([digest, digestOf(bytes)]).toEqual([expected, expected]);
  expect(validator.digest({ tag: "archive", val: { bytes } })).toBe(expected);
});

test("options change the level of a rule @long", () => {
  const rules = [{ name: "unknown-field", level: "error" }];
  expect(validator.check(folder(FILES), DEFAULTS).skills[0].valid).toBe(true);
  expect(validator.check(folder(FILES), { hosts: [], rules }).skills[0].valid).toBe(false);
});

test("fix gives the changed file and the new package @long", () => {
  const clean = skillFiles({ name: "notes" });
  const fixed = validator.fix(folder({ "SKILL.md": `\ufeff${clean["SKILL.md"]}` }), DEFAULTS);
  expect(fixed.repaired).toMatchObject([{ rule: "bom" }]);
  expect(fixed.changed.map(({ path, bytes }) => [path, `${Buffer.from(bytes)}`])).toEqual(
    Object.entries(clean),
  );
  expect(digestOf(fixed.package)).toBe(oracleDigest(writeFolder("notes", clean)));
});

test("each failure says what is wrong, and the next call works @long", () => {
  expect(() => validator.check(folder(FILES), { hosts: ["codx"], rules: [] })).toThrow(
    failure("wrong-options", expect.stringContaining("codx")),
  );
  expect(() => validator.digest(folder({ ...under("a/", FILES), ...under("b/", FILES) }))).toThrow(
    failure("several-skills", ["notes/a", "notes/b"]),
  );
  expect(() => validator.pack({ tag: "folder", val: [] }, DEFAULTS)).toThrow(
    failure("no-package", expect.objectContaining({ valid: false })),
  );
  expect(validator.check(folder(FILES), DEFAULTS).skills[0].valid).toBe(true);
});

const EXAMPLES = {
  Python(file) {
    const env = { ...process.env, PYTHONPATH: repo("target/python") };
    return spawnSync("python3", [repo("wit/examples/python/check.py"), COMPONENT, file], { env });
  },
  JavaScript(file) {
    output("npm", ["run", "transpile"], { cwd: JCO_EXAMPLE });
    return spawnSync("node", ["check.mjs", file], { cwd: JCO_EXAMPLE });
  },
};

for (const [language, run] of Object.entries(EXAMPLES)) {
  test(`the ${language} example runs @long`, () => {
    const invalid = skillFiles({ name: "Bad" });
    const archive = tarGz({ ...under("notes/", FILES), ...under("Bad/", invalid) });
    const { stdout, stderr, status } = run(writeFile("two.tgz", archive));
    expect(`${stdout}`, `${stderr}`).toContain(
      `two.tgz/notes valid ${oracleDigest(writeFolder("notes", FILES))}\n`,
    );
    expect(`${stdout}`).toMatch(/^two.tgz\/Bad invalid .*\n {2}error\[invalid-name\]/);
    expect(status).toBe(1);
  });
}
