// Storage that hangs or fails, slow clients, and a wasm module that traps in the middle of a call.
import { randomBytes } from "node:crypto";
import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { withTeam } from "../support/agents.mjs";
import { repo } from "../support/disk.mjs";
import { expectJustWhatIsListed, FAULTY, withFaults } from "../support/faults.mjs";
import { uploadOf } from "../support/large.mjs";
import { expect, skillFiles, tarGz, test } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";
import { declaring } from "../support/sockets.mjs";

const MIB = 2 ** 20;
/** Past this, only one request at a time may hold a body. */
const LARGE_MIB = 6;
const IMPATIENT = { ...FAULTY, vars: { SKILLPIN_STALL_SECONDS: "3" } };
const PATIENT = { ...FAULTY, vars: { SKILLPIN_STALL_SECONDS: "600" } };

const spooled = async (registry) =>
  (await registry.objects()).filter((key) => key.startsWith("spool/"));
const upkeep = async (registry) =>
  (await (await registry.miniflare.getWorker()).scheduled()).outcome;
const logged = (registry, words) => expect.poll(() => registry.log.join()).toContain(words);

async function unavailable(reply) {
  expect((await reply).headers.get("Retry-After")).toMatch(/^\d+$/);
  await refused(reply, 503, "storage_unavailable");
}

test.describe("storage that never answers", () => {
  for (const [step, plan] of [
    ["an upload is spooled", { on: "r2.put spool/" }],
    ["a package is stored", { on: "r2.put packages/" }],
    ["a version is added", { on: "d1.batch" }],
  ]) {
    test(`while ${step} gives 503, and the next large upload gets in`, async ({ ownRegistry }) => {
      const registry = await ownRegistry(IMPATIENT);
      const body = uploadOf(LARGE_MIB);
      await withFaults(registry, { action: "hang", ...plan }, () =>
        unavailable(registry.upload("acme", body)),
      );
      await registry.publish("acme", body);
      await expectJustWhatIsListed(registry);
    });
  }

  test("to the first call of a request gives 503", async ({ ownRegistry }) => {
    const registry = await ownRegistry(IMPATIENT);
    await withFaults(registry, { action: "hang", from: 0 }, () =>
      unavailable(registry.fetch("/api/v1/skills")),
    );
  });
});

test("a lease comes back when the runtime drops its request", async ({ ownRegistry }) => {
  const registry = await ownRegistry(IMPATIENT);
  const body = uploadOf(LARGE_MIB);
  const upload = () => statusOf(registry.upload("acme", body)).catch(() => "dropped");
  const { result } = await withFaults(registry, { action: "drop", on: "r2.put packages/" }, upload);
  expect([500, "dropped"]).toContain(result);
  await expect.poll(upload, { timeout: 60_000 }).toBe(201);
});

