import { readdir, readFile } from "node:fs/promises";
import path from "node:path";

/**
 * Applies the migrations that a database lacks, each whole or not at all. They are recorded in the
 * table that Wrangler uses.
 * @param {Awaited<ReturnType<import("miniflare").Miniflare["getD1Database"]>>} database
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function migrate(database, folder) {
  const [, listed] = await database.batch([
    database.prepare(`CREATE TABLE IF NOT EXISTS d1_migrations (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      name TEXT UNIQUE,
      applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL
    )`),
    database.prepare("SELECT name FROM d1_migrations"),
  ]);
  /** @type {string[]} */
  const applied = listed.results.map((/** @type {{name: string}} */ row) => row.name);
  const known = (await readdir(folder)).filter((name) => name.endsWith(".sql")).sort();
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) throw new Error(`the data was written by a later Skillpin (it has ${unknown})`);

  for (const name of known.filter((name) => !applied.includes(name))) {
    const sql = await readFile(path.join(folder, name), "utf8");
    await database.batch([
      database.prepare(sql.trim()),
      database.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name),
    ]);
  }
}
