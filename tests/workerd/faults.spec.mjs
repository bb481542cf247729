// R2 and D1 failing or refusing, as the Worker reports it to the registry, and workerd being killed.
import { randomBytes } from "node:crypto";
import { expectJustWhatIsListed, FAULTY, upkeepMuchLater, withFaults } from "../support/faults.mjs";
import { digestOf, expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";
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

test("whichever call fails, a spooled replacement is whole or absent, and a retry is safe @long", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry(FAULTY);
  await registry.publish("acme", skillFiles());
  const { token } = await registry.account({ publisher: "acme", role: "publisher" });
  // The first use of a token makes a call that later ones do not.
  await registry.api("/me", { token });
  const [before, after] = [[1], [2, 1]];
  const met = await eachMishap(async (mishap) => {
    const { name } = await registry.publish("acme", skillFiles());
    const files = skillFiles({ name, files: { "assets/data": randomBytes(600_000) } });
    const upload = () => statusOf(registry.upload("acme", files, { token, replace: true }));

    const { result, calls } = await withFaults(registry, mishap, upload);
    expect([201, 503]).toContain(result);
    expect(result === 201 ? [after] : [before, after]).toContainEqual(
      await soundVersions(registry, `acme/${name}`),
    );
    expect([200, 201]).toContain(await upload());
    expect(await soundVersions(registry, `acme/${name}`)).toEqual(after);
    return calls;
  });
  expect(met).toEqual(expect.arrayContaining(["d1.batch", "r2.put"]));
  await expectJustWhatIsListed(registry);
});

test("while R2 fails a fetch gives 503, and a later upkeep finishes a delete", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry(FAULTY);
  const { name, digest } = await registry.publish("acme", skillFiles());
  const { token } = registry;
  await withFaults(registry, { action: "fail", on: "r2." }, async () => {
    await refused(registry.fetch(packageUrl(digest), { token }), 503, "storage_unavailable");
    const removal = registry.fetch(`/api/v1/skills/acme/${name}`, { token, method: "DELETE" });
    expect([204, 503]).toContain(await statusOf(removal));
    expect(await upkeepMuchLater(registry)).toBe("exception");
  });
  expect(await registry.objects()).toHaveLength(1);
  await expectJustWhatIsListed(registry);
  expect(await registry.objects()).toEqual([]);
});

test("a condition that fails in D1 is recognised as one", async ({ registry }) => {
  const publisher = unique("acme");
  const upload = (_, index) =>
    statusOf(registry.upload(publisher, skillFiles({ name: "notes", body: `${index}` })));
  const statuses = await Promise.all(Array.from({ length: 8 }, upload));
  expect(statuses.sort()).toEqual([201, ...Array(7).fill(409)]);

  const owner = await registry.account();
  await registry.api("/publishers", { ...owner, json: { name: owner.name } });
  const member = `/api/v1/publishers/${owner.name}/members/${owner.name}`;
  await refused(registry.fetch(member, { ...owner, method: "DELETE" }), 409, "last_owner");
});

test("killing the runtime while it publishes loses nothing that was acknowledged @long", async () => {
  const { kills } = await publishThroughKills({ publishes: 40, between: 15 });
  expect(kills).toBeGreaterThan(1);
});
