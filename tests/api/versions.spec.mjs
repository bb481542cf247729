// Yanking, deleting and closing.
import { expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { refused, statusOf } from "../support/replies.mjs";

const DELETE = { method: "DELETE" };

/** A skill with two versions, whose descriptions are "First." and "Second.". */
async function twoVersions(registry, access) {
  const [publisher, name] = [unique("acme"), unique("notes")];
  const files = ["First.", "Second."].map((description) => skillFiles({ name, description }));
  const digests = [];
  for (const each of files)
    digests.push((await registry.publish(publisher, each, { replace: true, access })).digest);
  const found = async (q) =>
    (await registry.api(`/skills?publisher=${publisher}&q=${q}`)).skills.map((it) => it.version);
  return { publisher, name, files, digests, found, skill: `/skills/${publisher}/${name}` };
}

test("a yanked version is not the latest, and its pin still fetches", async ({ registry }) => {
  const { skill, digests, found } = await twoVersions(registry, "open");
  const yank = (version) =>
    registry.api(`${skill}/versions/${version}/yank`, {
      method: "PUT",
      json: { reason: "Wrong." },
    });
  await yank(2);
  expect(await registry.api(skill)).toMatchObject({
    version: 1,
    versions: [{ version: 2, yanked: "Wrong." }, { yanked: null }],
  });
  expect([await found("first"), await found("second")]).toEqual([[1], []]);
  expect(await statusOf(registry.fetch(packageUrl(digests[1])))).toBe(200);

  await yank(1);
  expect(await registry.api(skill)).toMatchObject({ version: 2, yanked: "Wrong." });
  expect(await found("")).toEqual([]);
  await registry.api(`${skill}/versions/2/yank`, DELETE);
  expect(await found("second")).toEqual([2]);
  const blank = { token: registry.token, method: "PUT", json: { reason: " " } };
  await refused(registry.fetch(`/api/v1${skill}/versions/2/yank`, blank), 400, "bad_request");
});

test("a deleted version is 410 to its readers, nothing to others, and keeps its number", async ({
  registry,
}) => {
  const { publisher, skill, files, digests, found } = await twoVersions(registry);
  const [reader, stranger] = [await registry.account({ publisher }), await registry.account()];
  const url = packageUrl(digests[1]);
  expect(await statusOf(registry.fetch(url, reader))).toBe(200);
  await registry.api(`${skill}/versions/2`, DELETE);

  for (const route of [
    url,
    packageUrl(digests[1], "SKILL.md"),
    `/api/v1${skill}/versions/2`,
    `/api/v1${skill}/diff?from=1&to=2`,
  ]) {
    await refused(registry.fetch(route, reader), 410, "deleted");
    await refused(registry.fetch(route, stranger), 404, "not_found");
  }
  await refused(registry.fetch(url), 401, "unauthorized");
  expect((await registry.objects()).join()).not.toContain(digests[1].slice(7));
  expect([await found("first"), await found("second")]).toEqual([[1], []]);
  expect(await registry.api(`${skill}/versions/1`)).toMatchObject({ versions: [{ version: 1 }] });

  expect(
    await registry.publish(publisher, files[1], { replace: true, allow_withdrawn: true }),
  ).toMatchObject({
    version: 3,
  });
  expect(await statusOf(registry.fetch(url, reader))).toBe(200);
});

test("bytes that another version shares outlive a delete, for that one's readers alone", async ({
  registry,
}) => {
  const { publisher, skill, files, digests } = await twoVersions(registry);
  const reader = await registry.account({ publisher });
  const copy = await registry.publish(unique("copy"), files[0], { access: "private" });
  const other = await registry.account({ publisher: copy.publisher });
  await registry.api(skill, DELETE);
  expect(await statusOf(registry.fetch(packageUrl(digests[0]), other))).toBe(200);
  await refused(registry.fetch(packageUrl(digests[0]), reader), 410, "deleted");
  await refused(registry.fetch(`/api/v1${skill}`, reader), 410, "deleted");
  await refused(registry.fetch(`/api/v1${skill}`), 404, "not_found");
});

test("a new skill under a deleted one's name is not open and has no grants", async ({
  registry,
}) => {
  const { publisher, skill, files } = await twoVersions(registry, "open");
  const buyer = await registry.account();
  await registry.api(`${skill}/grants`, { json: { to: { account: buyer.name } } });
  await registry.api(skill, DELETE);
  const again = await registry.publish(publisher, files[0], { allow_withdrawn: true });
  expect(again).toMatchObject({ version: 3, access: "listed" });
  await refused(registry.fetch(packageUrl(again.digest), buyer), 404, "not_found");
});

test("closing or deleting an open skill ends its warm downloads", async ({ registry }) => {
  const { skill, digests } = await twoVersions(registry, "open");
  const status = (index) => statusOf(registry.fetch(packageUrl(digests[index])));
  expect([await status(0), await status(0), await status(1), await status(1)]).toEqual([
    200, 200, 200, 200,
  ]);
  await registry.api(`${skill}/versions/1`, DELETE);
  expect([await status(0), await status(1)]).toEqual([410, 200]);
  await registry.api(`${skill}/settings`, { method: "PATCH", json: { access: "listed" } });
  expect(await status(1)).toBe(401);
});

test("a closing that another isolate made holds before the minute is over", async ({
  registry,
}) => {
  const { name, digests } = await twoVersions(registry, "open");
  const status = () => statusOf(registry.fetch(packageUrl(digests[0])));
  expect(await status()).toBe(200);
  await registry.sql("UPDATE skills SET access = 'listed' WHERE name = ?", name);
  await expect.poll(status, { timeout: 60_000 }).toBe(401);
});
