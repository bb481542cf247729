// Generates one deployment's Wrangler configuration from worker/wrangler.json.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import source from "../wrangler.json" with { type: "json" };

const WORKER = fileURLToPath(new URL("..", import.meta.url));

export const DEFAULT_NAME = source.name;
export const ACCOUNT_ID = "account_id" in source ? String(source.account_id) : undefined;
export const MIGRATIONS = path.join(WORKER, "../registry/migrations");

/**
 * Returns the names of the database and the bucket for the registry `name`.
 * @param {string} name
 * @returns {{database: string, bucket: string}}
 */
export function storageOf(name) {
  // A bucket's name has at most 63 characters, including the `-packages` suffix.
  if (!/^[a-z\d]([a-z\d-]{0,52}[a-z\d])?$/.test(name)) {
    throw new Error("a name is up to 54 lower-case letters and digits, with hyphens between them");
  }
  return { database: name, bucket: `${name}-packages` };
}

/**
 * @param {string} folder
 * @param {string} name
 * @param {{accountId?: string, databaseId?: string, workersDev?: boolean}} [deployment]
 * @returns {void}
 */
export function writeConfig(folder, name, { accountId, databaseId, workersDev = false } = {}) {
  const secret = Object.keys(source.vars).find((key) => /_(TOKEN|SECRET|KEY)$/.test(key));
  if (secret) throw new Error(`${secret} is a secret: take it out of worker/wrangler.json`);
  const address = ["route", "routes", "workers_dev"].find((key) => key in source);
  if (address) {
    throw new Error(
      `take "${address}" out of worker/wrangler.json: a registry keeps the addresses that it ` +
        "has, and --domain and --workers-dev change them",
    );
  }
  const { database, bucket } = storageOf(name);
  const config = {
    ...source,
    name,
    account_id: accountId,
    // Always set, since Wrangler defaults it to true.
    workers_dev: workersDev,
    main: path.resolve(WORKER, source.main),
    assets: { ...source.assets, directory: path.resolve(WORKER, source.assets.directory) },
    d1_databases: source.d1_databases.map((d1) => ({
      ...d1,
      database_name: database,
      database_id: databaseId,
      migrations_dir: MIGRATIONS,
    })),
    r2_buckets: source.r2_buckets.map((r2) => ({ ...r2, bucket_name: bucket })),
  };
  writeFileSync(path.join(folder, "wrangler.json"), JSON.stringify(config, null, 2));
}
