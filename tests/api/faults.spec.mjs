// Storage that fails at each step in turn, and requests that meet at each step in turn.
import { randomBytes } from "node:crypto";
import {
  expectJustWhatIsListed,
  FAULTY,
  interleaved,
  upkeepMuchLater,
  withFaults,
} from "../support/faults.mjs";
import { digestOf, expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { bytesOf, statusOf } from "../support/replies.mjs";
import { publishThroughKills } from "../faults/kills.mjs";

test.describe.configure({ timeout: 600_000 });

/** One call fails, one call's reply is lost, or every call fails from there on. */
const MISHAPS = [
  (at) => ({ action: "fail", at }),
  (at) => ({ action: "lose", at }),
  (from) => ({ action: "fail", from }),
];

/** Gives `trial` each mishap at each call, until it reports that its work made fewer calls. */
async function eachMishap(trial) {
  const met = new Set();
  for (const mishap of MISHAPS) {
    for (let index = 0; ; index++) {
      const calls = await test.step(JSON.stringify(mishap(index)), () => trial(mishap(index)));
      if (index >= calls.length) break;
      met.add(calls[index]);
    }
  }
  return [...met];
}

/** Gives `trial` each index in turn, until it reports that there was no such call. */
async function eachStep(trial) {
  let at = 0;
  while (await test.step(`held before call ${at}`, () => trial(at))) at++;
  expect(at).toBeGreaterThan(1);
}

/** The numbers of a skill's versions. Each is first read from the bucket, past every cache. */
async function soundVersions(registry, skill) {
  const reply = await registry.fetch(`/api/v1/skills/${skill}`, registry);
  const { versions = [] } = await reply.json();
  expect([200, 404, 410]).toContain(reply.status);
  for (const { digest } of versions) {
    expect(await registry.api(`/admin/packages/${digest.slice(7)}/defect`)).toBeNull();
    expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest), registry)))).toBe(digest);
  }
  return versions.map(({ version }) => version);
}

const remove = (registry, skill) =>
  statusOf(registry.fetch(`/api/v1/skills/${skill}`, { token: registry.token, method: "DELETE" }));

async function inUse(ownRegistry) {
  const registry = await ownRegistry(FAULTY);
  await registry.publish("acme", skillFiles());
  const { token } = await registry.account({ publisher: "acme", role: "publisher" });
  // The first use of a token makes a call that later ones do not.
  await registry.api("/me", { token });
  return { registry, token };
}

for (const [what, size, earlier] of [
  ["a new skill", 10, []],
  ["a large replacement", 600_000, [1]],
]) {
  test(`whichever call fails, publishing ${what} is whole or absent, and a retry is safe`, async ({
    ownRegistry,
  }) => {
    const { registry, token } = await inUse(ownRegistry);
    const after = [earlier.length + 1, ...earlier];
    const met = await eachMishap(async (mishap) => {
      const name = unique("skill");
      if (earlier.length) await registry.publish("acme", skillFiles({ name }));
      const files = skillFiles({ name, files: { "assets/data": randomBytes(size) } });
      const upload = () =>
        statusOf(registry.upload("acme", files, { token, replace: earlier.length > 0 }));

      const { result, calls } = await withFaults(registry, mishap, upload);
      expect([201, 503]).toContain(result);
      expect(result === 201 ? [after] : [earlier, after]).toContainEqual(
        await soundVersions(registry, `acme/${name}`),
      );
      expect([200, 201]).toContain(await upload());
      expect(await soundVersions(registry, `acme/${name}`)).toEqual(after);
      return calls;
    });
    expect(met).toEqual(expect.arrayContaining(["d1.batch", "r2.put"]));
    await expectJustWhatIsListed(registry);
  });
}

test("whichever call fails, a publish that is never retried leaves nothing behind", async ({
  ownRegistry,
}) => {
  const { registry } = await inUse(ownRegistry);
  await eachMishap(async (mishap) => {
    return (
      await withFaults(registry, mishap, () => statusOf(registry.upload("acme", skillFiles())))
    ).calls;
  });
  await expectJustWhatIsListed(registry);
});

