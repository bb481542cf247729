// Clients that send too much, too little or too slowly.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import net from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, packageUrl, skillFiles, test } from "../support/registry.mjs";
import { refused, statusOf } from "../support/replies.mjs";
import { declaring } from "../support/sockets.mjs";

const IMPATIENT = { vars: { SKILLPIN_STALL_SECONDS: "2" }, args: ["--metrics", "127.0.0.1:0"] };

function send({ url }, bytes) {
  const socket = net.connect(new URL(url).port, "127.0.0.1").on("error", () => {});
  socket.write(bytes);
  return socket;
}

const closed = (socket) => new Promise((resolve) => socket.resume().on("close", resolve));
const get = (path, ...headers) =>
  [`GET ${path} HTTP/1.1`, ...headers, "Connection: close", "\r\n"].join("\r\n");

test("too many headers, or too large ones, get 431", async ({ registry }) => {
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`x-${n}`, "1"]));
  for (const headers of [many, { Cookie: "a".repeat(66_000) }])
    expect(await statusOf(registry.fetch("/api/v1/health", { headers }))).toBe(431);
  const headers = { Cookie: "a".repeat(30_000) };
  expect(await statusOf(registry.fetch("/api/v1/health", { headers }))).toBe(200);
});

test("a client that is silent, or trickles its headers or its body, is dropped", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry(IMPATIENT);
  const [silent, headers] = [send(registry, ""), send(registry, "GET / HTTP/1.1\r\nX: ")];
  const upload = (await declaring(registry, 100_000)).on("error", () => {});
  let reply = "";
  upload.on("data", (bytes) => (reply += bytes));
  const trickle = setInterval(() => [headers, upload].forEach((socket) => socket.write("a")), 200);
  await Promise.all([silent, headers, upload].map(closed));
  clearInterval(trickle);
  expect(reply).toMatch(/^HTTP\/1.1 408[^]*"stalled"/);
});

test("a client that stops reading a download is dropped", async ({ ownRegistry }) => {
  const registry = await ownRegistry(IMPATIENT);
  const files = skillFiles({ files: { data: randomBytes(20 << 20) } });
  const { digest } = await registry.publish("acme", files, { access: "open" });
  const socket = send(registry, get(packageUrl(digest), "Host: localhost"));
  await once(socket, "readable");
  await expect
    .poll(async () => (await fetch(registry.metricsUrl)).text())
    .toContain("skillpin_connections 0");
  let received = 0;
  await closed(socket.on("data", (bytes) => (received += bytes.length)));
  expect(received).toBeLessThan(20 << 20);
});

test("a refusal reaches a client that is still sending, and half a body publishes nothing", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  await refused(registry.upload("acme", Buffer.alloc(50 << 20)), 413, "too_large");
  await refused(
    registry.upload("acme", Buffer.alloc(20 << 20), { token: null }),
    401,
    "unauthorized",
  );
  const chunked = {
    token: registry.token,
    duplex: "half",
    body: new Blob([Buffer.alloc(50 << 20)]).stream(),
  };
  await refused(registry.fetch("/api/v1/publishers/acme/skills", chunked), 413, "too_large");
  expect(await text(await declaring(registry, 2 ** 40))).toMatch(/^HTTP\/1.1 413/);

  const skill = skillFiles()["SKILL.md"];
  await closed((await declaring(registry, skill.length + 1)).end(skill));
  await expect.poll(() => registry.log.at(-1)).toContain('"code":"bad_request"');
  expect((await registry.api("/skills")).skills).toEqual([]);
});

test("a connection past the limit waits for another to close", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ args: ["--max-connections", "2"] });
  const held = [send(registry, ""), send(registry, "")];
  await Promise.all(held.map((socket) => once(socket, "connect")));
  const reply = text(send(registry, get("/api/v1/health", "Host: localhost")));
  expect(await Promise.race([reply, setTimeout(500, "waiting")])).toBe("waiting");
  held[0].destroy();
  expect(await reply).toMatch(/^HTTP\/1.1 200/);
});

test("one address is limited to so many requests a minute", async ({ ownRegistry }) => {
  const registry = await ownRegistry({
    args: ["--trusted-proxy=127.0.0.1", "--requests-per-minute=2"],
  });
  const from = (address) =>
    registry.fetch("/api/v1/skills", { headers: { "X-Forwarded-For": address } });
  for (const address of ["192.0.2.1", "192.0.2.1", "192.0.2.2"])
    expect(await statusOf(from(address))).toBe(200);
  const reply = await from("192.0.2.1");
  expect(Number(reply.headers.get("Retry-After"))).toBeGreaterThan(0);
  await refused(reply, 429, "rate_limited");
});

test("by default no forwarded header counts, and no unknown host name is served", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_SIGN_INS_PER_MINUTE: "1" } });
  const forged = (address) => ({
    "X-Forwarded-For": address,
    "CF-Connecting-IP": address,
    "X-Forwarded-Host": "forged.example",
    "X-Forwarded-Proto": "https",
  });
  const { url } = await registry.api("/invitations", { json: {}, headers: forged("192.0.2.1") });
  expect(new URL(url).origin).toBe(registry.url);
  const signIn = (address) =>
    registry.fetch("/api/v1/session", { json: { token: "wrong" }, headers: forged(address) });
  await refused(signIn("192.0.2.1"), 401, "invalid_token");
  await refused(signIn("192.0.2.2"), 429, "rate_limited");
  expect(await text(send(registry, get("/", "Host: forged.example")))).toMatch(
    /^HTTP\/1.1 421[^]*--public-url/,
  );
  await expect
    .poll(() => registry.log.join())
    .toMatch(/"untrusted_proxy"[^]*"code":"unknown_host"/);
});
