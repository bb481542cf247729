// Files as people save and zip them, and real skills.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { cliReport, python, repo, scratch, writeCases } from "../support/disk.mjs";
import { digestOf, expect, packageUrl, test, unique } from "../support/registry.mjs";
import { bytesOf, refused } from "../support/replies.mjs";

test("each archive and lone file gets the command's verdict and digest", async ({ registry }) => {
  const files = writeCases().filter(({ input }) => statSync(input).isFile());
  expect(files.length).toBeGreaterThan(10);
  for (const { name, input } of files) {
    await test.step(name, async () => {
      const [expected, ...others] = cliReport(input).skills;
      const reply = registry.upload(unique("acme"), readFileSync(input));
      if (others.length > 0) return refused(reply, 422, "several_skills");
      if (expected.valid)
        return expect(await (await reply).json()).toMatchObject({ digest: expected.digest });
      const { report } = await refused(reply, 422, "invalid_skill");
      const rules = (skill) => skill.findings.map((finding) => finding.rule);
      expect([report.skills[0].digest, rules(report.skills[0])]).toEqual([
        expected.digest,
        rules(expected),
      ]);
    });
  }
});

test("every real skill gets the oracle's digest, and each valid one comes back identical @long", async ({
  ownRegistry,
}) => {
  const corpus = process.env.SKILLPIN_CORPUS;
  test.skip(!corpus, "SKILLPIN_CORPUS is not set");
  test.setTimeout(900_000);
  const skills = `${gunzipSync(readFileSync(corpus))}`.trim().split("\n").map(JSON.parse);
  const oracle = `import gzip, json, sys
sys.path.insert(0, sys.argv[1])
from package import digest
for line in gzip.open(sys.argv[2]):
    print(digest({path: text.encode() for path, text in json.loads(line)["files"].items()}))`;
  const digests = python(["-Bc", oracle, repo("tests/oracles"), path.resolve(corpus)], {
    cwd: scratch(),
  }).split("\n");
  expect(digests).toHaveLength(skills.length);

  const registry = await ownRegistry();
  let published = 0;
  for (const [index, { files }] of skills.entries()) {
    const response = await registry.upload(`p${index}`, files, { access: "open" });
    const reply = await response.json();
    if (response.status === 422) {
      expect(reply.report.skills).toMatchObject([{ valid: false, digest: digests[index] }]);
      continue;
    }
    expect([response.status, reply.digest]).toEqual([201, digests[index]]);
    expect(digestOf(await bytesOf(registry.fetch(packageUrl(reply.digest))))).toBe(reply.digest);
    published += 1;
  }
  expect(published).toBeGreaterThan(skills.length * 0.9);
});
