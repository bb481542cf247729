// A registry in a process of its own, on either host.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { repo, scratch, SKILLPIN } from "../support/disk.mjs";
import { SERVER } from "../support/hosts/server.mjs";

export const TOKEN = `skp_${randomBytes(32).toString("hex")}`;

/** For each host, its command, and what it prints once it is listening. */
const HOSTS = {
  workerd: [[process.execPath, repo("worker/local/serve.mjs")], /running at (\S+)/],
  server: [[SERVER], /"url":"([^"]+)"/],
};

/** Starts one on `data`, and returns `{url, pid, log, kill}`. */
export async function serve(host, data, settings = {}) {
  const [[program, ...args], listening] = HOSTS[host];
  const child = spawn(program, [...args, "--port", "0", "--data", data], {
    env: { PATH: process.env.PATH, SKILLPIN_ADMIN_TOKEN: TOKEN, ...settings },
    // In a process group of its own, which holds workerd too.
    detached: true,
  });
  const closed = once(child, "close");
  const signal = () => process.kill(-child.pid, "SIGKILL");
  process.once("exit", signal);
  child.once("exit", () => process.off("exit", signal));
  const log = [];
  createInterface(child.stderr).on("line", (line) => log.push(line) > 100 && log.shift());
  for await (const line of createInterface(child.stdout)) {
    const url = line.match(listening)?.[1];
    if (!url) continue;
    child.stdout.resume();
    return { url, pid: child.pid, log, kill: () => (signal(), closed) };
  }
  throw new Error(`the registry did not start:\n${log.join("\n")}`);
}

/** Calls it as the operator unless `token` is given, and gives `{status, bytes, json}`. */
export async function call({ url }, route, { token = TOKEN, json, ...init } = {}) {
  const body = json ? JSON.stringify(json) : init.body;
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const reply = await fetch(url + route, {
    method: body ? "POST" : "GET",
    ...init,
    body,
    headers: { ...headers, ...init.headers },
  });
  const bytes = Buffer.from(await reply.arrayBuffer());
  return { status: reply.status, bytes, json: () => JSON.parse(bytes) };
}

/** Runs the command as the operator, and gives its result. It must succeed. */
function run({ url }, words) {
  const home = scratch();
  const env = { SKILLPIN_REGISTRY: url, SKILLPIN_TOKEN: TOKEN, HOME: home };
  const args = `${words} --format json`.split(" ");
  return JSON.parse(execFileSync(SKILLPIN, args, { env, cwd: home }));
}

/** The report of `skillpin admin fsck`, which must find nothing broken. */
export const fsck = (server) => run(server, "admin fsck");

/** The report of `skillpin log audit` on @acme, which must find no fault. */
export const audit = (server) => run(server, "log audit -p acme --record record --accept");

// Ctrl-C does not reach another group, so it must end this process in a way that runs `exit`.
process.once("SIGINT", () => process.exit(130));
