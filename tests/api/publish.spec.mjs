// Uploading: what makes a version, and what is refused without a trace.
import { randomBytes } from "node:crypto";
import { oracleDigest, writeFolder } from "../support/disk.mjs";
import {
  digestOf,
  expect,
  packageUrl,
  skillFiles,
  tarGz,
  test,
  unique,
} from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";

const MIB = 2 ** 20;

test("a skill is published, and its digest fetches the canonical bytes", async ({ registry }) => {
  const files = skillFiles({ name: "notes", files: { "references/é.md": "Style.\n" } });
  const publisher = unique("acme");
  const response = await registry.upload(publisher, files);
  const digest = oracleDigest(writeFolder("notes", files));
  expect(response.status).toBe(201);
  expect(await response.json()).toMatchObject({
    name: "notes",
    version: 1,
    digest,
    access: "listed",
  });
  const listing = await registry.fetch(response.headers.get("Location"));
  expect(await listing.json()).toMatchObject({ publisher, digest: null, readable: false });

  const bytes = await bytesOf(registry.fetch(packageUrl(digest), { token: registry.token }));
  expect(digestOf(bytes)).toBe(digest);
  expect(await registry.publish(unique("copy"), bytes)).toMatchObject({ digest });
});

test("a repeat changes nothing, other bytes need replace, and replace keeps the settings", async ({
  registry,
}) => {
  const publisher = unique("acme");
  const [first, second] = ["One.", "Two."].map((body) => skillFiles({ name: "notes", body }));
  await registry.publish(publisher, first, {
    replace: true,
    access: "open",
    store_description: "Ours.",
  });
  const log = await registry.api(`/publishers/${publisher}/audit`);
  for (const replace of [undefined, true]) {
    const again = await registry.upload(publisher, first, { replace });
    expect([again.status, await again.json()]).toMatchObject([200, { version: 1, created: false }]);
  }
  await refused(registry.upload(publisher, second), 409, "name_taken");
  expect(await registry.api(`/publishers/${publisher}/audit`)).toEqual(log);

  await registry.publish(publisher, second, { replace: true });
  expect(await registry.api(`/skills/${publisher}/notes`)).toMatchObject({
    version: 2,
    access: "open",
    description: "Ours.",
  });
  expect(await registry.publish(publisher, first, { replace: true })).toMatchObject({ version: 3 });
  await registry.publish(publisher, first, { access: "private" });
  expect(await registry.api(`/skills/${publisher}/notes`)).toMatchObject({
    version: 3,
    access: "private",
  });
});

test("twenty simultaneous replaces give distinct consecutive versions, all fetchable", async ({
  registry,
}) => {
  const publisher = unique("acme");
  const replace = (_, index) =>
    registry.publish(publisher, skillFiles({ name: "notes", body: `${index}` }), { replace: true });
  const replies = await Promise.all(Array.from({ length: 20 }, replace));
  expect(replies.map((it) => it.version).sort((a, b) => a - b)).toEqual(
    Array.from(replies, (_, index) => index + 1),
  );
  const { items } = await registry.api(`/publishers/${publisher}/audit`);
  for (const { version, digest } of replies) {
    expect(await registry.api(`/skills/${publisher}/notes/versions/${version}`)).toMatchObject({
      digest,
    });
    expect(
      digestOf(await bytesOf(registry.fetch(packageUrl(digest), { token: registry.token }))),
    ).toBe(digest);
    expect(items.find((it) => it.detail === digest).subject).toBe(`@${publisher}/notes@${version}`);
  }
});

test("of simultaneous first uploads, one takes the name", async ({ registry }) => {
  for (const [body, others] of [
    [String, 409],
    [() => "Same.", 200],
  ]) {
    const publisher = unique("acme");
    const upload = (_, index) =>
      statusOf(registry.upload(publisher, skillFiles({ name: "notes", body: body(index) })));
    const statuses = await Promise.all(Array.from({ length: 8 }, upload));
    expect(statuses.sort()).toEqual([201, ...Array(7).fill(others)].sort());
  }
});

test("a dry run previews the listing that the upload then gives", async ({ registry }) => {
  const [publisher, files] = [
    unique("acme"),
    skillFiles({ name: "notes", more: `license: ${"x".repeat(300)}` }),
  ];
  const options = { store_description: " Writes notes. " };
  const dry = await registry.upload(publisher, files, { ...options, dry_run: true });
  const { preview } = await dry.json();
  expect([dry.status, preview.description, preview.license.length]).toEqual([
    200,
    "Writes notes.",
    201,
  ]);
  await refused(registry.fetch(`/api/v1/publishers/${publisher}`), 404, "not_found");
  await registry.publish(publisher, files, options);
  expect((await registry.api(`/skills?publisher=${publisher}`)).skills).toEqual([
    { ...preview, published_at: expect.any(String) },
  ]);
});

