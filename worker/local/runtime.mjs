// Runs the built Worker on workerd, with the same bindings as wrangler.json gives a deployment.
import { readFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Miniflare } from "miniflare";
import config from "../wrangler.json" with { type: "json" };
import { assetBindings } from "./assets.mjs";
import { migrate } from "./migrate.mjs";
import "./wakeups.mjs";

const WORKER = fileURLToPath(new URL("..", import.meta.url));
const WASM = "skillpin_worker_bg.wasm";

/**
 * @typedef {object} Options
 * @property {number} port On 127.0.0.1; 0 takes any free one.
 * @property {string} data The folder that the database and the bucket are kept in.
 * @property {Record<string, string>} vars The registry's settings and its secret.
 * @property {string} [wrapper] A module that imports `./front.mjs`, to run as the entry point.
 * @property {number} [inspectorPort] Where a debugger can connect; 0 takes any free port.
 * @property {(line: string) => void} [log] Receives the Worker's logs. Defaults to stderr.
 */

/**
 * Starts a registry, with its database migrated.
 * @param {Options} options
 * @returns {Promise<{url: string, miniflare: Miniflare}>}
 */
export async function start({ port, data, vars, wrapper, inspectorPort, log = console.error }) {
  const main = path.resolve(WORKER, config.main);
  const root = path.dirname(main);
  const assets = await assetBindings(path.resolve(WORKER, config.assets.directory));
  const scripts = [...(wrapper ? [wrapper] : []), path.join(WORKER, "local/front.mjs"), main];
  const miniflare = new Miniflare({
    host: "127.0.0.1",
    port,
    inspectorPort,
    // Without this, Miniflare would ask Cloudflare where this machine is.
    cf: {},
    handleStructuredLogs: (/** @type {{message: string}} */ entry) => void log(entry.message),
    defaultPersistRoot: data,
    compatibilityDate: config.compatibility_date,
    modulesRoot: root,
    modules: [
      ...(await Promise.all(scripts.map((script) => moduleAt(root, script)))),
      { type: "CompiledWasm", path: path.join(root, WASM) },
    ],
    d1Databases: Object.fromEntries(
      config.d1_databases.map((db) => [db.binding, db.database_name]),
    ),
    r2Buckets: Object.fromEntries(config.r2_buckets.map((r2) => [r2.binding, r2.bucket_name])),
    bindings: { ...config.vars, ...vars, LOCAL_ASSET_ROOTS: assets.roots },
    serviceBindings: {
      LOCAL_ASSETS: assets.serve,
      LOCAL_PUBLIC_NETWORK: {
        network: { allow: ["public"], tlsOptions: { trustBrowserCas: true } },
      },
    },
  });
  try {
    const { origin } = await miniflare.ready;
    for (const { binding, migrations_dir } of config.d1_databases) {
      await migrate(await miniflare.getD1Database(binding), path.join(WORKER, migrations_dir));
    }
    return { url: origin, miniflare };
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw error;
  }
}

/**
 * Reads a script as a module located in `root`, so that the scripts can import each other.
 * @param {string} root
 * @param {string} script
 * @returns {Promise<{type: "ESModule", path: string, contents: string}>}
 */
async function moduleAt(root, script) {
  const contents = await readFile(script, "utf8");
  return { type: "ESModule", path: path.join(root, path.basename(script)), contents };
}
