import { hasArchiveEnding, isLitter, isSkillMd } from "#bindings";
import type { InputEntry, InputFile } from "./source.ts";

export type Listed = (InputFile | InputEntry)[];

/**
 * Marks which top-level files of a drop are checked as separate inputs: all of them if there are no
 * folders, otherwise only the archives. If one is a `SKILL.md`, the whole drop is one skill's
 * folder instead.
 */
export function markLoose(listed: Listed): Listed {
  const isLoose = (entry: Listed[number]): boolean => "bytes" in entry && !entry.path.includes("/");
  const kept = listed.length > 1 ? listed.filter(({ path }) => !isLitter(path)) : listed;
  if (listed.length > 1 && kept.some((entry) => isLoose(entry) && isSkillMd(entry.path)))
    return listed;
  if (kept.length > 0 && kept.every(isLoose)) return kept.map((file) => ({ ...file, alone: true }));
  return listed.map((entry) =>
    isLoose(entry) && hasArchiveEnding(entry.path) ? { ...entry, alone: true } : entry,
  );
}
