// Deploys a registry to a Cloudflare account. `cargo xtask deploy` builds the site and then runs
// this. Each step is idempotent, so a failed run can be retried.
import { randomBytes } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { LEDGER, pendingMigrations } from "../local/migrate.mjs";
import { Account } from "./account.mjs";
import { Addresses } from "./addresses.mjs";
import { ACCOUNT_ID, DEFAULT_NAME, MIGRATIONS, storageOf, writeConfig } from "./config.mjs";
import { Wrangler } from "./wrangler.mjs";

const SECRET = "SKILLPIN_ADMIN_TOKEN";
const SHORTEST_TOKEN = 32;
/** Cloudflare's error when the account already has the bucket. */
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
 * @returns {string | undefined} The database's id.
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
 * Applies pending migrations as an imported file, which SQLite parses and applies atomically.
 * `wrangler d1 migrations apply` uses an endpoint that cuts a trigger at its first semicolon.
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
 * @returns {boolean} Whether the token was set.
 */
function setToken(wrangler, token, renew) {
  /** @type {{name: string}[]} */
  const secrets = JSON.parse(wrangler.ask(["secret", "list", "--format", "json"]));
  if (!renew && secrets.some(({ name }) => name === SECRET)) return false;
  wrangler.ask(["secret", "put", SECRET], token);
  return true;
}

/**
 * @param {{domain?: string, "workers-dev"?: string, "take-over": boolean}} options
 * @returns {import("./addresses.mjs").Wishes}
 */
function wishesOf({ domain, "workers-dev": workersDev, "take-over": takeOver }) {
  if (domain !== undefined && !/^[\w-]+(\.[\w-]+)+$/.test(domain)) {
    throw new Error("--domain takes a host name alone, such as skills.example.com");
  }
  if (![undefined, "on", "off"].includes(workersDev)) {
    throw new Error("--workers-dev takes on or off");
  }
  if (takeOver && !domain) throw new Error("--take-over needs --domain");
  return {
    domain: domain?.toLowerCase(),
    workersDev: workersDev ? workersDev === "on" : undefined,
    takeOver,
  };
}

/**
 * Describes the address changes for a dry run, which cannot query Cloudflare.
 * @param {import("./addresses.mjs").Wishes} wishes
 * @returns {string}
 */
function describe({ domain, workersDev, takeOver }) {
  const terms = takeOver ? "in place of whatever is there" : "if that is free or you agree";
  const usual = domain
    ? "close workers.dev if that is its only address"
    : "open workers.dev only if the Worker is new";
  return [
    "keep its domains and routes",
    ...(domain ? [`add ${domain} ${terms}`] : []),
    `and ${workersDev === undefined ? usual : `${workersDev ? "open" : "close"} workers.dev`}`,
  ].join(", ");
}

/** @returns {Promise<void>} */
async function main() {
  const { values } = parseArgs({
    options: {
      name: { type: "string", default: DEFAULT_NAME },
      domain: { type: "string" },
      "take-over": { type: "boolean", default: false },
      "workers-dev": { type: "string" },
      "new-token": { type: "boolean", default: false },
      "dry-run": { type: "boolean" },
    },
  });
  const { name } = values;
  const { database, bucket } = storageOf(name);
  const wishes = wishesOf(values);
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

  if (values["dry-run"]) {
    await migrate(wrangler, ["d1", "execute", "DB", "--local", "--persist-to", "rehearsal"]);
    wrangler.show(["deploy", "--dry-run", "--outdir", "upload"]);
    return console.log(`
Nothing was sent to Cloudflare. The migrations ran on a scratch database, and the Worker is in
${path.join(wrangler.folder, "upload")}. Without --dry-run this would:

  1. make the bucket ${bucket} and the database ${database}, unless they exist;
  2. apply the migrations that the database lacks;
  3. upload the Worker ${name} and its assets;
  4. ${describe(wishes)};
  5. set the secret ${SECRET}${values["new-token"] ? " anew" : ", unless it is set"}.`);
  }

  signIn(wrangler);
  const account = await Account.choose(wrangler.credentials(), ACCOUNT_ID);
  const addresses = new Addresses(account, name);
  const plan = await addresses.plan(wishes);

  const deployment = { accountId: account.id, workersDev: plan.workersDevAtUpload };
  writeConfig(wrangler.folder, name, deployment);
  makeBucket(wrangler, bucket);
  const databaseId = makeDatabase(wrangler, database);
  writeConfig(wrangler.folder, name, { ...deployment, databaseId });
  await migrate(wrangler, ["d1", "execute", "DB", "--remote"]);
  // It is safe to deploy before setting the token: without one, the Worker refuses all writes.
  const onWorkersDev = wrangler.deploy();
  const served = [...(await addresses.apply(plan)), ...(plan.workersDev ? onWorkersDev : [])];
  const token = given || `skp_${randomBytes(32).toString("hex")}`;
  const isNew = setToken(wrangler, token, values["new-token"]);

  const where = served.length > 0 ? ` at ${served.join(", ")}` : ", with no address";
  console.log(`\nSkillpin is deployed${where}`);
  if (!isNew) console.log("The operator's token is unchanged. If it is lost, pass --new-token.");
  else if (given) console.log(`The operator's token is the one in ${SECRET}.`);
  else console.log(`Keep the operator's token now, since it is never shown again:\n\n  ${token}\n`);
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exit(1);
});
