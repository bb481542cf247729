// The registry's benchmarks: `node tests/bench/registry.mjs [PART]...`. They need wrk.
import { printTable } from "./table.mjs";

const PARTS = ["fetch", "scale", "relevance", "cpu", "memory", "storage"];

const rows = [];
for (const part of process.argv.length > 2 ? process.argv.slice(2) : PARTS) {
  rows.push(...(await (await import(`./registry/${part}.mjs`)).rows()));
}
printTable(rows);
