// Every kind of request at once, for minutes, watching for 5xx and for growth in memory.
import assert from "node:assert/strict";
import { randomBytes, randomInt } from "node:crypto";
import { inspect, inspectOthers } from "../support/inspector.mjs";
import { MEASURED, scriptMemory, wasmMemory } from "../support/memory.mjs";
import { packageUrl, skillFiles, startRegistry } from "../support/registry.mjs";
import { statusOf } from "../support/replies.mjs";
import { residentMemory } from "../support/workerd.mjs";

const CLIENTS = 8;
const SKILLS = 60;
const LEVELS = ["open", "listed", "private"];
/** How much memory may grow from minute 2, when the caches are full, to the last minute. */
const GROWTH = 1.1;

const pick = (items) => items[randomInt(items.length)];

/** Gives each kind of request, as its weight and a function that sends one. */
async function requestsTo(registry) {
  const published = [];
  const publish = async (n, bytes = 18_000) => {
    const files = { "assets/data": randomBytes(bytes) };
    const skill = skillFiles({ name: `skill-${n}`, body: `${Math.random()}\n`, files });
    const reply = await registry.upload("acme", skill, { replace: true, access: LEVELS[n % 3] });
    if (reply.ok) published.push(await reply.clone().json());
    return reply;
  };
  // A wasm memory stays at its peak, so two overlapping uploads would look like a leak. These take
  // turns, from the start; the benchmark of memory sends large uploads at once.
  let turn = Promise.resolve();
  const publishLarge = (n) => (turn = turn.then(() => publish(n, 2_000_000)));
  for (let n = 0; n < SKILLS; n++) await statusOf(n ? publish(n) : publishLarge(n));
  const reader = await registry.account({ publisher: "acme" });
  const skills = published.map(({ name }) => ({ skill: `@acme/${name}`, follow: true }));
  const agent = await registry.api("/agents", { ...reader, json: { name: "busy", skills } });

  const some = (route, options) => () =>
    registry.fetch(route(pick(published)), { ...pick([reader, reader, {}]), ...options });
  const load = () => {
    const params = { name: "load_skill", arguments: { name: pick(published).name } };
    const json = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
    return registry.fetch("/mcp", { token: agent.token, json });
  };
  const version = (it) => `/api/v1/skills/acme/${it.name}/versions/${it.version}`;
  return [
    [30, some((it) => packageUrl(it.digest))],
    [8, some((it) => packageUrl(it.digest, "SKILL.md"))],
    [10, some(() => "/")],
    [10, some((it) => `/@acme/${it.name}`)],
    [10, some(() => `/api/v1/skills?q=${pick(["release", "dra", "skill 1", "absent"])}`)],
    [4, some((it) => `/@acme/${it.name}@${it.version}/files`)],
    [4, some((it) => `/@acme/${it.name}/diff?from=1&to=${it.version}`)],
    [2, some((it) => `${version(it)}/package.tar.gz`)],
    [10, load],
    [8, () => (randomInt(50) ? publish : publishLarge)(randomInt(SKILLS))],
    [2, () => registry.upload("acme", randomBytes(5000))],
    [2, some(version, { method: "DELETE", token: registry.token })],
  ];
}

/** Throws on a 5xx, or if memory keeps growing. */
export async function mixedLoad({ minutes }) {
  const registry = await startRegistry(MEASURED);
  const inspector = await inspect(registry);
  const isolates = [inspector, ...(await inspectOthers(registry))];
  const requests = (await requestsTo(registry)).flatMap(([weight, send]) =>
    Array(weight).fill(send),
  );
  const [statuses, memory] = [{}, []];
  const client = async (until) => {
    while (Date.now() < until) {
      const status = await statusOf(pick(requests)());
      statuses[status] = (statuses[status] ?? 0) + 1;
    }
  };
  const isolate = async () => (await scriptMemory(inspector)) + (await wasmMemory(registry));
  // Memory is read between the minutes, when no request holds any.
  while (memory.length < minutes) {
    const until = Date.now() + 60_000;
    await Promise.all(Array.from({ length: CLIENTS }, () => client(until)));
    const withGarbage = await isolate();
    // A local isolate has no limit, so V8 may leave garbage for minutes. A snapshot collects it.
    for (const { call } of isolates) await call("HeapProfiler.takeHeapSnapshot");
    memory.push({ isolate: await isolate(), withGarbage, process: residentMemory() });
    console.error(`Minute ${memory.length}, in MB:`, memory.at(-1));
  }
  for (const { close } of isolates) close();
  await registry.stop();

  const faults = registry.log.filter((line) => line.includes('"level":"error"'));
  assert(
    Object.keys(statuses).every((status) => status < 500),
    faults.slice(0, 10).join("\n"),
  );
  for (const part of ["isolate", "process"]) {
    assert(memory.at(-1)[part] <= memory[1][part] * GROWTH, `the ${part} keeps growing`);
  }
  return { statuses, memory };
}
