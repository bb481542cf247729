// check, checkArchive, pack and fix, from the installed npm package.
import { chmodSync, openAsBlob, readFileSync, symlinkSync, truncateSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { oracleDigest, scratch, under, writeFile, writeFolder } from "../support/disk.mjs";
import { importPackage } from "../support/dist.mjs";
import { digestOf, skillFiles, tarGz } from "../support/skills.mjs";

const FILES = skillFiles({ name: "notes", files: { "references/a.md": "Café.\n" } });
const listed = (files, as = (text) => text) =>
  Object.entries(files).map(([path, text]) => ({ path, bytes: as(text) }));
const rules = ({ skills }) => skills.flatMap((skill) => skill.findings.map(({ rule }) => rule));

let skillpin;
test.beforeAll(async () => {
  skillpin = await importPackage();
});

test("every kind of source gives the oracle's digest", async () => {
  const folder = writeFolder("notes", FILES);
  const encode = (text) => new TextEncoder().encode(text);
  const sources = {
    strings: listed(FILES),
    views: listed(FILES, (text) => encode(`around${text}`).subarray(6)),
    buffers: listed(FILES, (text) => encode(text).buffer),
    blobs: listed(FILES, (text) => new Blob([text])),
    iterator: listed(under("notes/", FILES)).values(),
    archive: tarGz(FILES),
    file: new File([tarGz(FILES)], "notes.tgz"),
    folder,
    url: pathToFileURL(folder),
    archivePath: writeFile("notes.tgz", tarGz(FILES)),
  };
  const digest = oracleDigest(folder);
  for (const [kind, source] of Object.entries(sources)) {
    expect((await skillpin.check(source)).skills, kind).toMatchObject([{ valid: true, digest }]);
  }
});

test("calls that overlap keep their own input and options", async () => {
  const names = Array.from({ length: 20 }, (_, index) => `skill-${index}`);
  const checks = names.map((name, index) =>
    skillpin.check(
      listed(skillFiles({ name, more: "colour: red" }), (text) => new Blob([text])),
      {
        rules: { "unknown-field": index % 2 ? "error" : "off" },
      },
    ),
  );
  const seen = (await Promise.all(checks)).map(({ skills: [{ name, valid }] }) => [name, valid]);
  expect(seen).toEqual(names.map((name, index) => [name, index % 2 === 0]));
});

test("an allowed key is not reported", async () => {
  const skill = listed(skillFiles({ name: "a", more: "colour: red" }), (text) => new Blob([text]));
  expect(rules(await skillpin.check(skill))).toEqual(["unknown-field"]);
  expect(rules(await skillpin.check(skill, { allowedKeys: ["colour"] }))).toEqual([]);
});

test("a wrong call is a TypeError that names the mistake", async () => {
  const mistakes = [
    [[undefined], /a list of \{path, bytes\}/],
    [[FILES], /a list of \{path, bytes\}/],
    [[[{ name: "SKILL.md" }]], /file 0 has no `path`/],
    [[[{ path: "SKILL.md", content: "" }]], /`bytes` of "SKILL.md"/],
    [[[{ path: "SKILL.md", kind: "file" }]], /`bytes` of "SKILL.md"/],
    [[[], { host: "codex" }], /unknown field `host`/],
    [[[], { hosts: ["codx"] }], /codx.*codex/],
    [[[], { hosts: "codex" }], /`hosts` is a list/],
    [[[], { allowedKeys: "colour" }], /`allowedKeys` is a list/],
    [[[], { rules: ["bom"] }], /`rules` is an object/],
    [[[], { rules: { bom: "never" } }], /`never` is not a level/],
    [[[], { rules: { "unknown-feld": "off" } }], /unknown-feld/],
  ];
  for (const [args, message] of mistakes) {
    await expect(skillpin.check(...args)).rejects.toMatchObject({
      name: "TypeError",
      message: expect.stringMatching(message),
    });
  }
  expect(rules(await skillpin.check([]))).toEqual(["no-skill"]);
});

test("what is past a limit or outside a skill is never read", async () => {
  class Unread extends Blob {
    size = 2 ** 32;
    arrayBuffer = () => Promise.reject(new Error("it was read"));
  }
  const huge = { path: "notes/film.mp4", bytes: new Unread() };
  const skill = listed(under("notes/", FILES));
  expect(rules(await skillpin.check([...skill, huge]))).toContain("size-limit");
  expect(rules(await skillpin.checkArchive(new Unread()))).toEqual(["size-limit"]);
  const beside = await skillpin.check([...skill, { ...huge, path: "film.mp4" }]);
  expect(beside.skills[0].valid).toBe(true);
});

test("a file that cannot be read is named", async () => {
  const missing = path.join(scratch(), "gone");
  await expect(skillpin.check(missing)).rejects.toMatchObject({
    code: "unreadable",
    path: missing,
  });

  const file = writeFile("SKILL.md", FILES["SKILL.md"]);
  const bytes = await openAsBlob(file);
  truncateSync(file, 3);
  const changed = skillpin.check([{ path: "SKILL.md", bytes }]);
  await expect(changed).rejects.toMatchObject({ code: "unreadable", path: "SKILL.md" });
});

test("on disk, only a skill's own folder may be a link, and a lost mode is seen", async () => {
  const skill = writeFolder("notes", { ...FILES, "scripts/run": "\ufeff#!/bin/sh\n" });
  chmodSync(path.join(skill, "scripts/run"), 0o755);
  const repository = writeFolder("repo", { "README.md": "" });
  symlinkSync(skill, path.join(repository, "notes"));
  symlinkSync(repository, path.join(repository, "loop"));
  const { skills } = await skillpin.check(repository);
  expect(skills).toMatchObject([{ valid: true, digest: oracleDigest(skill) }]);
  expect(skills[0].findings.map(({ file }) => file)).toContain("scripts/run");

  symlinkSync(writeFolder("other", FILES), path.join(skill, "other"));
  expect(rules(await skillpin.check(skill))).toContain("link");
});

test("pack gives the bytes that the digest names", async () => {
  const { bytes, digest, report } = await skillpin.pack(listed(FILES));
  expect(digestOf(bytes)).toBe(digest);
  expect(report.valid).toBe(true);
  expect((await skillpin.pack(bytes)).bytes).toEqual(bytes);
});

test("pack names the path that refuses a package, and refuses several skills", async () => {
  const broken = [
    { path: "SKILL.md", bytes: "" },
    { path: "z.md", kind: "link" },
  ];
  await expect(skillpin.pack(broken)).rejects.toMatchObject({ code: "no-package", path: "z.md" });
  const two = listed({ ...under("a/", FILES), ...under("b/", FILES) });
  await expect(skillpin.pack(two)).rejects.toMatchObject({ code: "several-skills" });
});

test("fix gives the changed files and the new package, and writes nothing", async () => {
  const broken = `\ufeff${FILES["SKILL.md"]}`;
  const folder = writeFolder("notes", { "skill.md": broken, "references/a.md": "Café.\n" });
  const fixed = await skillpin.fix(folder);
  expect(fixed.repaired.map(({ rule }) => rule).sort()).toEqual(["bom", "file-name-case"]);
  expect(fixed.changed).toEqual([
    {
      path: "SKILL.md",
      renamed_from: "skill.md",
      bytes: new TextEncoder().encode(FILES["SKILL.md"]),
    },
  ]);
  expect(digestOf(fixed.package)).toBe(oracleDigest(writeFolder("notes", FILES)));
  expect(readFileSync(path.join(folder, "skill.md"), "utf8")).toBe(broken);
  expect(await skillpin.fix(fixed.package)).toMatchObject({ repaired: [], changed: [] });
});
