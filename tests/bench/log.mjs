// What the transparency log costs: `node tests/bench/log.mjs [HOST]...`.
import { randomBytes, randomInt } from "node:crypto";
import { Project } from "../support/cli.mjs";
import { RELEASE_SERVER } from "../support/hosts/server.mjs";
import { addVersions, startFront } from "../support/log.mjs";
import { HOSTS, skillFiles, startRegistry, tarGz } from "../support/registry.mjs";
import { statusOf } from "../support/replies.mjs";
import { median, printTable, timed } from "./table.mjs";

const PUBLISHES = 500;
const VERSIONS_AT_ONCE = 10_000;

const start = (host) =>
  startRegistry({
    host,
    command: [RELEASE_SERVER],
    vars: { SKILLPIN_UPLOADS_PER_MINUTE: "100000" },
  });

async function hashAll(registry) {
  for (let status; status !== 200;) {
    status = await statusOf(registry.fetch("/log/checkpoint"));
    if (![200, 503].includes(status)) throw new Error(`the checkpoint gave ${status}`);
  }
}

/** The same build without the log's triggers takes turns with it. The hashing is counted too. */
async function publishing(host) {
  const [logged, bare] = [await start(host), await start(host)];
  for (const name of ["version", "publisher"]) await bare.sql(`DROP TRIGGER log_new_${name}`);
  const times = new Map([logged, bare].map((registry) => [registry, []]));
  for (let made = 0; made < PUBLISHES; made++) {
    const files = { "references/notes.md": randomBytes(9000).toString("hex") };
    const skill = tarGz(skillFiles({ name: `skill-${made}`, files }));
    for (const registry of made % 2 ? [logged, bare] : [bare, logged])
      times.get(registry).push(await timed(() => registry.publish("acme", skill)));
  }
  const value = median(times.get(logged)) + (await timed(() => hashAll(logged))) / PUBLISHES;
  const peer = { name: "without the log", value: median(times.get(bare)) };

  const front = await startFront(logged);
  const skills = Array.from({ length: 50 }, (_, index) => `@acme/skill-${index}`);
  await new Project({ registry: front, token: logged.token }).run(["add", ...skills]);
  const requests = front.requests.filter((path) => path.startsWith("/log/")).length;
  await Promise.all([logged.stop(), bare.stop()]);
  return [
    { work: `${host}: a publish of 20 KB`, unit: "ms", value, peer, maxRatio: 1.2 },
    {
      work: `${host}: \`add\` of 50 skills, for the log`,
      unit: "requests",
      value: requests,
      max: 2,
    },
  ];
}

/** Returns a function that times the proof of a random version, and of a random earlier size. */
async function filled(registry, size) {
  const each = Math.min(size, VERSIONS_AT_ONCE);
  for (let skill = 0; skill < size / each; skill++) {
    await registry.publish("acme", skillFiles({ name: `skill-${skill}` }), { access: "open" });
    await addVersions(registry, `skill-${skill}`, each - 1);
  }
  const seconds = (await timed(() => hashAll(registry))) / 1000;
  const prove = async () => {
    const version = `@acme/skill-${randomInt(size / each)}@${randomInt(each) + 1}`;
    const reply = await registry.fetch(
      `/log/proofs?versions=${version}&since=${randomInt(size) + 1}`,
    );
    if (!(await reply.json()).versions[0]) throw new Error(`${version} has no proof`);
  };
  return { seconds, time: () => timed(prove) };
}

async function proving(host) {
  const registries = [await start(host), await start(host)];
  const [small, large] = [
    await filled(registries[0], 1000),
    await filled(registries[1], 1_000_000),
  ];
  const [few, many] = [[], []];
  for (let round = 0; round < 500; round++) {
    few.push(await small.time());
    many.push(await large.time());
  }
  await Promise.all(registries.map((registry) => registry.stop()));
  const peer = { name: "at 1,000", value: median(few) };
  return [
    {
      work: `${host}: a proof at 1,000,000 entries`,
      unit: "ms",
      value: median(many),
      peer,
      maxRatio: 2,
    },
    { work: `${host}: hashing those entries`, unit: "s", value: large.seconds },
  ];
}

const rows = [];
for (const host of process.argv.length > 2 ? process.argv.slice(2) : HOSTS)
  rows.push(...(await publishing(host)), ...(await proving(host)));
printTable(rows);
