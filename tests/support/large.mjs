// Skills at the size limit, in each format that an upload may have.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { python, scratch, writeFolder } from "./disk.mjs";
import { skillFiles, tarGz } from "./skills.mjs";

const MIB = 2 ** 20;
const LINE = "List each change that a user of the product can see, and say what it is for.\n";
const ZIP = `import pathlib, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", getattr(zipfile, sys.argv[2]), compresslevel=1) as archive:
    for file in pathlib.Path().rglob("*"): archive.write(file)`;

/** Just under 32 MiB that do not compress, in `count` files beside the SKILL.md. */
export function largestSkill(count = 1, body) {
  const size = Math.floor((32 * MIB - 1024 - (body?.length ?? 0)) / count);
  const files = Array.from({ length: count }, (_, n) => [`assets/${n}.bin`, randomBytes(size)]);
  return skillFiles({ body, files: Object.fromEntries(files) });
}

/** A `.tar.gz` of so many MiB. */
export const uploadOf = (mib) =>
  tarGz(skillFiles({ files: { a: randomBytes(mib * MIB) } }), { level: 1 });

function zip(files, method) {
  const archive = path.join(scratch(), "skill.zip");
  python(["-c", ZIP, archive, method], { cwd: writeFolder("skill", files) });
  return readFileSync(archive);
}

const longestBody = () => LINE.repeat((4 * MIB - 1024) / LINE.length);

export const LARGEST = {
  "a stored ZIP": () => zip(largestSkill(), "ZIP_STORED"),
  "a deflated ZIP": () => zip(largestSkill(), "ZIP_DEFLATED"),
  "a `.tar.gz`": () => tarGz(largestSkill(), { level: 1 }),
  "a ZIP of 4,096 files with a 4 MiB `SKILL.md`": () =>
    zip(largestSkill(4095, longestBody()), "ZIP_DEFLATED"),
  "a lone `SKILL.md` of 4 MiB": () => Buffer.from(skillFiles({ body: longestBody() })["SKILL.md"]),
};
