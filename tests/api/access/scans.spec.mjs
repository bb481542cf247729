// No route's work grows with the registry.
import { addCrowd } from "../../support/crowd.mjs";
import { repo } from "../../support/disk.mjs";
import { expect, test } from "../../support/registry.mjs";
import { TABLE } from "./table.mjs";
import { Trial } from "./trial.mjs";
import { World } from "./world.mjs";

/** A queue table: scanning it is fine, since each row that is read is then deleted. */
const QUEUE = "discarded_packages";
const CROWD = 5000;
const SEARCHES = ["", "q=drafts", "q=dra+not", "q=absent", "shelf=mine", "shelf=shared", "host=pi"];

test("no statement scans a table @long", async ({ ownRegistry }) => {
  test.setTimeout(600_000);
  const registry = await ownRegistry({ wrapper: repo("tests/support/statements.worker.mjs") });
  const world = await World.make(registry, "listed");
  const models = Array.from({ length: 50 }, (_, n) => [
    `model-${n}`,
    `Drafts notes on topic ${n}.`,
  ]);
  await addCrowd(registry, CROWD, models);
  const statements = async () => (await registry.fetch("/statements")).json();
  await statements();

  // A backup and a check of the storage have to read everything, and do so a page at a time.
  const routes = Object.entries(TABLE).filter(([route]) => !route.includes("/admin/"));
  const { owner, grantee, operator, anonymous } = world.callers;
  for (const caller of [owner, grantee, world.callers["grantee of a set"], operator, anonymous]) {
    for (const [route, [rule, prepare]] of routes) {
      if (rule.refusal(caller, "listed")) continue;
      await new Trial(world, route, caller, {
        bearer: true,
        ...(await prepare?.(world, caller)),
      }).send();
    }
    for (const query of SEARCHES.filter((it) => caller.token || !it.includes("shelf"))) {
      for (const sort of query.startsWith("q=") ? ["relevance", "newest"] : ["newest", "name"])
        await registry.api(`/skills?${query}&sort=${sort}`, { token: caller.token });
    }
  }
  await registry.upkeep();

  const run = await statements();
  expect(run.length).toBeGreaterThan(100);
  const faults = [];
  for (const { statement, params, rows } of run) {
    const plan = await registry.sql(`EXPLAIN QUERY PLAN ${statement}`, ...params);
    const scans = plan.map((step) => step.detail).filter((step) => isScan(step, plan));
    if (scans.length > 0 || rows > CROWD / 5) faults.push({ statement, scans, rows });
  }
  expect(faults).toEqual([]);
});

/** Going through a statement's own JSON, a subquery's rows or the matches of a search is no scan. */
function isScan(step, plan) {
  const [, source] = /^SCAN (?!CONSTANT ROW|\(subquery)(\w+)/.exec(step) ?? [];
  const isSubquery = ({ detail }) =>
    new RegExp(`^(CO-ROUTINE|MATERIALIZE) ${source}$`).test(detail);
  return (
    Boolean(source) && source !== QUEUE && !step.includes("VIRTUAL TABLE") && !plan.some(isSubquery)
  );
}
