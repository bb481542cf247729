// Requests a second, measured by wrk.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { median } from "../table.mjs";

const ROUNDS = 5;

async function rate({ url, headers = {} }, seconds) {
  const flags = Object.entries(headers).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const { stdout } = await promisify(execFile)("wrk", [
    "-t1",
    "-c16",
    `-d${seconds}s`,
    ...flags,
    url,
  ]);
  if (stdout.includes("Non-2xx")) throw new Error(`${url} failed:\n${stdout}`);
  return Number(/Requests\/sec:\s*([\d.]+)/.exec(stdout)[1]);
}

/** Each target's median rate. They take turns, so that a busy moment does not fall on one alone. */
export async function rates(targets) {
  const measured = targets.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, target] of targets.entries()) measured[index].push(await rate(target, 2));
  }
  return measured.map(([, ...warm]) => median(warm));
}
