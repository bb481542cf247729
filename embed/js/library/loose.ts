import { hasArchiveEnding, isLitter, isSkillMd } from "#bindings";
import type { InputEntry, InputFile } from "./source.ts";

export type Listed = (InputFile | InputEntry)[];

/**
 * Marks the files of a drop that are checked by themselves: every loose file, or beside a folder
 * only the archives. A loose `SKILL.md` among others makes them all one skill's folder.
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
