// The server as a process: starting, stopping, its files, its log and its metrics.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { publishThroughKills } from "../faults/kills.mjs";
import { output, repo, scratch } from "../support/disk.mjs";
import { SERVER } from "../support/hosts/server.mjs";
import { digestOf, expect, packageUrl, skillFiles, tarGz, test } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";
import { declaring } from "../support/sockets.mjs";

const lines = (registry) => registry.log.map((line) => JSON.parse(line));

test("it listens on loopback alone, and keeps its data to its owner", async ({ ownRegistry }) => {
  const data = scratch();
  fs.chmodSync(data, 0o755);
  const registry = await ownRegistry({ data, vars: { SKILLPIN_LISTEN: "", SKILLPIN_S3: " " } });
  expect(new URL(registry.url).hostname).toBe("127.0.0.1");
  const other = net.connect(new URL(registry.url).port, "127.0.0.2");
  await expect(once(other, "connect")).rejects.toThrow("ECONNREFUSED");
  for (const folder of ["database", "packages", "incoming"])
    expect(fs.statSync(path.join(data, folder)).mode & 0o077).toBe(0);
});

test("it refuses to start where it would do harm, and says why", async ({ ownRegistry }) => {
  const first = await ownRegistry();
  const fails = (options, why) => expect(ownRegistry(options)).rejects.toThrow(why);
  await fails({ data: first.data }, /exit 1: .*another skillpin-server is using it/);
  await first.publish("acme", skillFiles());
  await fails({ vars: { SKILLPIN_QUOTA_BYTES: "1GB" } }, /exit 1: .*SKILLPIN_QUOTA_BYTES/);
  await fails({ args: ["--metrics", new URL(first.url).host] }, /choose another with --metrics/);

  const workerd = scratch();
  output("tar", ["-xzf", repo("tests/fixtures/format-1/data.tar.gz"), "-C", workerd]);
  const before = fs.readdirSync(workerd);
  await fails({ data: workerd }, /admin backup/);
  expect(fs.readdirSync(workerd)).toEqual(before);

  await first.sql("INSERT INTO d1_migrations (name) VALUES ('9999_later.sql')");
  await expect(first.restart()).rejects.toThrow(/later Skillpin.*9999_later/);
});

test("SIGTERM lets a publish finish, closes idle connections, and exits with 0", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  const body = tarGz(skillFiles({ name: "notes", files: { data: randomBytes(600_000) } }));
  const { port } = new URL(registry.url);
  const idle = net.connect(port, "127.0.0.1").resume();
  const [idleClosed, upload] = [once(idle, "close"), await declaring(registry, body.length)];
  upload.write(body.subarray(0, 400_000));
  // The upload has begun once its spool file is open.
  const files = () => output("sh", ["-c", `ls -l /proc/${registry.child.pid}/fd; true`]);
  await expect.poll(files).toContain("incoming/");

  registry.child.kill("SIGTERM");
  await idleClosed;
  await expect(once(net.connect(port, "127.0.0.1"), "connect")).rejects.toThrow("ECONNREFUSED");
  upload.write(body.subarray(400_000));
  expect(await text(upload)).toMatch(/^HTTP\/1.1 201/);
  expect(await registry.exited).toBe(0);
  expect(lines(registry).at(-1)).toMatchObject({ event: "stopped", requests_finished: true });
  await registry.restart();
  expect(await registry.api("/skills/acme/notes")).toMatchObject({ version: 1 });
});

