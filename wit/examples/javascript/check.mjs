// Checks an archive or a SKILL.md with the Skillpin component.
//
//     npm install && npm run transpile
//     node check.mjs draft-notes.zip
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { validator } from "./transpiled/skillpin.js";

const file = process.argv[2];
const archive = { name: basename(file), bytes: await readFile(file) };
// jco throws a `failure`, as the `payload` of an error.
const { skills } = validator.check({ tag: "archive", val: archive }, { hosts: [], rules: [] });

for (const skill of skills) {
  console.log(skill.path, skill.valid ? "valid" : "invalid", skill.digest);
  for (const finding of skill.findings) {
    console.log(`  ${finding.severity}[${finding.rule}]: ${finding.message}`);
  }
}
process.exitCode = skills.every((skill) => skill.valid) ? 0 : 1;
