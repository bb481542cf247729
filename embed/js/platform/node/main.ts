import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { archiveLimit, isSkillMd, nameIn } from "#bindings";
import type { Contents } from "../contents.ts";
import type { Platform } from "../platform.ts";
import { Disk } from "./disk.ts";

export const platform: Platform = {
  wasm: () => readFile(new URL(WASM_FILE, import.meta.url)),

  async open(location) {
    const label = typeof location === "string" ? location : fileURLToPath(location);
    const found = await stat(label);
    if (found.isDirectory()) return openFolder(label);
    if (!found.isFile()) throw new Error("it is neither a file nor a folder");
    if (found.size <= archiveLimit() && (await meansWholeFolder(label))) {
      return openFolder(dirname(label));
    }
    return { label, name: label, size: found.size, read: () => readFile(label) };
  },
};

const nameOf = (folder: string): string => basename(resolve(folder));

function openFolder(label: string): Contents {
  return { label, folder: nameOf(label), disk: new Disk(label) };
}

/**
 * Whether a path to `SKILL.md` means its whole folder, as it does on the command line. Otherwise a
 * host would load the instructions without their files.
 */
async function meansWholeFolder(file: string): Promise<boolean> {
  return isSkillMd(basename(file)) && nameIn(await readFile(file)) === nameOf(dirname(file));
}
