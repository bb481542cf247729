// Running the pinned Wrangler, with its telemetry off.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(
  new URL("../../node_modules/wrangler/bin/wrangler.js", import.meta.url),
);

const QUIET = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  // The banner asks whether there is a newer Wrangler.
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

export class Wrangler {
  /** @param {string} folder It has a wrangler.json, and takes what Wrangler leaves behind. */
  constructor(folder) {
    this.folder = folder;
    /** Wrangler adds a line of JSON here for each deployment. */
    this.journal = path.join(folder, "journal.jsonl");
  }

  /**
   * Runs it on our terminal, where it may ask questions.
   * @param {string[]} args
   * @returns {void}
   */
  show(args) {
    if (this.#run(args, { stdio: "inherit" }).status !== 0) throw failure(args, "");
  }

  /**
   * Runs it silently, and gives what it printed. A failure has that in its message.
   * @param {string[]} args
   * @param {string} [input]
   * @returns {string}
   */
  ask(args, input = "") {
    const { status, stdout, stderr } = this.#run(args, { input });
    if (status !== 0) throw failure(args, `\n${stdout}${stderr}`.trimEnd());
    return stdout;
  }

  /**
   * @param {string[]} args
   * @param {import("node:child_process").SpawnSyncOptions} options
   * @returns {import("node:child_process").SpawnSyncReturns<string>}
   */
  #run(args, options) {
    const env = { ...process.env, ...QUIET, WRANGLER_OUTPUT_FILE_PATH: this.journal };
    return spawnSync(process.execPath, [PROGRAM, ...args], {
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
