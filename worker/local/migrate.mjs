import { readdir, readFile } from "node:fs/promises";
import path from "node:path";

/** SQL: creates the table of applied migrations, the same one that Wrangler uses. */
export const LEDGER = `CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT UNIQUE,
  applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL
)`;

/**
 * The migrations that a database lacks, in order. `entry` is the SQL that records one as applied.
 * @param {string} folder
 * @param {{name: string}[]} ledger
 * @returns {Promise<{name: string, sql: string, entry: string}[]>}
 */
export async function pendingMigrations(folder, ledger) {
  const applied = ledger.map(({ name }) => name);
  const known = (await readdir(folder)).filter((name) => /^\w+\.sql$/.test(name)).sort();
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) throw new Error(`the data was written by a later Skillpin (it has ${unknown})`);

  const read = async (/** @type {string} */ name) => ({
    name,
    sql: (await readFile(path.join(folder, name), "utf8")).replaceAll("\r\n", "\n").trim(),
    entry: `INSERT INTO d1_migrations (name) VALUES ('${name}')`,
  });
  return Promise.all(known.filter((name) => !applied.includes(name)).map(read));
}

/**
 * Applies a local database's pending migrations, each in one transaction.
 * @param {Awaited<ReturnType<import("miniflare").Miniflare["getD1Database"]>>} database
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function migrate(database, folder) {
  /** @param {string[]} statements */
  const run = (...statements) => database.batch(statements.map((sql) => database.prepare(sql)));
  const [, ledger] = await run(LEDGER, "SELECT name FROM d1_migrations");
  for (const { sql, entry } of await pendingMigrations(folder, ledger.results))
    await run(sql, entry);
}
