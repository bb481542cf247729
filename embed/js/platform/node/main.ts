import { readFile, stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Platform } from "../platform.ts";
import { listFolder } from "./folder.ts";

export const platform: Platform = {
  wasm: () => readFile(new URL(WASM_FILE, import.meta.url)),

  async open(location) {
    const label = typeof location === "string" ? location : fileURLToPath(location);
    const found = await stat(label);
    if (found.isDirectory()) {
      return { label, folder: basename(resolve(label)), entries: await listFolder(label) };
    }
    if (!found.isFile()) throw new TypeError(`${label} is neither a file nor a folder`);
    return { label, size: found.size, read: () => readFile(label) };
  },
};
