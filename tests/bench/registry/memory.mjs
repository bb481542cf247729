// The isolate's peak memory on the largest uploads, and how quickly it refuses a bomb.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { python, repo, scratch } from "../../support/disk.mjs";
import { LARGEST, uploadOf } from "../../support/large.mjs";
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
  const inRounds = (rounds) => async (registry) => {
    for (const [round, bodies] of rounds.entries()) {
      const upload = (body) => statusOf(registry.upload(`team-${round}`, body));
      const statuses = await Promise.all(bodies.map(upload));
      assert(statuses.includes(201) && statuses.every((it) => [201, 429].includes(it)), statuses);
    }
  };
  table.push(await peak("All five at once, three times over", inRounds(Array(3).fill(uploads))));
  const others = [8, 12, 16, 20, 24, 28].map(uploadOf);
  const mixed = inRounds([others, uploads, others.toReversed(), uploads.toReversed(), uploads]);
  table.push(await peak("The same, between uploads of 8 to 28 MiB", mixed));

  const bombs = JSON.parse(python([repo("tests/cases/bombs.py"), scratch()]));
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
