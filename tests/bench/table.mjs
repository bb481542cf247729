// What the benchmarks share: their input, their statistics and their table.
import { readdirSync, readFileSync } from "node:fs";
import os from "node:os";
import { gunzipSync } from "node:zlib";
import { repo } from "../support/disk.mjs";

/** Real skills as `{folder, files}`: the corpus in SKILLPIN_CORPUS, or else the examples. */
export function realSkills() {
  const corpus = process.env.SKILLPIN_CORPUS;
  if (corpus) return `${gunzipSync(readFileSync(corpus))}`.trim().split("\n").map(JSON.parse);
  console.error("SKILLPIN_CORPUS is not set, so the example skills stand in for the corpus.");
  return readdirSync(repo("examples/skills")).map((folder) => ({
    folder,
    files: { "SKILL.md": readFileSync(repo(`examples/skills/${folder}/SKILL.md`), "utf8") },
  }));
}

export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * fraction)];
}

export const median = (values) => percentile(values, 0.5);

/** How long `work` takes, in milliseconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const round = (number) => Number(number.toPrecision(3)).toLocaleString("en");

/** A row's target in words, and whether it holds. */
function target({ unit, value, peer, max, min, maxRatio, minRatio }) {
  if (max !== undefined) return [`at most ${round(max)} ${unit}`, value <= max];
  if (min !== undefined) return [`at least ${round(min)} ${unit}`, value >= min];
  if (maxRatio !== undefined) return [`at most ${maxRatio}×`, value / peer.value <= maxRatio];
  if (minRatio !== undefined) return [`at least ${minRatio}×`, value / peer.value >= minRatio];
  return ["", true];
}

/**
 * Prints a Markdown table. A row is `{work, unit, value, peer?: {name, value}}`, and may have one
 * target: `max` or `min` for its value, or `maxRatio` or `minRatio` for its value over the peer's.
 */
export function printTable(rows) {
  const cpus = os.cpus();
  const load = os.loadavg()[0].toFixed(1);
  console.log(`\n${cpus.length} × ${cpus[0].model}, load ${load}, Node ${process.versions.node}\n`);
  console.log("| Work | Skillpin | Beside | Ratio | Target |\n|---|---|---|---|---|");
  for (const row of rows) {
    const { work, unit, value, peer } = row;
    const [wanted, holds] = target(row);
    const cells = [
      work,
      `${round(value)} ${unit}`,
      peer ? `${peer.name}: ${round(peer.value)} ${unit}` : "",
      peer ? `${round(value / peer.value)}×` : "",
      holds ? wanted : `${wanted}: **missed**`,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
