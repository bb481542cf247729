// loadSkill against a registry's transparency log, from the installed npm package.
import { Project } from "../support/cli.mjs";
import { importPackage } from "../support/dist.mjs";
import { addVersions, cutLog } from "../support/log.mjs";
import { expect, tarGz, test, version } from "../support/pins.mjs";

let skillpin;
test.beforeAll(async () => {
  skillpin = await importPackage();
});

const load = (files, log) => skillpin.loadSkill(tarGz(files), { log });

async function expectRefused(loading, code, message) {
  const error = await loading.then(() => ({})).catch((error) => error);
  expect([error.code, error.message]).toEqual([code, expect.stringContaining(message)]);
  return error;
}

test("a skill loads only if the log has it, and the log has only grown", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry({ host: "server" });
  const { token } = registry;
  await registry.publish("acme", version(1), { access: "private" });
  const project = new Project({ registry, token });
  await project.run("add @acme/notes");
  const { sourceUrl: url, skillpin: ours } = project.lock().skills.notes;
  const seen = [ours.log];
  for (let size = 2; size < 10; size++) {
    const { log } = await load(version(1), { url: url.replace(/\d+$/, size - 1), token, seen });
    expect(log).toMatchObject({ position: size - 1, repository: null, commit: null });
    seen.push(log.newest);
    await addVersions(registry, "notes", 1);
  }

  const mismatch = (log, message, files = version(1)) =>
    expectRefused(load(files, { url, token, ...log }), "log-mismatch", message);
  const { cause } = await mismatch({}, "has that version as sha256:", version(2));
  expect(JSON.parse(cause.answer).key).toBe(ours.log.split("\n")[0]);
  await mismatch({ token: undefined }, "no entry");
  await cutLog(registry, 4);
  await mismatch({ seen }, "rolled back");
  await addVersions(registry, "notes", 9);
  await mismatch({ seen }, "forked");
  await registry.fetch("/api/v1/admin/log/key", { method: "POST", token });
  await mismatch({ seen }, "key has changed");
  await expectRefused(load(version(1), { url, token: "skp_wrong" }), "log-unavailable", "401");
  const dropped = async () => new Response("", { status: 404 });
  await expectRefused(load(version(1), { url, fetch: dropped }), "log-unavailable", "404");
});

/** Each copy of `value` in which one number or string differs, with the path of that. */
function* altered(value, path = "") {
  if (typeof value === "number") return yield [path, value + 1];
  if (typeof value === "string")
    return yield [path, value.slice(0, 4) + (value[4] === "a" ? "b" : "a") + value.slice(5)];
  if (value === null) return yield [path, "something"];
  for (const [key, inner] of Object.entries(value))
    for (const [where, other] of altered(inner, `${path}/${key}`))
      yield [where, Object.assign(structuredClone(value), { [key]: other })];
}

test("no part of a proof that is used can be changed", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ host: "server" });
  await registry.publish("acme", version(1), { access: "open" });
  await addVersions(registry, "notes", 11);
  const honest = await (await registry.fetch("/log/proofs?versions=@acme/notes@6")).json();
  const loads = (answer) =>
    load(version(1), {
      url: `${registry.url}/@acme/notes@6`,
      fetch: async () => Response.json(answer),
    }).then(
      () => true,
      (error) => (expect(error.code).toBe("log-mismatch"), false),
    );
  expect(await loads(honest)).toBe(true);
  const accepted = [];
  for (const [path, answer] of altered(honest)) if (await loads(answer)) accepted.push(path);
  // It takes these from its own options.
  expect(accepted).toEqual(
    ["action", "publisher", "name", "version"].map((field) => `/versions/0/opening/${field}`),
  );
});

test("a wrong option cannot turn the check off", async () => {
  const url = "http://registry.invalid/@acme/notes@1";
  for (const log of [
    null,
    url,
    {},
    { url: "http://registry.invalid/@acme/notes" },
    { url, sen: [] },
    { url, seen: {} },
    { url, seen: [undefined] },
    { url, seen: ["a\nb"] },
  ])
    await expect(load(version(1), log), JSON.stringify(log)).rejects.toThrow(TypeError);
});
