// From a Cloudflare account to a running registry. `cargo xtask deploy` builds the site and then
// runs this. Each step does only what is missing, so a run that fails can be run again.
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { LEDGER, pendingMigrations } from "../local/migrate.mjs";
import { DEFAULT_NAME, MIGRATIONS, storageOf, writeConfig } from "./config.mjs";
import { Wrangler } from "./wrangler.mjs";

const SECRET = "SKILLPIN_ADMIN_TOKEN";
const SHORTEST_TOKEN = 32;
/** What Cloudflare answers when asked to make a bucket that the account has. */
const BUCKET_EXISTS = "[code: 10004]";

/**
 * @param {Wrangler} wrangler
 * @returns {void}
 */
function signIn(wrangler) {
  if (process.env.CLOUDFLARE_API_TOKEN) return;
  try {
    wrangler.ask(["whoami", "--json"]);
  } catch {
    if (!process.stdin.isTTY)
      throw new Error(
        "set CLOUDFLARE_API_TOKEN, or run this in a terminal to sign in to Cloudflare",
      );
    wrangler.show(["login"]);
  }
}

/**
 * @param {Wrangler} wrangler
 * @param {string} bucket
 * @returns {void}
 */
function makeBucket(wrangler, bucket) {
  try {
    wrangler.ask(["r2", "bucket", "create", bucket, "--update-config=false"]);
    console.error(`Made the bucket ${bucket}`);
  } catch (error) {
    if (!String(error).includes(BUCKET_EXISTS)) throw error;
  }
}

/**
 * @param {Wrangler} wrangler
 * @param {string} database
 * @returns {string | undefined} Its id.
 */
function makeDatabase(wrangler, database) {
  /** @type {() => {name: string, uuid: string}[]} */
  const list = () => JSON.parse(wrangler.ask(["d1", "list", "--json"]));
  const find = () => list().find(({ name }) => name === database)?.uuid;
  const existing = find();
  if (existing) return existing;
  wrangler.ask(["d1", "create", database, "--update-config=false"]);
  console.error(`Made the database ${database}`);
  return find();
}

/**
 * `wrangler d1 migrations apply` sends SQL to an endpoint that cuts a trigger at its first
 * semicolon. An imported file is parsed by SQLite, and applied whole or not at all.
 * @param {Wrangler} wrangler
 * @param {string[]} execute
 * @returns {Promise<void>}
 */
async function migrate(wrangler, execute) {
  const command = `${LEDGER}; SELECT name FROM d1_migrations`;
  /** @type {{name: string}[]} */
  const applied = JSON.parse(wrangler.ask([...execute, "--json", "--command", command])).at(
    -1,
  ).results;
  const pending = await pendingMigrations(MIGRATIONS, applied);
  if (pending.length === 0) return;
  const file = path.join(wrangler.folder, "migrations.sql");
  writeFileSync(file, pending.map(({ sql, entry }) => `${sql}\n${entry};\n`).join("\n"));
  wrangler.ask([...execute, "--yes", "--file", file]);
  console.error(`Applied ${pending.map(({ name }) => name).join(", ")}`);
}

/**
 * Sets the operator's token if there is none, or if `renew` is set.
 * @param {Wrangler} wrangler
 * @param {string} token
 * @param {boolean} renew
 * @returns {boolean} Whether it did.
 */
function setToken(wrangler, token, renew) {
  /** @type {{name: string}[]} */
  const secrets = JSON.parse(wrangler.ask(["secret", "list", "--format", "json"]));
  if (!renew && secrets.some(({ name }) => name === SECRET)) return false;
  wrangler.ask(["secret", "put", SECRET], token);
  return true;
}

/**
 * @param {Wrangler} wrangler
 * @returns {string | undefined}
 */
function addressOf(wrangler) {
  const entries = readFileSync(wrangler.journal, "utf8").trim().split("\n");
  /** @type {string[]} */
  const targets = entries.flatMap((line) => JSON.parse(line).targets ?? []);
  return targets.find((target) => target.startsWith("https://"));
}

/** @returns {Promise<void>} */
async function main() {
  const { values } = parseArgs({
    options: {
      name: { type: "string", default: DEFAULT_NAME },
      domain: { type: "string" },
      "new-token": { type: "boolean", default: false },
      "dry-run": { type: "boolean" },
    },
  });
  const { name, domain } = values;
  const { database, bucket } = storageOf(name);
  if (domain !== undefined && !/^[\w-]+(\.[\w-]+)+$/.test(domain)) {
    throw new Error("--domain takes a host name alone, such as skills.example.com");
  }
  const given = process.env[SECRET]?.trim();
  if (given && !new RegExp(`^[\\w.~+/-]{${SHORTEST_TOKEN},}=*$`).test(given)) {
    throw new Error(
      `${SECRET} must be at least ${SHORTEST_TOKEN} letters and digits; unset it to have one made`,
    );
  }

  const wrangler = new Wrangler(
    fileURLToPath(new URL(`../../target/deploy/${name}`, import.meta.url)),
  );
  mkdirSync(wrangler.folder, { recursive: true });
  for (const old of ["upload", "rehearsal", wrangler.journal]) {
    rmSync(path.resolve(wrangler.folder, old), { recursive: true, force: true });
  }
  writeConfig(wrangler.folder, name);
  const deploy = ["deploy", ...(domain ? ["--domain", domain] : [])];

  if (values["dry-run"]) {
    await migrate(wrangler, ["d1", "execute", "DB", "--local", "--persist-to", "rehearsal"]);
    wrangler.show([...deploy, "--dry-run", "--outdir", "upload"]);
    return console.log(`
Nothing was sent to Cloudflare. The migrations ran on a scratch database, and the Worker is in
${path.join(wrangler.folder, "upload")}. Without --dry-run this would:

  1. make the bucket ${bucket} and the database ${database}, unless they exist;
  2. apply the migrations that the database lacks;
  3. upload the Worker ${name} and its assets${domain ? `, at ${domain}` : ""};
  4. set the secret ${SECRET}${values["new-token"] ? " anew" : ", unless it is set"}.`);
  }

  signIn(wrangler);
  makeBucket(wrangler, bucket);
  writeConfig(wrangler.folder, name, makeDatabase(wrangler, database));
  await migrate(wrangler, ["d1", "execute", "DB", "--remote"]);
  // Until it has its secret, a new Worker refuses every write.
  wrangler.show(deploy);
  const token = given || `skp_${randomBytes(32).toString("hex")}`;
  const isNew = setToken(wrangler, token, values["new-token"]);

  const url = domain ? `https://${domain}` : addressOf(wrangler);
  console.log(`\nSkillpin is deployed${url ? ` at ${url}` : ""}`);
  if (!isNew) console.log("The operator's token is unchanged. If it is lost, pass --new-token.");
  else if (given) console.log(`The operator's token is the one in ${SECRET}.`);
  else console.log(`Keep the operator's token now, since it is never shown again:\n\n  ${token}\n`);
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exit(1);
});
