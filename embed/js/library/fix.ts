import type { Finding, SkillReport } from "#report";
import { freeing } from "./input.ts";
import { onlySkill, ready } from "./open.ts";
import { type CheckOptions, reportOf, settings } from "./options.ts";
import type { Source } from "./source.ts";

export interface Fixed {
  /** The findings that were repaired. Empty if there was nothing to do. */
  repaired: Finding[];
  /** The files to write. Every other file stays as it is. */
  changed: ChangedFile[];
  /** The canonical ZIP afterwards, unless the skill is refused. */
  package: Uint8Array<ArrayBuffer> | null;
  /** The report afterwards. */
  report: SkillReport;
}

export interface ChangedFile {
  /** Relative to the skill. */
  path: string;
  /** The old path, if the fix renames the file. */
  renamed_from: string | null;
  bytes: Uint8Array<ArrayBuffer>;
}

/**
 * Applies the unambiguous repairs to the one skill in `source`, and changes no other byte. It never
 * writes to disk, even when given a path.
 *
 * @throws {SkillpinError} `several-skills`.
 */
export async function fix(source: Source, options: CheckOptions = {}): Promise<Fixed> {
  await ready();
  return freeing(settings(options), async (settings) => {
    const done = await onlySkill(source, (skill) => skill.fix(settings));
    const { skill, repaired, changed } = await freeing(done, ({ skill, repaired, changed }) => ({
      skill,
      repaired: JSON.parse(repaired) as Finding[],
      changed: JSON.parse(changed) as Omit<ChangedFile, "bytes">[],
    }));
    return freeing(skill, () => ({
      repaired,
      changed: changed.map((file) => ({ ...file, bytes: skill.content(file.path)! })),
      package: skill.package() ?? null,
      report: reportOf(skill, settings),
    }));
  });
}
