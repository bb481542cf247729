// What a host must get right: keeping data, and passing requests to the registry as they were sent.
import { digestOf, expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";

test("data survives a restart", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  const { digest } = await registry.publish("acme", skillFiles({ description: "Counts zebras." }));
  const reader = await registry.account({ publisher: "acme" });
  await registry.restart();
  expect((await registry.api("/skills?q=zebra")).skills).toMatchObject([{ digest }]);
  expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest), reader)))).toBe(digest);
});

test("a body past its limit gets 413, whether or not it declares its length", async ({
  registry,
}) => {
  const { token } = registry;
  const post = (route, body) => registry.fetch(`/api/v1${route}`, { token, body, duplex: "half" });
  const [upload, huge] = [`/publishers/${unique("acme")}/skills`, Buffer.alloc(41 * 2 ** 20)];
  await refused(post(upload, huge), 413, "too_large");
  await refused(post(upload, new Blob([huge]).stream()), 413, "too_large");
  await refused(post("/publishers", " ".repeat(70_000)), 413, "too_large");
});

test("an empty upload reaches the registry", async ({ registry }) => {
  await refused(registry.upload(unique("acme"), Buffer.alloc(0)), 422, "invalid_skill");
});

test("a path arrives with its escapes, and an empty file is an empty body", async ({
  registry,
}) => {
  const files = { "a.html": "<p>", "assets/é 100%#?.svg": "<svg/>", empty: "" };
  const { digest } = await registry.publish(unique("acme"), skillFiles({ files }));
  const get = (path) => registry.fetch(packageUrl(digest, path), { token: registry.token });
  for (const [path, content] of Object.entries(files)) {
    const response = await get(path.normalize("NFD").split("/").map(encodeURIComponent).join("/"));
    expect([response.status, await response.text()]).toEqual([200, content]);
  }
  await refused(get("..%2Fa.html"), 404, "not_found");
});

test("the registry learns its own origin, and gets a cookie beside one that is not ASCII", async ({
  registry,
}) => {
  const cookie = await registry.cookie((await registry.account()).token);
  const headers = { Cookie: `é=1; ${cookie}`, Origin: registry.url };
  const reply = registry.fetch("/api/v1/publishers", { headers, json: { name: unique("acme") } });
  expect(await statusOf(reply)).toBe(201);
});

test("bytes that are not ASCII neither forge a cookie's name nor hide a token", async ({
  registry,
}) => {
  const me = (headers) => registry.fetch("/api/v1/me", { headers });
  await refused(me({ Cookie: `é${await registry.cookie()}` }), 401, "unauthorized");
  await refused(me({ Authorization: `Bearer ${registry.token}é` }), 401, "invalid_token");
});

test("a sign-in leads on to an address that is not ASCII", async ({ registry }) => {
  const body = new URLSearchParams({ token: registry.token });
  expect(await statusOf(registry.fetch("/sign-in?next=/%3Fq=%E5%86%99", { body }))).toBe(303);
});
