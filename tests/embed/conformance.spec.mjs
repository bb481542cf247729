// Every front end must give the same report as the command, for every case in tests/cases.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { cliReport, python, scratch, writeCases } from "../support/disk.mjs";
import { asJson, componentInput, importComponent, importPackage } from "../support/dist.mjs";
import { expect, test, unique } from "../support/registry.mjs";
import { drop } from "../support/validator.mjs";

let cases;
test.beforeAll(() => {
  cases = writeCases().map((item) => ({ ...item, expected: cliReport(item.input) }));
  expect(cases.length).toBeGreaterThanOrEqual(31 + 39 + 85);
});

/** These cases have symlinks into the surrounding repository, so they work only from disk. */
const NEEDS_DISK = ["link-to-shared-file-named", "linked-skills-folder"];

/** Packs a case into one file. An upload has no name or real folder, so its report can differ. */
function asUpload(input) {
  if (statSync(input).isFile()) return input;
  const archive = path.join(scratch(), "upload.tar.gz");
  const script =
    "import sys, tarfile\nwith tarfile.open(sys.argv[1], 'w:gz') as t: t.add(*sys.argv[2:])";
  python(["-Sc", script, archive, input, path.basename(input)]);
  return archive;
}

test("the npm package agrees with the command", async () => {
  const { check, checkArchive } = await importPackage();
  const before = process.cwd();
  for (const { name, input, expected } of cases) {
    const { tag, val } = componentInput(input);
    const inMemory =
      tag === "archive"
        ? checkArchive(val.bytes, { name: val.name })
        : check(
            val.map(({ path, kind, bytes }) =>
              kind === "file" ? { path, bytes } : { path, kind, target: `${bytes}` },
            ),
          );
    if (!NEEDS_DISK.includes(name)) expect(await inMemory, name).toEqual(expected);

    process.chdir(path.dirname(input));
    const fromDisk = await check(path.basename(input)).finally(() => process.chdir(before));
    expect(fromDisk, name).toEqual(expected);
  }
});

test("the component agrees with the command @long", async () => {
  const { check } = await importComponent();
  for (const { name, input, expected } of cases.filter((it) => !NEEDS_DISK.includes(it.name))) {
    expect(asJson(check(componentInput(input), { hosts: [], rules: [] })), name).toEqual(expected);
  }
});

test("the registry's gate agrees with the command", async ({ registry }) => {
  const unnamed = ({ skills }) =>
    skills.map((skill) => ({ ...skill, path: undefined, within: skill.within !== null }));
  for (const { name, input } of cases) {
    const upload = asUpload(input);
    const expected = cliReport(upload);
    const response = await registry.upload(unique("team"), readFileSync(upload), { dry_run: true });
    const reply = await response.json();
    if (expected.skills.filter(({ within }) => within === null).length > 1) {
      expect([response.status, reply.code], name).toEqual([422, "several_skills"]);
    } else if (expected.skills[0].valid) {
      expect([response.status, reply.digest], name).toEqual([200, expected.skills[0].digest]);
      expect(unnamed(reply.report), name).toEqual(unnamed(expected));
    } else {
      expect(response.status, name).toBe(422);
      expect(unnamed(reply.report), name).toEqual(unnamed(expected));
    }
  }
});

test("Chromium agrees with the command", async ({ page }) => {
  // Skip cases with symlinks, which a browser hides from a page.
  const hasLink = ({ tag, val }) => tag === "folder" && val.some(({ kind }) => kind === "link");
  const visible = cases.filter(({ input }) => !hasLink(componentInput(input)));
  const sample = visible.filter(({ name }, index) => !name.startsWith("hosts") || index % 5 === 0);
  await page.goto("/validate");
  for (const { name, input, expected } of sample) {
    expect(await drop(page, input), name).toEqual(expected);
  }
});
