import { constants, type Dirent } from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { isLitter, isSkillMd } from "#bindings";
import type { Entry } from "../../library/input.ts";

const SLASH = Buffer.from("/");

/** Lists a folder without reading its files. Names stay bytes, since they need not be UTF-8. */
export async function listFolder(folder: string): Promise<Entry[]> {
  const root = Buffer.from(`${folder}/`);
  const entries: Entry[] = [];

  async function visit(within: Buffer, inSkill: boolean): Promise<void> {
    const children = await childrenOf(Buffer.concat([root, within]));
    inSkill ||= holdsSkillMd(children);
    const list = async (child: Dirent<Buffer>): Promise<void> => {
      const path = Buffer.concat([within, child.name]);
      const onDisk = Buffer.concat([root, path]);
      if (child.isFile()) {
        const { size, mode } = await lstat(onDisk);
        const kind = mode & constants.S_IXUSR ? "executable" : "file";
        entries.push({ kind, path, size, read: () => readFile(onDisk) });
      } else if (isLitter(child.name.toString())) {
        entries.push({ kind: "folder", path });
      } else if (child.isDirectory() || (!inSkill && (await leadsToSkill(onDisk)))) {
        await visit(Buffer.concat([path, SLASH]), inSkill);
      } else {
        entries.push({ kind: child.isSymbolicLink() ? "link" : "special", path });
      }
    };
    await Promise.all(children.map(list));
  }

  await visit(Buffer.alloc(0), false);
  return entries;
}

function childrenOf(folder: Buffer): Promise<Dirent<Buffer>[]> {
  return readdir(folder, { withFileTypes: true, encoding: "buffer" });
}

function holdsSkillMd(children: Dirent<Buffer>[]): boolean {
  return children.some((child) => !child.isDirectory() && isSkillMd(child.name.toString()));
}

/** A skill's own folder may be a link. No other link is followed. */
function leadsToSkill(link: Buffer): Promise<boolean> {
  return childrenOf(link).then(holdsSkillMd, () => false);
}