test("whichever call fails, a delete is whole or absent, and its bytes go in the end", async ({
  ownRegistry,
}) => {
  const { registry } = await inUse(ownRegistry);
  const met = await eachMishap(async (mishap) => {
    const skill = `acme/${(await registry.publish("acme", skillFiles())).name}`;
    const { result, calls } = await withFaults(registry, mishap, () => remove(registry, skill));
    expect([204, 503]).toContain(result);
    expect(result === 204 ? [[]] : [[], [1]]).toContainEqual(await soundVersions(registry, skill));
    expect([204, 410]).toContain(await remove(registry, skill));
    await expectJustWhatIsListed(registry);
    return calls;
  });
  expect(met).toContain("r2.delete");
});

test("whichever call fails, the next upkeep finishes the work", async ({ ownRegistry }) => {
  const { registry } = await inUse(ownRegistry);
  const met = await eachMishap(async (mishap) => {
    await abandon(registry, skillFiles());
    const { calls } = await withFaults(registry, mishap, () => upkeepMuchLater(registry));
    await expectJustWhatIsListed(registry);
    return calls;
  });
  expect(met).toContain("r2.delete");
});

test("whichever call fails, a fetch gives the package or an error, and never other bytes", async ({
  ownRegistry,
}) => {
  const { registry, token } = await inUse(ownRegistry);
  await eachMishap(async (mishap) => {
    const { digest } = await registry.publish("acme", skillFiles());
    const fetched = async () => {
      const reply = await registry.fetch(packageUrl(digest), { token });
      return reply.ok ? digestOf(await bytesOf(reply)) : statusOf(reply);
    };
    const { result, calls } = await withFaults(registry, mishap, fetched);
    expect([digest, 503]).toContain(result);
    expect(await fetched()).toBe(digest);
    return calls;
  });
});

/** Leaves the package in the bucket with no version, as an upload does that dies before its end. */
async function abandon(registry, files) {
  const upload = (skill) => () => statusOf(registry.upload("acme", skill));
  const { calls } = await withFaults(registry, {}, upload(skillFiles()));
  const before = await registry.objects();
  await withFaults(registry, { action: "fail", from: calls.indexOf("r2.put") + 1 }, upload(files));
  expect(await registry.objects()).toHaveLength(before.length + 1);
}

/** Each prepares the bytes of `files` to be taken away, and gives the work that takes them. */
const REMOVERS = {
  async "a delete"(registry, files) {
    const { name } = await registry.publish("other", files);
    return async () => expect(await remove(registry, `other/${name}`)).toBe(204);
  },
  async "the clean-up of orphans"(registry, files) {
    await abandon(registry, files);
    return async () => expect(await upkeepMuchLater(registry)).toBe("ok");
  },
};

for (const [remover, prepare] of Object.entries(REMOVERS)) {
  for (const publishWaits of [true, false]) {
    const order = publishWaits
      ? `${remover} at each step of a publish`
      : `a publish at each step of ${remover}`;
    test(`${order}, with one digest, loses nothing`, async ({ ownRegistry }) => {
      const { registry } = await inUse(ownRegistry);
      await eachStep(async (at) => {
        const name = unique("skill");
        const files = skillFiles({ name });
        const pair = [await prepare(registry, files), () => registry.publish("acme", files)];
        if (!(await interleaved(registry, at, ...(publishWaits ? pair.reverse() : pair))))
          return false;
        await expectJustWhatIsListed(registry);
        expect(await soundVersions(registry, `acme/${name}`)).toEqual([1]);
        return true;
      });
    });
  }
}

for (const route of [
  "/packages/HEX.zip",
  "/packages/HEX/SKILL.md",
  "/api/v1/skills/acme/NAME/versions/1/contents",
  "/api/v1/skills/acme/NAME/versions/1/package.tar.gz",
]) {
  test(`a delete at each step of ${route} gives 410`, async ({ ownRegistry }) => {
    const { registry } = await inUse(ownRegistry);
    await eachStep(async (at) => {
      const { name, digest } = await registry.publish("acme", skillFiles());
      const read = () =>
        statusOf(
          registry.fetch(route.replace("HEX", digest.slice(7)).replace("NAME", name), registry),
        );
      const results = await interleaved(registry, at, read, () => remove(registry, `acme/${name}`));
      if (results) expect(results).toEqual([410, 204]);
      return results;
    });
  });
}

test("killing the runtime while it publishes loses nothing that was acknowledged", async () => {
  const { kills } = await publishThroughKills({ publishes: 40, between: 15 });
  expect(kills).toBeGreaterThan(1);
});
