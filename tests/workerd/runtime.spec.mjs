// The Worker as a whole: panics, settings and the console.
import { expect, packageUrl, skillFiles, test } from "../support/registry.mjs";
import { refused, statusOf } from "../support/replies.mjs";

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

test("a setting that makes no sense is named in a 500", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  await registry.restart({ SKILLPIN_QUOTA_BYTES: "1GB" });
  const { detail } = await refused(registry.fetch("/api/v1/health"), 500, "misconfigured");
  expect(detail).toContain("SKILLPIN_QUOTA_BYTES");
});

test("each line on the console is JSON with no secret, and one tells of an object that R2 lacks", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_LOG_READS: "true" } });
  const { digest } = await registry.publish("acme", skillFiles());
  const reader = await registry.account({ name: "bo", publisher: "acme" });
  await statusOf(registry.fetch(`/${reader.token}`));
  for (const key of await registry.objects()) await registry.writeObject(key, null);
  expect(await statusOf(registry.fetch(packageUrl(digest), reader))).toBe(500);

  const cause = expect.stringContaining("lacks");
  await expect
    .poll(() => registry.log.map((line) => JSON.parse(line)).at(-1))
    .toMatchObject({ level: "error", status: 500, account: "bo", cause });
  for (const secret of [registry.token, reader.token])
    expect(registry.log.join()).not.toContain(secret);
});
