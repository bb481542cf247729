// `add` and a cold `install` of 20 skills from a git server on loopback, beside the `skills` CLI.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { Project } from "../support/cli.mjs";
import { scratch, under } from "../support/disk.mjs";
import { gitServer } from "../support/git.mjs";
import { skillFiles } from "../support/skills.mjs";
import { RELEASE } from "./programs.mjs";
import { median, printTable, timed } from "./table.mjs";

const [SKILLS, ROUNDS] = [20, 11];

const source = new Project({ folder: path.join(scratch(), "skills") });
for (let n = 0; n < SKILLS; n++) {
  const text = (lines) =>
    Array.from({ length: lines }, (_, at) => `Step ${at} of ${n}.\n`).join("");
  const files = {
    "references/a.md": text(400),
    "references/b.md": text(400),
    "scripts/a.sh": "#!/bin/sh\n",
  };
  source.write(under(`skills/s${n}/`, skillFiles({ name: `s${n}`, body: text(300), files })));
}
await source.commit();
const server = await gitServer(path.dirname(source.folder));
const url = `${server.url}/skills.git`;

const TOOLS = [
  [(it, words) => it.exec(RELEASE, words), `add ${url} --all --host codex`, "install"],
  [(it, words) => it.skills(words), `add ${url} --skill * -a codex -y`, "experimental_install"],
];

/** Each run has a new project and a new home folder, so no cache. */
async function round([run, ...commands]) {
  const [first, clone, times] = [new Project(), new Project(), []];
  for (const [index, project] of [first, clone].entries()) {
    if (index > 0) clone.write({ "skills-lock.json": first.read("skills-lock.json") });
    times.push(await timed(() => run(project, commands[index])));
    assert.equal(readdirSync(project.path(".agents/skills")).length, SKILLS);
  }
  return times;
}

const rounds = [];
for (let n = 0; n <= ROUNDS; n++) rounds.push([await round(TOOLS[0]), await round(TOOLS[1])]);
server.stop();
const time = (tool, command) => median(rounds.slice(1).map((each) => each[tool][command]));
printTable(
  ["`add`", "A cold `install`"].map((work, command) => ({
    work: `${work} of ${SKILLS} skills from git`,
    unit: "ms",
    value: time(0, command),
    peer: { name: "the `skills` CLI", value: time(1, command) },
    maxRatio: 0.333,
  })),
);
