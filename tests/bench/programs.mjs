// Timing whole programs. It needs GNU time, for their peak memory.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { repo, scratch } from "../support/disk.mjs";
import { median } from "./table.mjs";

export const RELEASE = repo("target/release/skillpin");

const folder = scratch();
const [printed, usage] = [path.join(folder, "stdout"), path.join(folder, "usage")];

function runOnce(command, cwd) {
  const stdout = openSync(printed, "w");
  const env = { ...process.env, DO_NOT_TRACK: "1", AGNIX_TELEMETRY: "0" };
  const start = performance.now();
  const { status, stderr, error } = spawnSync("time", ["-qf%M", "-o", usage, ...command], {
    cwd,
    env,
    stdio: ["ignore", stdout, "pipe"],
  });
  const ms = performance.now() - start;
  closeSync(stdout);
  // A checker exits 1 when it has findings.
  if (status !== 0 && status !== 1) throw new Error(`${command.join(" ")}: ${error ?? stderr}`);
  return { ms, mb: (Number(readFileSync(usage, "utf8")) * 1024) / 1e6 };
}

/**
 * Runs the commands in turn, once to warm the caches and then `rounds` times. Gives each one's
 * median wall time, median peak memory, and what it printed.
 */
export function race(commands, { rounds = 11, cwd } = {}) {
  const outputs = commands.map((command) => {
    runOnce(command, cwd);
    return readFileSync(printed, "utf8");
  });
  const runs = Array.from({ length: rounds }, () => commands.map((each) => runOnce(each, cwd)));
  return outputs.map((stdout, index) => ({
    ms: median(runs.map((round) => round[index].ms)),
    mb: median(runs.map((round) => round[index].mb)),
    stdout,
  }));
}
