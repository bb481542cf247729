import { constants, type Dirent } from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { entryLimit, isLitter, isSkillMd } from "#bindings";
import type { Entry } from "../../library/input.ts";

const SLASH = Buffer.from("/");

/** Lists a folder without reading its files. Names stay bytes, since they need not be UTF-8. */
export async function listFolder(folder: string): Promise<Entry[]> {
  const root = Buffer.from(`${folder}/`);
  const entries: Entry[] = [];

  async function visit(within: Buffer, skill?: { room: number }): Promise<void> {
    const children = await childrenOf(Buffer.concat([root, within]));
    if (children.some(namesSkillMd)) skill ??= { room: entryLimit() };
    const list = async (child: Dirent<Buffer>): Promise<void> => {
      const litter = isLitter(child.name.toString());
      // Far past the limit on files, more of them cannot change the verdict.
      if (skill && !litter && !child.isDirectory() && skill.room-- <= 0 && !namesSkillMd(child))
        return;
      const path = Buffer.concat([within, child.name]);
      const onDisk = Buffer.concat([root, path]);
      if (child.isFile()) {
        const { size, mode } = await lstat(onDisk);
        const kind = mode & constants.S_IXUSR ? "executable" : "file";
        entries.push({ kind, path, size, read: () => readFile(onDisk) });
      } else if (litter) {
        entries.push({ kind: "folder", path });
      } else if (child.isDirectory() || (!skill && (await leadsToSkill(onDisk)))) {
        await visit(Buffer.concat([path, SLASH]), skill);
      } else {
        entries.push({ kind: child.isSymbolicLink() ? "link" : "special", path });
      }
    };
    await Promise.all(children.map(list));
  }

  await visit(Buffer.alloc(0));
  return entries;
}

function childrenOf(folder: Buffer): Promise<Dirent<Buffer>[]> {
  return readdir(folder, { withFileTypes: true, encoding: "buffer" });
}

function namesSkillMd(child: Dirent<Buffer>): boolean {
  return !child.isDirectory() && isSkillMd(child.name.toString());
}

/** A skill's own folder may be a link. No other link is followed. */
function leadsToSkill(link: Buffer): Promise<boolean> {
  return childrenOf(link).then(
    (children) => children.some(namesSkillMd),
    () => false,
  );
}
