import { Comparison, type Skill } from "#bindings";
import type { Digest, Report, SkillReport } from "#report";
import { SkillpinError } from "./error.ts";
import { freeing } from "./input.ts";
import { eachSkill, onlySkill, ready } from "./open.ts";
import { type CheckOptions, reportOf, settings } from "./options.ts";
import type { Bytes, Source } from "./source.ts";

/**
 * Checks every skill in `source`. A problem in a skill is reported as a finding, never thrown.
 *
 * @example
 * const { skills } = await check([{ path: "draft-notes/SKILL.md", bytes }]);
 */
export function check(source: Source, options: CheckOptions = {}): Promise<Report> {
  return checkNamed(source, options);
}

export interface ArchiveOptions extends CheckOptions {
  /** The file's name, which prefixes each `path` in the report. A `File` supplies its own. */
  name?: string;
}

/** Checks a `.zip`, `.skill`, `.tar.gz`, `.tgz` or lone `SKILL.md`, detected from its content. */
export function checkArchive(bytes: Bytes, options: ArchiveOptions = {}): Promise<Report> {
  const { name, ...rest } = options;
  return checkNamed(bytes, rest, name);
}

async function checkNamed(source: Source, options: CheckOptions, name?: string): Promise<Report> {
  await ready();
  return freeing(settings(options), (settings) =>
    freeing(new Comparison(), async (set) => {
      let index = 0;
      const next = (skill: Skill): SkillReport =>
        JSON.parse(set.check(index++, skill, settings)) as SkillReport;
      return { skills: await eachSkill(source, next, name) };
    }),
  );
}

export interface Packed {
  /** The canonical ZIP. */
  bytes: Uint8Array<ArrayBuffer>;
  /** The SHA-256 of `bytes`. */
  digest: Digest;
  /** A skill with an error may still have a package, so look at `valid`. */
  report: SkillReport;
}

/**
 * Makes the package of the one skill in `source`.
 *
 * @throws {SkillpinError} `several-skills`, or `no-package` with the path that cannot be packed or
 * that git ignores.
 */
export async function pack(source: Source, options: CheckOptions = {}): Promise<Packed> {
  await ready();
  return freeing(settings(options), (settings) =>
    onlySkill(source, (skill) => {
      const report = reportOf(skill, settings);
      const bytes = skill.package();
      const ignored = skill.gitIgnored();
      if (bytes && ignored.length > 0) {
        const message = `git ignores ${ignored.map((path) => JSON.stringify(path)).join(", ")}; name such files in the skill's .skillignore to leave them out, or there after a "!" to keep them`;
        throw new SkillpinError("no-package", message, { path: ignored[0], report });
      }
      if (bytes && report.digest) return { bytes, digest: report.digest, report };
      const errors = report.findings.filter((finding) => finding.severity === "error");
      // An error on a line of SKILL.md never prevents packing, so look for one without a line.
      const cause = errors.find((finding) => finding.line === null);
      const message = `no package can be made: ${cause?.message}`;
      throw new SkillpinError("no-package", message, { path: cause?.file, report });
    }),
  );
}
