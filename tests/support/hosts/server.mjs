// `skillpin-server`, with its own SQLite file and folder.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { python, repo } from "../disk.mjs";
import { Registry } from "./registry.mjs";

export const SERVER = repo("target/debug/skillpin-server");
export const RELEASE_SERVER = repo("dist/skillpin-server");

const RUN_SQL = `import json, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.row_factory = sqlite3.Row
database.execute("PRAGMA foreign_keys = ON")
json.dump([dict(row) for row in database.execute(*json.load(sys.stdin))], sys.stdout)`;

/** Its options are `vars`, `args`, and `command`: the words that start it. */
export class ServerRegistry extends Registry {
  async launch(vars) {
    const { command = [SERVER], args = [] } = this.options;
    const [program, ...words] = [...command, "--data", this.data, "--port", "0", ...args];
    const child = spawn(program, words, { env: { PATH: process.env.PATH, ...vars } });
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    /** Resolves to its exit status. */
    const exited = once(child, "close").then(([code]) => (process.off("exit", kill), code));
    Object.assign(this, { child, exited });

    const lines = createInterface(child.stdout).on("line", (line) => this.log.push(line));
    const logged = (event) =>
      new Promise((resolve) =>
        lines.on(
          "line",
          (line) => line.includes(`"event":"${event}"`) && resolve(JSON.parse(line)),
        ),
      );
    this.firstUpkeep = logged("upkeep");
    const listening = await Promise.race([logged("listening"), exited]);
    if (!listening?.url) throw new Error(`exit ${listening}: ${stderr}`);
    Object.assign(this, { url: listening.url, metricsUrl: listening.metrics });
    await this.firstUpkeep;
  }

  async halt() {
    this.child?.kill("SIGKILL");
    await this.exited;
  }

  async sql(text, ...values) {
    const file = path.join(this.data, "database/skillpin.sqlite");
    const input = JSON.stringify([text, values]);
    const rows = JSON.parse(python(["-Sc", RUN_SQL, file], { input }));
    // Lets `fetch` notice a connection that the server has closed meanwhile.
    await setImmediate();
    return rows;
  }

  /** The hourly job also runs at each start. */
  async upkeep() {
    await this.restart();
    return (await this.firstUpkeep).level === "info" ? "ok" : "failed";
  }

  async objects() {
    const entries = fs.readdirSync(path.join(this.data, "packages"), { recursive: true });
    const keys = entries.map((entry) => `packages/${entry}`);
    return keys.filter((key) => fs.statSync(path.join(this.data, key)).isFile());
  }

  async readObject(key) {
    return fs.readFileSync(path.join(this.data, key));
  }

  async writeObject(key, bytes) {
    const file = path.join(this.data, key);
    if (!bytes) return fs.rmSync(file);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, bytes);
  }
}