test("an invalid or oversized upload says why, and stores nothing", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  const upload = (skill, options) => registry.upload("acme", skill, options);

  const invalid = await refused(upload(skillFiles({ name: "Not Kebab" })), 422, "invalid_skill");
  expect(invalid.detail).toContain("line 2");
  expect(invalid.report.skills[0].findings[0]).toMatchObject({ rule: "invalid-name", line: 2 });
  const escape = await refused(
    upload(skillFiles({ files: { "../out": "" } })),
    422,
    "invalid_skill",
  );
  expect(escape.detail).toContain("../out");
  for (const bytes of [Buffer.alloc(0), randomBytes(500), tarGz(skillFiles()).subarray(0, 60)]) {
    await refused(upload(bytes), 422, "invalid_skill");
  }
  const two = { "a/SKILL.md": skillFiles()["SKILL.md"], "b/SKILL.md": skillFiles()["SKILL.md"] };
  expect((await refused(upload(two), 422, "several_skills")).detail).toContain(
    "one skill an upload",
  );

  const bomb = await refused(
    upload(skillFiles({ files: { "big.bin": Buffer.alloc(33 * MIB) } })),
    413,
    "too_large",
  );
  expect(bomb.detail).toMatch(/32 MiB.*big\.bin/);
  const many = Object.fromEntries(Array.from({ length: 4096 }, (_, index) => [`f${index}`, ""]));
  await refused(upload(skillFiles({ files: many })), 413, "too_large");
  const [route, huge] = ["/api/v1/publishers/acme/skills", Buffer.alloc(41 * MIB)];
  await refused(upload(huge), 413, "too_large");
  const { token } = registry;
  await refused(
    registry.fetch(route, { token, body: new Blob([huge]).stream(), duplex: "half" }),
    413,
    "too_large",
  );

  const form = new FormData();
  form.set("file", new Blob([tarGz(skillFiles())]));
  expect(
    (await refused(registry.fetch(route, { token, body: form }), 400, "bad_request")).detail,
  ).toContain("--data-binary");
  for (const options of [
    { acess: "private" },
    { access: "secret" },
    { store_description: "x".repeat(1025) },
  ]) {
    await refused(upload(skillFiles(), options), 400, "bad_request");
  }
  await refused(registry.upload("not a name", skillFiles()), 400, "bad_request");

  expect(await registry.objects()).toEqual([]);
  for (const table of ["publishers", "skills", "versions", "packages", "audit_events"]) {
    expect(await registry.sql(`SELECT * FROM ${table}`)).toEqual([]);
  }
});

test("a skill at every limit at once is published, and comes back whole", async ({ registry }) => {
  const path = (index) => `${`${'"'.repeat(250)}/`.repeat(2)}${index}`;
  const entry = (_, index) => [path(index), randomBytes(8190)];
  const files = skillFiles({ files: Object.fromEntries(Array.from({ length: 4095 }, entry)) });
  const { digest } = await registry.publish(unique("acme"), tarGz(files, { level: 1 }), {
    access: "open",
  });
  expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest))))).toBe(digest);
  expect(await bytesOf(registry.fetch(packageUrl(digest, path(999))))).toEqual(files[path(999)]);
});

test("an operator who requires ziggs gets an instructions-only store", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_REQUIRED_HOSTS: "codex, ziggs" } });
  expect(await registry.api("/registry")).toMatchObject({ required_hosts: ["codex", "ziggs"] });
  await registry.publish("acme", skillFiles({ files: { "references/a.md": "A." } }));
  const scripted = skillFiles({ files: { "scripts/run.sh": "#!/bin/sh\n" } });
  const problem = await refused(registry.upload("acme", scripted), 422, "host_required");
  expect(problem.detail).toMatch(/Ziggs.*scripts\/run\.sh/);
  expect(problem.report.skills[0].hosts.ziggs.verdict).toBe("rejects");
});

test("litter in an upload does not count against its package", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_REQUIRED_HOSTS: "ziggs, magec" } });
  const littered = skillFiles({ name: "notes", files: { ".DS_Store": "x" } });
  const { report } = await (await registry.upload("acme", littered, { dry_run: true })).json();
  expect(report.skills[0].left_out).toEqual([".DS_Store"]);
  await registry.publish("acme", littered);
  await registry.publish("globex", skillFiles({ name: "notes" }));
  const { hosts } = await registry.api("/skills/globex/notes");
  expect(hosts.ziggs).toBe("loads");
  expect((await registry.api("/skills/acme/notes")).hosts).toEqual(hosts);
});

test("a quota holds against simultaneous uploads, and deleting frees it", async ({ registry }) => {
  const { name } = await registry.api("/publishers", { json: { name: unique("acme") } });
  await registry.api(`/publishers/${name}`, { method: "PATCH", json: { quota: 25_000 } });
  const upload = (index) =>
    registry.upload(name, skillFiles({ name: `s${index}`, body: "x".repeat(10_000) }));
  const statuses = await Promise.all([0, 1, 2, 3, 4].map((index) => statusOf(upload(index))));
  expect(statuses.toSorted()).toEqual([201, 201, 403, 403, 403]);
  await refused(upload(5), 403, "quota_exceeded");
  const kept = statuses.indexOf(201);
  expect(await statusOf(upload(kept))).toBe(200);

  await registry.api(`/skills/${name}/s${kept}`, { method: "DELETE" });
  const { size } = (await registry.api(`/skills?publisher=${name}`)).skills[0];
  expect((await registry.api(`/publishers/${name}`)).storage).toEqual({
    used: size,
    quota: 25_000,
  });
  expect(await statusOf(upload(5))).toBe(201);
});
