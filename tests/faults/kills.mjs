// Publishes from several clients while the runtime is killed at random moments and started again.
import assert from "node:assert/strict";
import { randomBytes, randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { scratch } from "../support/disk.mjs";
import { digestOf, packageUrl, skillFiles, tarGz } from "../support/skills.mjs";
import { audit, call, fsck, serve } from "./server.mjs";

const CLIENTS = 4;
const VERSIONS = 4;

/** One client gives a skill all its versions in turn, so that each has a known number. */
function* uploadsOf(client, count) {
  for (let made = 0; made < count; made++) {
    const [name, version] = [
      `skill-${client}-${Math.floor(made / VERSIONS)}`,
      (made % VERSIONS) + 1,
    ];
    const files = { "assets/data": randomBytes(made % 10 === 9 ? 1_000_000 : 18_000) };
    yield { name, version, body: tarGz(skillFiles({ name, files }), { level: 1 }) };
  }
}

/** Asserts that this version has its bytes if it is listed, and gives its digest if it is. */
async function stored(server, { name, version }) {
  const listing = await call(server, `/api/v1/skills/acme/${name}/versions/${version}`);
  if (listing.status === 404) return undefined;
  const { digest } = listing.json();
  assert.equal(
    digestOf((await call(server, packageUrl(digest))).bytes),
    digest,
    `${name}@${version}`,
  );
  return digest;
}

/** A kill follows at most `between` acknowledged publishes. Throws if anything is lost. */
export async function publishThroughKills({ host = "workerd", publishes, between }) {
  const data = scratch();
  const clients = Array.from({ length: CLIENTS }, (_, client) => {
    const uploads = uploadsOf(client, publishes / CLIENTS);
    return { uploads, next: uploads.next().value };
  });
  const [acknowledged, checkpoints] = [[], new Map()];
  const counts = { kills: 0, interrupted: 0, committedUnacknowledged: 0 };
  let server = await serve(host, data);
  try {
    while (acknowledged.length < publishes) {
      const from = acknowledged.length;
      const due = from + randomInt(1, between + 1);
      let killed = false;
      const { promise: isDue, resolve } = deferred();
      const publishing = clients.map(async (client) => {
        while (client.next && !killed) {
          const route = "/api/v1/publishers/acme/skills?replace=true";
          const reply = await call(server, route, { body: client.next.body }).catch((error) =>
            assert(killed, error),
          );
          if (!reply) return void counts.interrupted++;
          assert([200, 201].includes(reply.status), `${reply.status} ${reply.bytes}`);
          assert.equal(reply.json().version, client.next.version, "a retry made another version");
          if (reply.status === 200) counts.committedUnacknowledged++;
          if (acknowledged.push(reply.json()) >= due) resolve();
          const asked = `/log/proofs?versions=@acme/${client.next.name}@${client.next.version}`;
          client.next = client.uploads.next().value;
          // This extends the log's tree, so kills meet that work too.
          const proofs = await call(server, asked).catch((error) => assert(killed, error));
          if (proofs) checkpoints.set(asked, proofs.json().versions[0].checkpoint);
        }
      });
      await Promise.race([isDue, Promise.all(publishing)]);
      await setTimeout(randomInt(30));
      killed = true;
      await server.kill();
      counts.kills++;
      await Promise.all(publishing);

      // Check before any retry, which could hide a lost publish.
      server = await serve(host, data);
      for (const published of acknowledged.slice(from))
        assert.equal(await stored(server, published), published.digest);
      for (const { next } of clients) if (next) await stored(server, next);
    }
    for (const published of acknowledged)
      assert.equal(await stored(server, published), published.digest);
    assert.deepEqual(fsck(server), { packages: publishes, defects: [] });
    const { size, entries } = audit(server);
    const lines = (all) => all.map((it) => `${it.name}@${it.version} ${it.digest}`).sort();
    assert.deepEqual([size, lines(entries)], [publishes + 1, lines(acknowledged)]);
    for (const [asked, checkpoint] of checkpoints)
      assert.equal((await call(server, asked)).json().versions[0].checkpoint, checkpoint, asked);
    return counts;
  } finally {
    await server.kill();
  }
}

function deferred() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}
