// A registry on this machine: `serve.mjs --port N --data DIR [--seed DIR]`. `cargo xtask serve`
// builds the site and then runs this. Every SKILLPIN_* variable becomes a setting of the Worker.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { parseArgs, promisify } from "node:util";
import { start } from "./runtime.mjs";

const EXAMPLES_PUBLISHER = "examples";

/**
 * Returns the operator's token from the environment, or else generates one and saves it for reuse.
 * @param {string} data
 * @returns {Promise<string>}
 */
async function operatorToken(data) {
  const given = process.env.SKILLPIN_ADMIN_TOKEN?.trim();
  if (given) return given;
  const file = path.join(data, "operator-token");
  const kept = existsSync(file) ? (await readFile(file, "utf8")).trim() : "";
  if (kept) return kept;
  const token = `skp_${randomBytes(32).toString("hex")}`;
  await writeFile(file, `${token}\n`, { mode: 0o600 });
  return token;
}

/**
 * Publishes each skill in `folder`. Skips any that the registry rejects, with a message.
 * @param {string} folder
 * @param {string} url
 * @param {string} token
 * @returns {Promise<void>}
 */
async function seed(folder, url, token) {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const { name } of entries.filter((entry) => entry.isDirectory())) {
    const archive = await promisify(execFile)("tar", ["-czf", "-", name], {
      cwd: folder,
      encoding: "buffer",
    });
    const reply = await fetch(`${url}/api/v1/publishers/${EXAMPLES_PUBLISHER}/skills?access=open`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: archive.stdout,
    });
    const { detail } = /** @type {{detail?: string}} */ (await reply.json());
    if (!reply.ok) console.error(`The example ${name} was not published: ${detail}`);
  }
}

/** @returns {Promise<void>} */
async function main() {
  const { values } = parseArgs({
    options: { port: { type: "string" }, data: { type: "string" }, seed: { type: "string" } },
  });
  const data = path.resolve(values.data ?? ".skillpin");
  const port = Number(values.port ?? 8787);
  await mkdir(data, { recursive: true, mode: 0o700 });

  // This marker file stays until seeding is done, so an interrupted first run is finished later.
  const unseeded = path.join(data, "unseeded");
  if (!existsSync(path.join(data, "d1"))) await writeFile(unseeded, "");

  const token = await operatorToken(data);
  const settings = Object.entries(process.env).filter(([name]) => name.startsWith("SKILLPIN_"));
  const vars = { ...Object.fromEntries(settings), SKILLPIN_ADMIN_TOKEN: token };
  // Hide info logs during seeding, so that they do not bury the startup message.
  let ready = false;
  const log = (/** @type {string} */ line) => {
    if (ready || !line.includes('"level":"info"')) console.error(line);
  };
  const { url } = await start({ port, data, vars, log }).catch((error) => {
    if (error.code !== "ERR_ADDRESS_IN_USE") throw error;
    throw new Error(`port ${port} is in use; choose another with --port`);
  });
  const health = await fetch(`${url}/api/v1/health`);
  if (!health.ok) throw new Error(/** @type {{detail: string}} */ (await health.json()).detail);
  if (values.seed && existsSync(unseeded)) await seed(values.seed, url, token);
  await rm(unseeded, { force: true });
  ready = true;

  console.log(`Skillpin is running at ${url}
Its data is in ${data}

Sign in at ${url}/sign-in with the operator's token, or use it in a terminal:

  export SKILLPIN_REGISTRY=${url}
  export SKILLPIN_TOKEN=${token}
`);
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exit(1);
});