test.describe("a slow upload", () => {
  test("keeps nobody out, and is published in the end", async ({ ownRegistry }) => {
    const registry = await ownRegistry(PATIENT);
    const bodies = [3, 9].map(uploadOf);
    const slow = await Promise.all(bodies.map((body) => declaring(registry, body.length)));
    for (const [n, socket] of slow.entries()) socket.write(bodies[n].subarray(0, -MIB));
    await expect.poll(() => spooled(registry)).not.toEqual([]);

    await withTeam(registry, async (team) => {
      const notes = (line) => ({ "references/a.md": line.repeat(MIB / 2) });
      for (const line of ["a\n", "b\n"]) {
        await team.publish("large", { files: { ...notes(line), b: randomBytes(LARGE_MIB * MIB) } });
      }
      await team.skill("large/versions/2/contents");
      await team.skill("large/diff?from=1&to=2");
      const client = await team.connect(await team.agent(["large"]));
      const file = { name: "large", path: "references/a.md" };
      expect((await client.call("load_skill_resource", file)).isError).toBeFalsy();
    });

    for (const [n, socket] of slow.entries()) socket.write(bodies[n].subarray(-MIB));
    for (const socket of slow) expect(await text(socket)).toMatch(/^HTTP\/1.1 201/);
    expect(await spooled(registry)).toEqual([]);
  });

  test("of unknown length arrives whole, wherever it ends", async ({ ownRegistry }) => {
    const registry = await ownRegistry();
    // Around the size of a piece, and of a part of the spool.
    for (const size of [MIB / 4 - 1, MIB / 4, MIB / 4 + 1, 4 * MIB - 1, 4 * MIB]) {
      const file = Buffer.from(skillFiles()["SKILL.md"].padEnd(size, "A line.\n"));
      await expectChunked(file);
    }
    await expectChunked(uploadOf(9));
    expect(await spooled(registry)).toEqual([]);

    async function expectChunked(bytes) {
      const init = { token: registry.token, body: new Blob([bytes]).stream(), duplex: "half" };
      const reply = await registry.fetch("/api/v1/publishers/acme/skills", init);
      const { digest } = await registry.publish("other", bytes);
      expect(await reply.json()).toMatchObject({ digest });
    }
  });

  test("that stalls gets 408, and leaves nothing", async ({ ownRegistry }) => {
    const registry = await ownRegistry(IMPATIENT);
    const socket = await declaring(registry, 9 * MIB);
    socket.write(randomBytes(5 * MIB));
    expect(await text(socket)).toMatch(/^HTTP\/1.1 408/);
    expect(await registry.objects()).toEqual([]);
  });

  test("that a crash cuts off is cleared away, but not while it may go on", async ({
    ownRegistry,
  }) => {
    const registry = await ownRegistry(PATIENT);
    const socket = await declaring(registry, 9 * MIB);
    socket.on("error", () => {}).write(randomBytes(5 * MIB));
    await expect.poll(() => spooled(registry)).toHaveLength(1);
    await registry.restart();
    expect(await upkeep(registry)).toBe("ok");
    expect(await spooled(registry)).toHaveLength(1);
    await expectJustWhatIsListed(registry);
  });

  test("is one of only so many from its account", async ({ ownRegistry }) => {
    const registry = await ownRegistry(PATIENT);
    await registry.publish("acme", skillFiles());
    const { token } = await registry.account({ publisher: "acme", role: "publisher" });
    const begin = () => declaring({ url: registry.url, token }, 9 * MIB);
    const sockets = await Promise.all(Array.from({ length: 9 }, begin));
    for (const socket of sockets) socket.on("error", () => {}).write(randomBytes(MIB / 2));
    await logged(registry, '"code":"busy"');
    await registry.publish("acme", uploadOf(LARGE_MIB));
    for (const socket of sockets) socket.destroy();
    await expect.poll(() => statusOf(registry.upload("acme", uploadOf(1), { token }))).toBe(201);
  });
});

