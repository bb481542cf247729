// Running the pinned Wrangler, with its telemetry off.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

// Skip the launcher, bin/wrangler.js, which exits with 0 when a signal kills Wrangler.
const PROGRAM = fileURLToPath(
  new URL("../../node_modules/wrangler/wrangler-dist/cli.js", import.meta.url),
);

const NODE_FLAGS = ["--no-warnings", "--experimental-vm-modules"];

const QUIET = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  // The banner makes a network request to check for updates.
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

/** Unset these, since either would make Wrangler deploy the Worker under another name. */
const RENAMING = { CLOUDFLARE_ENV: undefined, WRANGLER_CI_OVERRIDE_NAME: undefined };

/** @typedef {{token: string} | {key: string, email: string}} Credentials */

export class Wrangler {
  /** @param {string} folder Wrangler's working directory, which must contain a wrangler.json. */
  constructor(folder) {
    this.folder = folder;
    /** Wrangler adds a line of JSON here for each deployment. */
    this.journal = path.join(folder, "journal.jsonl");
  }

  /**
   * Runs Wrangler attached to the terminal, so that it can prompt.
   * @param {string[]} args
   * @returns {void}
   */
  show(args) {
    if (this.#run(args, { stdio: "inherit" }).status !== 0) throw failure(args, "");
  }

  /**
   * Runs Wrangler and returns its stdout. On failure, throws an error with its output.
   * @param {string[]} args
   * @param {string} [input]
   * @param {NodeJS.ProcessEnv} [env]
   * @returns {string}
   */
  ask(args, input = "", env = {}) {
    const { status, stdout, stderr } = this.#run(args, {
      input,
      env: { WRANGLER_LOG: "log", ...env },
    });
    if (status !== 0) throw failure(args, `\n${stdout}${stderr}`.trimEnd());
    return stdout;
  }

  /**
   * Uploads and activates the Worker, or throws.
   * @returns {string[]} Its address on workers.dev, if it has one.
   */
  deploy() {
    rmSync(this.journal, { force: true });
    this.show(["deploy"]);
    // Wrangler also exits with 0 when a prompt is declined, but then records no targets.
    const lines = existsSync(this.journal) ? readFileSync(this.journal, "utf8").split("\n") : [];
    /** @type {{type: string, targets?: string[]}[]} */
    const entries = lines.filter(Boolean).map((line) => JSON.parse(line));
    const targets = entries.find(({ type }) => type === "deploy")?.targets;
    if (!targets) {
      throw new Error(
        "not deployed: Wrangler stopped before the upload. The Worker and the operator's token " +
          "are unchanged. Migrations that were applied stay applied.",
      );
    }
    return targets.filter((target) => target.startsWith("https://"));
  }

  /** @returns {Credentials} The credentials that Wrangler uses. */
  credentials() {
    const { CLOUDFLARE_API_TOKEN: token, CLOUDFLARE_API_KEY, CF_API_KEY } = process.env;
    // Wrangler prefers a global API key to a token.
    if (token && !CLOUDFLARE_API_KEY && !CF_API_KEY) return { token };
    // Wrangler logs all of its output, including this token, so log to a temporary folder.
    const logs = mkdtempSync(path.join(tmpdir(), "skillpin-"));
    try {
      const printed = this.ask(["auth", "token", "--json"], "", { WRANGLER_LOG_PATH: logs });
      return JSON.parse(printed);
    } finally {
      rmSync(logs, { recursive: true, force: true });
    }
  }

  /**
   * @param {string[]} args
   * @param {import("node:child_process").SpawnSyncOptions} options
   * @returns {import("node:child_process").SpawnSyncReturns<string>}
   */
  #run(args, options) {
    const env = {
      ...process.env,
      ...QUIET,
      ...RENAMING,
      ...options.env,
      WRANGLER_OUTPUT_FILE_PATH: this.journal,
    };
    return spawnSync(process.execPath, [...NODE_FLAGS, PROGRAM, ...args], {
      ...options,
      cwd: this.folder,
      env,
      encoding: "utf8",
    });
  }
}

/**
 * @param {string[]} args
 * @param {string} printed
 * @returns {Error}
 */
function failure(args, printed) {
  const command = args.filter((word) => /^[a-z][a-z\d]*$/.test(word)).slice(0, 3);
  return new Error(`\`wrangler ${command.join(" ")}\` failed${printed}`);
}
