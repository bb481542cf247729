// Packages in a real S3 store.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { Project } from "../support/cli.mjs";
import { populate } from "../support/populate.mjs";
import { startS3, WEED } from "../support/programs.mjs";
import { digestOf, expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";

test.skip(!WEED, "SeaweedFS is missing");

let s3;
test.beforeAll(async () => (s3 = await startS3()));
test.afterAll(() => s3?.stop());

const onS3 = (prefix = unique("team"), vars = {}) => ({
  args: ["--s3", `s3://skills/${prefix}`],
  vars: { ...s3.env, ...vars },
});

test("packages are stored, read in every form, and removed", async ({ ownRegistry }) => {
  const registry = await ownRegistry(onS3("ours"));
  const data = randomBytes(6 << 20);
  const { digest } = await registry.publish("acme", skillFiles({ name: "notes", files: { data } }));
  const key = `ours/packages/${digest.slice(7)}/1.zip`;
  expect(digestOf(await s3.read(key))).toBe(digest);
  expect(await registry.objects()).toEqual([]);

  const read = (route, headers) =>
    bytesOf(registry.fetch(route, { token: registry.token, headers }));
  for (const coding of ["gzip", "identity"])
    expect(digestOf(await read(packageUrl(digest), { "Accept-Encoding": coding }))).toBe(digest);
  expect(await read(packageUrl(digest, "data"), { Range: "bytes=5-9" })).toEqual(
    data.subarray(5, 10),
  );
  const tarball = await read("/api/v1/skills/acme/notes/versions/1/package.tar.gz");
  expect(await registry.publish("other", tarball)).toMatchObject({ digest });

  for (const publisher of ["acme", "other"])
    await registry.api(`/skills/${publisher}/notes`, { method: "DELETE" });
  expect(await s3.read(key)).toBeNull();
});

test("a backup moves a registry from a folder to S3, and fsck reads it there", async ({
  ownRegistry,
}) => {
  const [source, target] = [await ownRegistry(), await ownRegistry(onS3("moved"))];
  await populate(source);
  const project = new Project({ registry: source, token: source.token });
  await project.run("admin backup backup");
  const moved = new Project({ registry: target, token: target.token, folder: project.folder });
  await moved.run("admin restore backup");
  expect(await moved.json("admin fsck")).toEqual({ packages: 8, defects: [] });

  const [{ id, digest }] = await target.sql("SELECT id, digest FROM packages ORDER BY digest DESC");
  await target.sql("INSERT INTO discarded_packages (id, digest) VALUES (?, ?)", id, digest);
  expect(await target.upkeep()).toBe("ok");
  moved.env.SKILLPIN_REGISTRY = target.url;
  expect((await moved.json("admin fsck", { exits: 1 })).defects).toMatchObject([
    { code: "missing_package" },
  ]);
  await moved.run("admin fsck --repair --from backup");

  // More keys than one page of a listing holds.
  const strays = Array.from(
    { length: 520 },
    (_, n) => `packages/${digestOf(`${n >> 1}`).slice(7)}/${1000 + n}.zip`,
  );
  await Promise.all(strays.map((key) => s3.write(`moved/${key}`, "Left over.")));
  const { defects } = await moved.json("admin fsck");
  expect(defects.map(({ subject }) => subject)).toEqual(strays.sort());
});

test("a client that does not read makes the server hold none of its download", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry(onS3());
  const files = skillFiles({ files: { data: Buffer.alloc(30 << 20) } });
  const route = packageUrl((await registry.publish("acme", files, { access: "open" })).digest);
  await registry.restart();
  const get = () => registry.fetch(route, { headers: { "Accept-Encoding": "identity" } });
  const unread = await Promise.all(Array.from({ length: 6 }, get));
  // By the time that one more has been read to its end, the others could have arrived too.
  await bytesOf(get());
  const status = fs.readFileSync(`/proc/${registry.child.pid}/status`, "utf8");
  expect(Number(/RssAnon:\s*(\d+)/.exec(status)[1]) / 1024).toBeLessThan(60);
  await Promise.all(unread.map((reply) => reply.body.cancel()));
});

test("while the store does not answer there is a 503, and afterwards service returns", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry(onS3(undefined, { SKILLPIN_STALL_SECONDS: "3" }));
  const files = skillFiles();
  s3.child.kill("SIGSTOP");
  const replies = [registry.upload("acme", files), registry.fetch("/api/v1/health")];
  await Promise.allSettled(replies);
  s3.child.kill("SIGCONT");
  for (const reply of replies) await refused(reply, 503, "storage_unavailable");
  await expect.poll(() => statusOf(registry.upload("acme", files))).toBe(201);
  expect(await statusOf(registry.fetch("/api/v1/health"))).toBe(200);
});

test("it does not start with the wrong store, or with none that it can use", async ({
  ownRegistry,
}) => {
  const first = await ownRegistry(onS3("taken"));
  await first.publish("acme", skillFiles());
  const fails = (options, why) => expect(ownRegistry(options)).rejects.toThrow(why);
  await fails(onS3("taken"), "another registry's packages");
  await fails(onS3("new", { AWS_SECRET_ACCESS_KEY: "wrong" }), /cannot list[^]*403/);
  await fails({ ...onS3(), args: ["--s3", "s3://absent"] }, /cannot list `s3:..absent`/);
  await first.halt();
  await fails({ data: first.data }, "is `s3://skills/taken`, not `folder`");
});
