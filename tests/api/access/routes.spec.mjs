// Every route, as every kind of caller, at every access level.
import { expect, test } from "../../support/registry.mjs";
import { transcript } from "../../support/replies.mjs";
import { TABLE } from "./table.mjs";
import { Trial } from "./trial.mjs";
import { World } from "./world.mjs";

async function routesOf(registry) {
  const { paths, "x-site-routes": site } = await registry.api("/openapi.json");
  const api = Object.entries(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );
  return { api, site };
}

test("every route has a row, and every row a route", async ({ registry }) => {
  const { api, site } = await routesOf(registry);
  expect(Object.keys(TABLE).sort()).toEqual([...api, ...site].sort());
});

test("an agent's token opens no route but those that serve its skills", async ({ registry }) => {
  const { token } = await registry.api("/agents", { json: { name: "curious" } });
  const taken = [];
  for (const route of Object.keys(TABLE)) {
    const [method, path] = route.split(" ");
    const reply = await transcript(
      registry.fetch(path.replace(/\{\w+\}/g, "1"), { method, token }),
    );
    if (!reply.startsWith("403")) taken.push(route);
  }
  expect(taken.sort()).toEqual([
    "GET /api/v1/agents/{agent}/marketplace.json",
    "GET /packages/{hex}.zip",
    "GET /packages/{hex}/{path}",
    "POST /mcp",
  ]);
  expect((await registry.fetch("/api/v1/session", { json: { token } })).status).toBe(401);
});

for (const level of ["open", "listed", "private"]) {
  test(`where the skill is ${level}, each route lets in just whom it should`, async ({
    registry,
  }) => {
    test.setTimeout(900_000);
    const world = await World.make(registry, level);
    const { site } = await routesOf(registry);
    const faults = [];
    for (const [route, [rule, prepare = () => ({})]] of Object.entries(TABLE)) {
      let shared;
      for (const [kind, caller] of Object.entries({
        ...world.callers,
        "wrong scope": world.lacking(rule.scope),
      })) {
        const expected = rule.refusal(caller, level);
        const parts =
          expected || caller.ended
            ? (shared ??= await prepare(world))
            : await prepare(world, caller);
        const trial = new Trial(world, route, caller, { bearer: !site.includes(route), ...parts });
        for await (const fault of trial.faults(rule, expected))
          faults.push(`${route} as ${kind}: ${fault}`);
      }
    }
    expect(faults).toEqual([]);
  });
}