test("a publish is synced to disk, package first, before it is acknowledged", async ({
  ownRegistry,
}) => {
  test.skip(!process.env.SKILLPIN_STRACE, "strace is missing");
  const trace = path.join(scratch(), "trace");
  const calls = "trace=fsync,fdatasync,rename,renameat,renameat2,writev";
  // With -D, the server stays this process's child.
  const command = [process.env.SKILLPIN_STRACE, "-Dfy", "-e", calls, "-o", trace, SERVER];
  const registry = await ownRegistry({ command });
  await registry.publish("acme", skillFiles());
  const steps = [
    /sync\(\d+<[^>]*incoming\/[^>]*>/,
    /rename.*incoming.*packages\/\w{64}\/1\.zip/,
    /sync\(\d+<[^>]*packages\/\w{64}>/,
    /sync\(\d+<[^>]*packages>/,
    /sync\(\d+<[^>]*sqlite-wal>/,
    /HTTP\/1.1 201/,
  ];
  const inOrder = new RegExp(steps.map((step) => step.source).join("[^]*"));
  await expect.poll(() => fs.readFileSync(trace, "utf8")).toMatch(inOrder);
});

test("killing it while it publishes loses nothing that was acknowledged", async () => {
  const { kills } = await publishThroughKills({ host: "server", publishes: 40, between: 10 });
  expect(kills).toBeGreaterThan(1);
});

test("a full disk gives 503, reads go on, and writes return with the room", async ({
  ownRegistry,
}) => {
  test.skip(!output("sh", ["-c", "unshare -rm echo yes || true"]), "no user namespaces");
  const data = scratch();
  const mount = `mount -t tmpfs -o size=8m none '${data}' && exec "$0" "$@"`;
  const registry = await ownRegistry({
    data,
    command: ["unshare", "-rm", "sh", "-c", mount, SERVER],
  });
  const { digest } = await registry.publish("acme", skillFiles());
  const reader = await registry.account({ publisher: "acme", role: "publisher" });

  const inside = (name) => `/proc/${registry.child.pid}/root${data}/${name}`;
  const [small, large] = [10, 600_000].map((size) =>
    skillFiles({ files: { data: randomBytes(size) } }),
  );
  expect(() => fs.writeFileSync(inside("filler"), Buffer.alloc(8 << 20))).toThrow("ENOSPC");
  for (const caller of [reader, registry]) {
    for (const files of [small, large]) {
      const reply = registry.upload("acme", files, { token: caller.token });
      expect((await refused(reply, 503, "storage_unavailable")).detail).toContain("is full");
    }
  }
  await expect.poll(() => registry.log.join()).toMatch(/disk is full[^]*No space left/);
  expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest), reader)))).toBe(digest);
  expect((await registry.api("/skills")).skills).toHaveLength(1);

  // Now the database has room, and the package has not.
  fs.truncateSync(inside("filler"), fs.statSync(inside("filler")).size - 400_000);
  const compressible = skillFiles({ files: { data: Buffer.alloc(600_000) } });
  await refused(registry.upload("acme", compressible), 503, "storage_unavailable");
  expect(fs.readdirSync(inside("incoming"))).toEqual([]);

  fs.rmSync(inside("filler"));
  for (const files of [small, large]) {
    const { digest, version } = await registry.publish("acme", files, { token: reader.token });
    expect([version, await registry.api(`/admin/packages/${digest.slice(7)}/defect`)]).toEqual([
      1,
      null,
    ]);
  }
});

test("a log that nobody reads stops neither requests nor a shutdown", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_LOG_READS: "true" } });
  registry.child.stdout.pause();
  for (let count = 0; count < 3000; count++) await registry.api("/registry");
  registry.child.kill("SIGTERM");
  expect(await once(registry.child, "exit")).toEqual([0, null]);
});

test("a panic costs one 500, and every line of the log is JSON", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_TEST_PANIC_PATH: "/api/v1/registry" } });
  await refused(registry.fetch("/api/v1/registry"), 500, "internal_error");
  await registry.publish("acme", skillFiles());
  await expect
    .poll(() => lines(registry).map(({ event }) => event))
    .toEqual(["listening", "upkeep", "panic", "refused", "request"]);
  for (const { time } of lines(registry)) expect(new Date(time).toISOString()).toBe(time);
  expect(registry.log.join()).not.toContain(registry.token);
});

test("metrics are served only where they are asked for, and name no path", async ({
  ownRegistry,
  registry: plain,
}) => {
  const registry = await ownRegistry({ args: ["--metrics", "127.0.0.1:0"] });
  expect(plain.metricsUrl).toBeNull();
  for (const it of [plain, registry]) expect(await statusOf(it.fetch("/metrics"))).toBe(404);
  await registry.publish("acme", skillFiles({ name: "payroll" }));
  await statusOf(registry.fetch("/@acme/payroll"));
  const page = await (await fetch(registry.metricsUrl)).text();
  expect(page).toContain(
    'skillpin_requests_total{method="GET",route="/@{publisher}/{name}",status="200"} 1',
  );
  expect(page).toContain('skillpin_request_duration_seconds_count{route="/@{publisher}/{name}"} 1');
  expect(page).toMatch(/^skillpin_connections [1-9]/m);
  expect(page).not.toMatch(/acme|payroll/);
});

test("it holds the site's files, and serves them as the Worker's host does", async ({
  registry,
  ownRegistry,
}) => {
  const [workerd, site] = [await ownRegistry({ host: "workerd" }), repo("target/site/assets")];
  const files = fs.readdirSync(site, { recursive: true }).filter((file) => file.includes("."));
  const compared = /^(content-type|cache-control|x-content|access-control|cross-origin)/;
  const headers = (reply) => [...reply.headers].filter(([name]) => compared.test(name));
  const binary = fs.readFileSync(SERVER);
  for (const file of files) {
    const bytes = fs.readFileSync(path.join(site, file));
    expect(binary.includes(bytes), file).toBe(true);
    const [ours, theirs] = await Promise.all([registry, workerd].map((it) => it.fetch(`/${file}`)));
    expect(headers(ours), file).toEqual(headers(theirs));
    expect(digestOf(await bytesOf(ours))).toBe(digestOf(bytes));
    const known = { headers: { "If-None-Match": ours.headers.get("ETag") } };
    expect(await statusOf(registry.fetch(`/${file}`, known))).toBe(304);
  }
  expect(files.length).toBeGreaterThan(5);
  expect(await statusOf(registry.fetch("/_headers"))).toBe(404);
});
