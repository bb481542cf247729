// Uploads that would exhaust a careless Worker.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { python, repo, scratch } from "../support/disk.mjs";
import { FAULTY, steer } from "../support/faults.mjs";
import { largestSkill, uploadOf } from "../support/large.mjs";
import { MEASURED, wasmMemory } from "../support/memory.mjs";
import {
  digestOf,
  expect,
  packageUrl,
  skillFiles,
  tarGz,
  test,
  unique,
} from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";
import { declaring } from "../support/sockets.mjs";

const MOST_MB = 96;

test("every bomb is refused within the memory of a Worker @long", async ({ ownRegistry }) => {
  const registry = await ownRegistry(MEASURED);
  const bombs = JSON.parse(python([repo("tests/cases/bombs.py"), scratch()]));
  for (const { name, file, rule } of bombs) {
    const { status, report } = await (await registry.upload("acme", readFileSync(file))).json();
    expect(status, name).toBe(rule === "size-limit" ? 413 : 422);
    // A bomb that is larger than the upload limit is refused unread, so it has no report.
    if (report)
      expect(
        report.skills[0].findings.map((it) => it.rule),
        name,
      ).toContain(rule);
  }
  expect(await wasmMemory(registry)).toBeLessThan(MOST_MB);
  expect(await registry.objects()).toEqual([]);
});

test("earlier uploads do not add to the memory that a larger one takes @long", async ({
  ownRegistry,
}) => {
  const after = async (sizes) => {
    const registry = await ownRegistry(MEASURED);
    for (const mib of sizes) await registry.publish(`team-${mib}`, uploadOf(mib));
    return wasmMemory(registry);
  };
  expect(await after([12, 23, 31])).toBeLessThan((await after([31])) + 4);
});

test("a false Content-Length stores nothing and holds no memory", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  const vast = await declaring(registry, 2 ** 40);
  expect(await text(vast)).toMatch(/^HTTP\/1.1 413/);

  // What is sent would be a valid skill, and is only the start of what was declared.
  const short = await declaring(registry, 39 * 2 ** 20);
  await text(short.end(skillFiles()["SKILL.md"]));
  await expect.poll(() => registry.log.join()).toContain('"code":"bad_request"');
  expect(await registry.objects()).toEqual([]);
  await registry.publish("acme", tarGz(largestSkill(), { level: 1 }));
});

test("large uploads take turns, within the memory of a Worker @long", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ ...MEASURED, vars: { SKILLPIN_STALL_SECONDS: "600" } });
  const body = tarGz(largestSkill(), { level: 1 });
  await Promise.all(["acme", "bolt", "core"].map((name) => registry.publish(name, body)));
  expect(await wasmMemory(registry)).toBeLessThan(MOST_MB);
});

test("a large read that finds no room gets 429, and gets in afterwards", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry(FAULTY);
  const { name } = await registry.publish("acme", uploadOf(6));
  const view = () => registry.fetch(`/api/v1/skills/acme/${name}/versions/1/contents`, registry);
  await steer(registry, { action: "hold", on: "r2.get" });
  const first = statusOf(view());
  await expect.poll(async () => (await steer(registry)).holding).toBe(true);

  const reply = await view();
  expect(reply.headers.get("Retry-After")).toMatch(/^\d+$/);
  await refused(reply, 429, "busy");
  await registry.publish("acme", skillFiles());
  await steer(registry, {});
  expect([await first, await statusOf(view())]).toEqual([200, 200]);
});

test("a skill at every limit at once fits D1 and the Worker, and comes back whole @long", async ({
  registry,
}) => {
  const path = (index) => `${`${'"'.repeat(250)}/`.repeat(2)}${index}`;
  const entry = (_, index) => [path(index), randomBytes(8190)];
  const files = skillFiles({ files: Object.fromEntries(Array.from({ length: 4095 }, entry)) });
  const { digest } = await registry.publish(unique("acme"), tarGz(files, { level: 1 }), {
    access: "open",
  });
  expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest))))).toBe(digest);
  expect(await bytesOf(registry.fetch(packageUrl(digest, path(999))))).toEqual(files[path(999)]);
});

test("an upload of unknown length that passes the limit leaves nothing in the spool", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  const body = new Blob([Buffer.alloc(41 * 2 ** 20)]).stream();
  const init = { token: registry.token, body, duplex: "half" };
  await refused(registry.fetch("/api/v1/publishers/acme/skills", init), 413, "too_large");
  expect(await registry.objects()).toEqual([]);
});
