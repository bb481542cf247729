// Making a registry's storage fail, and checking afterwards that nothing was lost.
import { repo } from "./disk.mjs";
import { expect } from "./registry.mjs";

/** Options for `ownRegistry`, which the functions here need. */
export const FAULTY = { wrapper: repo("tests/support/faulty.worker.mjs") };

/** Sets a plan as in `withFaults`, or without one only asks, and tells if a call is `holding`. */
export const steer = async (registry, json) => (await registry.fetch("/__faults", { json })).json();

/**
 * Runs `work`, and gives its `result` and the `calls` that it made to D1 and R2. The call `at` an
 * index, those `from` one on, `every` nth, or those whose name and key begin with `on` meet the
 * `action`: "fail" with `message` before anything is done, "lose" the reply afterwards, "hang" for
 * good, or have the runtime "drop" the request.
 */
export async function withFaults(registry, plan, work) {
  await steer(registry, plan);
  const result = await work();
  return { result, calls: (await steer(registry, {})).calls };
}

/**
 * Holds `first` before its call at this index, runs all of `second`, and lets `first` go on. Gives
 * both results, or nothing if `first` makes fewer calls.
 */
export async function interleaved(registry, at, first, second) {
  await steer(registry, { action: "hold", at });
  let ended = false;
  const held = first().finally(() => (ended = true));
  while (!(await steer(registry)).holding) {
    if (ended) return void (await held, await steer(registry, {}));
  }
  const other = await second();
  await steer(registry, { release: true });
  return [await held, other];
}

/** Runs the hourly upkeep as if every unfinished upload had been abandoned long ago. */
export async function upkeepMuchLater(registry) {
  await registry.sql("UPDATE packages SET claimed_at = '2020' WHERE claimed_at IS NOT NULL");
  for (const key of (await registry.objects()).filter((key) => key.startsWith("spool/"))) {
    await registry.writeObject(key, null);
    await registry.writeObject(key.replace(/\d{4}/, "2020"), Buffer.alloc(0));
  }
  return registry.upkeep();
}

/** Asserts that the bucket has the package of every listed version, and once cleared, no other. */
export async function expectJustWhatIsListed(registry) {
  expect(await upkeepMuchLater(registry)).toBe("ok");
  const listed = await registry.sql(`SELECT DISTINCT
    'packages/' || substr(digest, 8) || '/' || package_id || '.zip' AS key
    FROM (SELECT digest, package_id FROM versions UNION SELECT digest, package_id FROM reviews)
    WHERE package_id IS NOT NULL`);
  expect((await registry.objects()).sort()).toEqual(listed.map(({ key }) => key).sort());
}
