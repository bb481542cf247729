// The isolate's peak memory on the largest uploads, and how quickly it refuses a bomb.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { output, repo, scratch } from "../../support/disk.mjs";
import { LARGEST } from "../../support/large.mjs";
import { MEASURED, peakMemory } from "../../support/memory.mjs";
import { startRegistry } from "../../support/registry.mjs";
import { statusOf } from "../../support/replies.mjs";
import { timed } from "../table.mjs";

async function peak(work, act) {
  const registry = await startRegistry(MEASURED);
  const value = await peakMemory(registry, () => act(registry));
  await registry.stop();
  return { work, unit: "MB", value, peer: { name: "a Worker's limit", value: 128 }, max: 96 };
}

export async function rows() {
  const [table, uploads] = [[], []];
  for (const [format, make] of Object.entries(LARGEST)) {
    const body = make();
    uploads.push(body);
    table.push(await peak(`Publish ${format}`, (registry) => registry.publish("acme", body)));
  }
  table.push(
    await peak("All five at once, three times over", async (registry) => {
      const upload = (team) => (body) => statusOf(registry.upload(team, body));
      for (const team of ["a", "b", "c"]) {
        const statuses = await Promise.all(uploads.map(upload(team)));
        assert(statuses.includes(201) && statuses.every((it) => [201, 429].includes(it)), statuses);
      }
    }),
  );

  const bombs = JSON.parse(output("python3", [repo("tests/cases/bombs.py"), scratch()]));
  const times = [];
  const refuseAll = async (registry) => {
    for (const { name, file } of bombs) {
      const body = readFileSync(file);
      const refuse = async () =>
        assert([413, 422].includes(await statusOf(registry.upload("acme", body))), name);
      times.push(await timed(refuse));
    }
  };
  table.push(await peak(`Refuse ${bombs.length} bombs`, refuseAll));
  return [
    ...table,
    { work: "The slowest of them", unit: "ms", value: Math.max(...times), max: 1000 },
  ];
}