test.describe("the module is replaced after", () => {
  const TRAPPING = { wrapper: repo("tests/support/trapping.worker.mjs") };
  const breakAt = (registry, json) => statusOf(registry.fetch("/__break", { json }));

  async function expectRecovered(registry) {
    expect(await statusOf(registry.fetch("/api/v1/skills"))).toBe(200);
    await registry.publish("acme", uploadOf(LARGE_MIB));
    expect(await upkeep(registry)).toBe("ok");
    expect(await (await registry.fetch("/__break")).json()).toEqual({ instances: 2 });
    await logged(registry, '"event":"restart"');
  }

  test("a trap in the hourly job", async ({ ownRegistry }) => {
    const registry = await ownRegistry(TRAPPING);
    await breakAt(registry, { how: "trap", at: "batch" });
    expect(await upkeep(registry)).toBe("exception");
    await expectRecovered(registry);
  });

  test("a trap in the query pool, whose reads are run again", async ({ ownRegistry }) => {
    const registry = await ownRegistry(TRAPPING);
    const reader = await registry.account();
    await registry.api("/me", reader);
    // These requests make a batch call only through the query pool.
    await breakAt(registry, { how: "trap", at: "batch" });
    await expect(async () => {
      const reads = Array.from({ length: 20 }, () =>
        statusOf(registry.fetch("/api/v1/me", reader)),
      );
      expect.soft(await Promise.all(reads)).toEqual(Array(20).fill(200));
      expect(await (await registry.fetch("/__break")).json()).toEqual({ instances: 2 });
    }).toPass({ timeout: 20_000 });
    await expectRecovered(registry);
  });

  test("a trap in a stream, which breaks off", async ({ ownRegistry }) => {
    const registry = await ownRegistry(TRAPPING);
    const { name } = await registry.publish("acme", uploadOf(1));
    const route = `/api/v1/skills/acme/${name}/versions/1/package.tar.gz`;
    const download = () => bytesOf(registry.fetch(route, registry));
    await breakAt(registry, { how: "trap", at: "enqueue", skip: 1 });
    await expect(download()).rejects.toThrow();
    expect(gunzipSync(await download()).length).toBeGreaterThan(MIB);
    await expectRecovered(registry);
  });

  test("a call that is ended as at the CPU limit", async ({ ownRegistry }) => {
    const registry = await ownRegistry(TRAPPING);
    await breakAt(registry, { how: "terminate", at: "batch" });
    const status = await statusOf(registry.upload("acme", uploadOf(LARGE_MIB))).catch(() => 500);
    expect(status).toBe(500);
    await expectRecovered(registry);
  });

  test("such a call, before a request that was waiting goes on", async ({ ownRegistry }) => {
    const registry = await ownRegistry(TRAPPING);
    const body = uploadOf(LARGE_MIB);
    const waiting = await declaring(registry, body.length);
    waiting.write(body.subarray(0, -MIB));
    await expect.poll(() => spooled(registry)).toHaveLength(1);
    await breakAt(registry, { how: "terminate", at: "batch" });
    await statusOf(registry.upload("acme", tarGz(skillFiles()))).catch(() => {});
    waiting.on("error", () => {}).write(body.subarray(-MIB));
    await logged(registry, '"event":"restart"');
    waiting.destroy();
    expect(await registry.sql("SELECT * FROM versions")).toEqual([]);
    await expectRecovered(registry);
  });
});

test.describe("a fault of D1's own", () => {
  const PASSING = [
    "Network connection lost.",
    "D1 DB reset because its code was updated.",
    "Internal error in D1 DB storage caused object to be reset.",
    "Internal error while starting up D1 DB storage caused object to be reset.",
    "Cannot resolve D1 DB due to transient issue on remote node.",
    "Replica disconnected from primary.",
  ];
  const LASTING = [
    "D1 DB is overloaded. Too many requests queued.",
    "D1 DB storage operation exceeded timeout which caused object to be reset.",
    "D1 DB's isolate exceeded its memory limit and was reset.",
    "database or disk is full: SQLITE_FULL",
  ];

  test("costs a read nothing if it passes, and gives 503 if not", async ({ ownRegistry }) => {
    const registry = await ownRegistry(FAULTY);
    const reader = await registry.account();
    await registry.api("/me", reader);
    for (const read of [
      () => registry.fetch("/api/v1/skills"),
      () => registry.fetch("/api/v1/me", reader),
    ]) {
      const failing = (plan, work) => withFaults(registry, { action: "fail", ...plan }, work);
      for (const message of PASSING) {
        expect((await failing({ at: 0, message }, () => statusOf(read()))).result).toBe(200);
      }
      expect((await failing({ from: 0 }, () => unavailable(read()))).calls).toHaveLength(3);
      for (const message of LASTING) {
        expect((await failing({ at: 0, message }, () => unavailable(read()))).calls).toHaveLength(
          1,
        );
      }
      await failing({ at: 0, message: "no such table: SQLITE_ERROR" }, () =>
        refused(read(), 500, "internal_error"),
      );
    }
  });
});
