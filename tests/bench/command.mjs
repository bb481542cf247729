// `skillpin check` and `skillpin hash`, beside other checkers and plain SHA-256.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import path from "node:path";
import { output, repo, scratch, writeFolder } from "../support/disk.mjs";
import { race, RELEASE } from "./programs.mjs";
import { printTable, realSkills } from "./table.mjs";

const PEERS = repo("target/bench-peers");
// Its command takes one skill a call, so its library is called in one process instead.
const SKILLS_REF = `
import pathlib, sys
sys.path.insert(0, sys.argv[1])
import skills_ref
for folder in pathlib.Path().glob("*/*"):
    try:
        print(skills_ref.validate(folder))
    except Exception as error:
        print(error)
`;

function checkRows() {
  const [skills, cwd] = [realSkills(), scratch()];
  const files = skills.flatMap(({ folder, files }, index) => {
    writeFolder(`${index}/${folder}`, files, cwd);
    return Object.keys(files).map((file) => `${index}/${folder}/${file}`);
  });
  const [ours, agnix, floor] = race(
    [
      [RELEASE, "check", "--format", "json"],
      [path.join(PEERS, "bin/agnix"), "--format", "json"],
      ["openssl", "dgst", "-sha256", ...files],
    ],
    { cwd, rounds: 21 },
  );
  const [reference] = race([["python3", "-c", SKILLS_REF, PEERS]], { cwd, rounds: 3 });
  assert.equal(JSON.parse(ours.stdout).skills.length, skills.length);
  assert.ok(JSON.parse(agnix.stdout).files_checked >= skills.length);
  const work = `Check ${skills.length.toLocaleString("en")} skills`;
  const time = (name, { ms }) => ({ work, unit: "ms", value: ours.ms, peer: { name, value: ms } });
  const memory = { work: `${work}: peak memory`, unit: "MB", value: ours.mb };
  return [
    // On a few skills, the start of the process is all that is measured.
    { ...time("agnix", agnix), maxRatio: process.env.SKILLPIN_CORPUS ? 0.1 : undefined },
    time("skills-ref", reference),
    time("`openssl dgst -sha256`", floor),
    { ...memory, peer: { name: "agnix", value: agnix.mb }, maxRatio: 1 },
  ];
}

function hashRow(count) {
  const files = { "SKILL.md": "---\nname: large\ndescription: Large.\n---\nText.\n" };
  for (let n = 0; n < count; n++) files[`assets/${n}.bin`] = randomBytes(30e6 / count);
  const cwd = writeFolder("large", files);
  const zip = path.join(scratch(), "large.zip");
  output(RELEASE, ["pack", cwd, "--output", zip], { stdio: "pipe" });
  const commands = [
    [RELEASE, "hash", cwd],
    ["openssl", "dgst", "-sha256", "-r", zip],
  ];
  const [ours, openssl] = race(commands, { rounds: 31 });
  assert.equal(ours.stdout.trim(), `sha256:${openssl.stdout.slice(0, 64)}`);
  const peer = { name: "`openssl dgst -sha256` on its package", value: openssl.ms };
  const work = `Hash a skill of 30 MB in ${count + 1} files`;
  return { work, unit: "ms", value: ours.ms, peer, maxRatio: 1.5 };
}

printTable([...checkRows(), hashRow(1), hashRow(300)]);
