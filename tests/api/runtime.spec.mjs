// The Worker as a whole: restarts, panics, settings and upkeep.
import { digestOf, expect, packageUrl, skillFiles, test } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";

test("data survives a restart", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  const { digest } = await registry.publish("acme", skillFiles({ description: "Counts zebras." }));
  const reader = await registry.account({ publisher: "acme" });
  await registry.restart();
  expect((await registry.api("/skills?q=zebra")).skills).toMatchObject([{ digest }]);
  expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest), reader)))).toBe(digest);
});

test("a panic costs one 500, and the requests around it work", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_TEST_PANIC_PATH: "/api/v1/registry" } });
  const reader = await registry.account();
  for (const caller of [{}, reader, {}]) {
    const beside = Array.from({ length: 10 }, () =>
      statusOf(registry.fetch("/api/v1/skills", reader)),
    );
    await refused(registry.fetch("/api/v1/registry", caller), 500, "internal_error");
    expect(await Promise.all(beside)).toEqual(Array(10).fill(200));
    await registry.publish("acme", skillFiles());
  }
  await expect.poll(() => registry.log.filter((line) => line.includes('"panic"'))).toHaveLength(3);
});

test("without the operator's token nothing is written, and a new one ends the old one's rights", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  await registry.publish("acme", skillFiles());
  const member = await registry.account({ publisher: "acme", role: "owner" });
  const { token } = await registry.api("/tokens", { json: { name: "ci", scopes: ["read"] } });
  const old = [
    { token: registry.token },
    { token },
    { headers: { Cookie: await registry.cookie() } },
  ];
  const statuses = () =>
    Promise.all(old.map((caller) => statusOf(registry.fetch("/api/v1/me", caller))));
  expect(await statuses()).toEqual([200, 200, 200]);

  await registry.restart({ SKILLPIN_ADMIN_TOKEN: "" });
  for (const token of ["", registry.token, member.token]) {
    await refused(registry.upload("acme", skillFiles(), { token }), 403, "read_only");
  }
  expect((await registry.api("/skills", { token: null })).skills).toHaveLength(1);
  await registry.restart({ SKILLPIN_ADMIN_TOKEN: "another" });
  expect(await statuses()).toEqual([401, 401, 401]);

  await registry.restart({ SKILLPIN_QUOTA_BYTES: "1GB" });
  expect((await refused(registry.fetch("/api/v1/health"), 500, "misconfigured")).detail).toContain(
    "SKILLPIN_QUOTA_BYTES",
  );
});

test("a wrong address, method or body gets a problem", async ({ registry }) => {
  await refused(registry.fetch("/api/v1/nothing"), 404, "not_found");
  const put = await registry.fetch("/api/v1/skills/", { method: "PUT" });
  expect(put.headers.get("Allow")).toBe("GET, HEAD");
  await refused(put, 405, "method_not_allowed");
  const post = (body) => registry.fetch("/api/v1/publishers", { token: registry.token, body });
  for (const body of ["{", "[]", '{"name": 1}', '{"nmae": "a"}'])
    await refused(post(body), 400, "bad_request");
  await refused(post(" ".repeat(70_000)), 413, "too_large");
});

test("upkeep removes what has expired or was abandoned, and nothing else", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  await registry.publish("acme", skillFiles());
  const kept = await registry.objects();
  await registry.cookie();
  await registry.api("/invitations", { json: {} });
  const bucket = await registry.miniflare.getR2Bucket("PACKAGES");
  for (const [id, claimed] of [
    [100, "2020"],
    [101, new Date().toISOString()],
  ]) {
    const digest = digestOf(`${id}`);
    await registry.sql("INSERT INTO packages VALUES (?, ?, ?)", id, digest, claimed);
    await bucket.put(`packages/${digest.slice(7)}/${id}.zip`, `${id}`);
  }
  await registry.sql("UPDATE credentials SET expires_at = '2020'");

  expect(await (await registry.miniflare.getWorker()).scheduled()).toMatchObject({ outcome: "ok" });
  expect((await registry.objects()).sort()).toEqual(
    [...kept, `packages/${digestOf("101").slice(7)}/101.zip`].sort(),
  );
  expect(await registry.sql("SELECT * FROM credentials")).toEqual([]);
  expect(await registry.sql("SELECT * FROM invitations")).toHaveLength(1);
});
