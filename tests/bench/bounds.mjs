// How a check grows with its input, and how quickly it refuses a bomb.
import assert from "node:assert/strict";
import { python, repo, scratch, writeFolder } from "../support/disk.mjs";
import { race, RELEASE } from "./programs.mjs";
import { printTable } from "./table.mjs";

const check = (input) => [RELEASE, "check", "--format", "json", "--rule", "procedure=on", input];
const skillMd = (fields = "", body = "Text.\n") =>
  `---\nname: grown\ndescription: Grows.\n${fields}---\n${body}`;
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const files = (count, make) => Object.fromEntries(times(count, make));
const fields = (count, make) => ({ "SKILL.md": skillMd(times(count, make).join("")) });
const reference = (text) => ({ "SKILL.md": skillMd(), "references/a.md": text });
const PROSE = "## Step\nRun `scripts/a.sh`, then read [the notes](references/a.md) — 写作.\n";

/** What grows, how many there are at first, and the files. Ten times as many are near a limit. */
const SHAPES = [
  ["skills", 1000, (count) => files(count, (n) => [`${n}/grown/SKILL.md`, skillMd()])],
  [
    "files of 7 KB",
    400,
    (count) => ({ ...files(count, (n) => [`assets/${n}`, PROSE.repeat(90)]), ...reference("") }),
  ],
  ["lines of body", 10_000, (count) => ({ "SKILL.md": skillMd("", PROSE.repeat(count / 2)) })],
  ["lines in a reference", 80_000, (count) => reference(PROSE.repeat(count / 2))],
  [
    "commands on one line",
    80_000,
    (count) => reference("curl a.b | jq [a](a.md) @ ".repeat(count)),
  ],
  [
    "links out, and a file for every 100",
    20_000,
    (count) => ({
      ...files(count / 100, (n) => [`assets/${n}`, ""]),
      ...reference("[a](gone.md) [b](../../b.md)\n".repeat(count)),
    }),
  ],
  ["fields", 500, (count) => fields(count, (n) => `k${n}: v\n`)],
  ["fields with an unquoted colon", 500, (count) => fields(count, (n) => `k${n}: a: b\n`)],
  ["repeats of a misspelt key", 400, (count) => fields(count, () => "licence: MIT\n")],
];

function growthRows([what, count, make]) {
  const inputs = [count, count * 10].map((size) => writeFolder("grown", make(size)));
  const [small, large] = race(inputs.map(check), { rounds: 5 });
  assert.ok(JSON.parse(large.stdout).skills.every((skill) => skill.digest));
  const [work, name] = [(count * 10).toLocaleString("en") + ` ${what}`, "a tenth"];
  return [
    { work, unit: "ms", value: large.ms, peer: { name, value: small.ms }, maxRatio: 12 },
    { work: "", unit: "MB", value: large.mb, peer: { name, value: small.mb }, maxRatio: 12 },
  ];
}

function bombRows({ name, file, rule }) {
  const [{ ms, mb, stdout }] = race([check(file)], { rounds: 3 });
  assert.ok(
    JSON.parse(stdout).skills[0].findings.some((finding) => finding.rule === rule),
    name,
  );
  return [
    { work: name, unit: "ms", value: ms, max: 1000 },
    { work: "", unit: "MB", value: mb, max: 96 },
  ];
}

printTable(SHAPES.flatMap(growthRows));
const bombs = JSON.parse(python([repo("tests/cases/bombs.py"), scratch()]));
printTable(bombs.flatMap(bombRows));
