import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";

/** @typedef {{path: string, contents: Uint8Array}} Output */

/**
 * Replaces the last build's files. A running registry may be serving them, so each is written
 * atomically, and unchanged files are not touched.
 * @param {string} record The file that lists what the last build wrote.
 * @param {Output[]} outputs
 * @returns {Promise<void>}
 */
export async function replaceOutput(record, outputs) {
  const draft = `${record}.draft`;
  for (const { path: file, contents } of outputs) {
    if (existsSync(file) && (await readFile(file)).equals(contents)) continue;
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(draft, contents);
    await rename(draft, file);
  }

  const written = outputs.map((output) => path.relative(".", output.path));
  /** @type {string[]} */
  const before = existsSync(record) ? JSON.parse(await readFile(record, "utf8")) : [];
  for (const file of before) {
    if (!written.includes(file)) await rm(file, { force: true });
  }
  await writeFile(draft, JSON.stringify(written));
  await rename(draft, record);
}
