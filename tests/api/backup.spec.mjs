// `skillpin admin backup` and `restore`.
import { createHash, randomBytes } from "node:crypto";
import fs from "node:fs";
import { Project } from "../support/cli.mjs";
import { SKILLPIN } from "../support/disk.mjs";
import { expectJustWhatIsListed, FAULTY, interleaved, withFaults } from "../support/faults.mjs";
import { populate } from "../support/populate.mjs";
import { digestOf, expect, HOSTS, packageUrl, skillFiles, test } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";

test.describe.configure({ timeout: 600_000 });

const RECORDS = "backup/records.jsonl";

/** The command as the operator of `registry`, in the folder of `project` if one is given. */
const operator = (registry, project) =>
  new Project({ registry, token: registry.token, folder: project?.folder });

/** Tables that a backup leaves out on purpose. */
const TRANSIENT = [
  "broken_conditions",
  "d1_migrations",
  "device_logins",
  "discarded_packages",
  "log_backlog",
  "rate_limits",
  "replies",
  "restore",
  "tickets",
];
/** A column that only such rows fill: an upload or a question to a provider that is under way. */
const TRANSIENT_COLUMNS = ["identities.asking_until", "packages.claimed_at"];

/** Every row of every table, found from the schema. Package ids differ between registries, so digests replace them. */
async function dump(registry) {
  // The log's tree catches up when it is read.
  await statusOf(registry.fetch("/log/checkpoint"));
  const tables = await registry.sql(`SELECT name FROM sqlite_schema WHERE type = 'table'
    AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_cf_*' AND name NOT GLOB 'search_*'`);
  const packages = await registry.sql("SELECT id, digest FROM packages");
  const digestOfId = (id) => packages.find((it) => it.id === id)?.digest ?? id;
  const value = (table, [column, held]) => {
    if (column === "package_id" || (table === "packages" && column === "id"))
      return [column, digestOfId(held)];
    return [
      column,
      typeof held === "string" && held.startsWith('{"')
        ? Object.entries(JSON.parse(held)).sort()
        : held,
    ];
  };
  const all = {};
  for (const { name } of tables.filter(({ name }) => !TRANSIENT.includes(name))) {
    const rows = await registry.sql(`SELECT ${name === "search" ? "rowid, " : ""}* FROM ${name}`);
    all[name] = rows
      .filter((row) => row.kind !== "session")
      .map((row) => Object.fromEntries(Object.entries(row).map((pair) => value(name, pair))))
      .sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  }
  return all;
}

async function backedUp(ownRegistry, options) {
  const source = await ownRegistry(options);
  const secrets = await populate(source);
  const project = operator(source);
  await project.run("admin backup backup");
  return { source, secrets, project };
}

/** Edits a backup's records, and recomputes the digest in its last line. */
function edit(project, change) {
  const text = change(project.read(RECORDS).replace(/[^\n]*\n$/, ""));
  project.write({
    [RECORDS]: `${text}${JSON.stringify({ kind: "end", digest: digestOf(text) })}\n`,
  });
}

for (const [from, to] of [HOSTS, HOSTS.toReversed()]) {
  test(`a restore from ${from} to ${to} gives back every column of every table, and every package`, async ({
    ownRegistry,
  }) => {
    const { source, secrets, project } = await backedUp(ownRegistry, { host: from });
    const before = await dump(source);
    // A new table or column fails here until populate.mjs fills it, and below until a backup has it.
    const unfilled = Object.entries(before).flatMap(([table, rows]) => {
      const columns = Object.keys(rows[0] ?? { "*": null });
      return columns
        .filter((column) => !rows.some((row) => row[column]))
        .map((column) => `${table}.${column}`);
    });
    expect(unfilled.sort()).toEqual(TRANSIENT_COLUMNS);

    const target = await ownRegistry({ host: to });
    await target.cookie();
    await target.api("/tokens", { json: { name: "trying it out", scopes: ["read"] } });
    const { stdout } = await operator(target, project).run("admin restore backup");
    expect(stdout).toContain(
      "6 skills, 10 versions, 8 accounts, 2 grants and 4 agents, with 8 packages",
    );
    expect(await dump(target)).toEqual(before);
    expect(await operator(target).json("admin fsck")).toEqual({ packages: 8, defects: [] });

    await target
      .publish("acme", skillFiles({ name: "gone", body: "New.\n" }), { token: secrets.owner })
      .then(({ version }) => expect(version).toBe(2));
    await target.api("/join", {
      token: null,
      json: { invitation: secrets.invitation, name: "eve" },
    });
    // It was the other registry's operator who made this one.
    await refused(target.fetch("/api/v1/me", { token: secrets.backups }), 401, "invalid_token");
  });
}

test("a backup holds no token, is its owner's alone, and survives Git's line ends", async ({
  ownRegistry,
}) => {
  const { source, secrets, project } = await backedUp(ownRegistry);
  const text = project.read(RECORDS);
  for (const secret of [source.token, ...Object.values(secrets)])
    expect(text).not.toContain(secret);
  expect(text).toContain(createHash("sha256").update(secrets.owner).digest("hex"));
  for (const file of ["backup", RECORDS])
    expect(fs.statSync(project.path(file)).mode & 0o077).toBe(0);

  const { backup } = await project.json("admin restore backup --dry-run");
  project.write({
    [RECORDS]: `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`,
    "backup/packages/.DS_Store": "",
  });
  const offline = new Project({ folder: project.folder });
  expect((await offline.json(`admin restore ${RECORDS} --dry-run`)).backup).toEqual(backup);
});

test("thousands of records and large packages go there and back @long", async ({ ownRegistry }) => {
  const source = await ownRegistry();
  for (let count = 0; count < 3; count++) {
    await source.publish("acme", skillFiles({ files: { data: randomBytes(20 << 20) } }));
  }
  const numbers =
    "WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)";
  await source.sql(
    `${numbers} INSERT INTO audit_events SELECT i, '2026', 1, 'a', 'b', ?, NULL, NULL FROM n`,
    "\u0001\0é".repeat(700),
  );
  await source.sql(`${numbers} INSERT INTO audit_readers SELECT 1, i FROM n`);
  const [project, target] = [operator(source), await ownRegistry({ host: "workerd" })];
  await project.run("admin backup backup");
  await operator(target, project).run("admin restore backup");
  await operator(target, project).run("admin backup again");
  const records = (folder) => project.read(`${folder}/records.jsonl`).split("\n").slice(1, -2);
  expect(records("again")).toEqual(records("backup"));
  expect(await dump(target)).toEqual(await dump(source));
});

test("whatever changes while a backup is read, it restores, with all that was there at its start", async ({
  ownRegistry,
}) => {
  const source = await ownRegistry(FAULTY);
  await populate(source);
  const project = operator(source);
  // Only the first backup would make the log's key, and so one call more.
  await statusOf(source.fetch("/log/key"));
  const { calls } = await withFaults(source, {}, () => project.run("admin backup first"));
  const lastPage = calls.indexOf("r2.get") - 2;
  // Early, between a kind and those that refer to it, and when only the packages are left.
  for (const at of [3, 6, 8, 12, lastPage]) {
    const doomed = await source.publish("acme", skillFiles());
    const kept = await source.publish("acme", skillFiles());
    const change = async () => {
      const member = await source.account({ publisher: "acme", role: "owner" });
      const { name } = await source.publish(`new-${at}`, skillFiles());
      await source.api(`/skills/new-${at}/${name}/grants`, {
        json: { to: { account: member.name } },
      });
      await source.api(`/skills/acme/${doomed.name}`, { method: "DELETE" });
      await source.publish("acme", skillFiles({ name: "notes", body: `${at}\n` }), {
        replace: true,
      });
      await source.sql(
        "UPDATE agent_skills SET pinned_id = (SELECT max(id) FROM versions) WHERE name = 'notes'",
      );
    };
    expect(
      await interleaved(source, at, () => project.run(`admin backup at-${at}`), change),
    ).toBeDefined();

    const target = await ownRegistry();
    await operator(target, project).run(`admin restore at-${at}`);
    expect(digestOf(await bytesOf(target.fetch(packageUrl(kept.digest), target)))).toBe(
      kept.digest,
    );
    expect(await statusOf(target.fetch(packageUrl(doomed.digest), target))).toBe(410);
    expect(await target.sql("SELECT name FROM agent_skills")).toHaveLength(3);
    await operator(target).run("log audit -p acme --record record --accept");
    await expectJustWhatIsListed(target);
  }
});

test("a backup that fails leaves the one before it whole, and the next run finishes", async ({
  ownRegistry,
}) => {
  const { source, project } = await backedUp(ownRegistry, FAULTY);
  const before = project.files("backup");
  await source.api("/skills/acme/secret", { method: "DELETE" });
  await source.publish("acme", skillFiles());
  expect(await project.fails("admin backup backup", 2)).toContain("--replace");

  const replace = "admin backup backup --replace";
  await withFaults(source, { action: "fail", from: 5 }, () => project.fails(replace, 2));
  expect(project.files("backup")).toEqual(before);
  const killed = { run: undefined };
  const start = () => (killed.run = project.start(SKILLPIN, replace.split(" "))).done;
  await interleaved(source, 5, start, async () => {
    expect(await project.fails(replace, 2)).toContain("another backup is writing");
    killed.run.child.kill("SIGKILL");
  });
  expect(project.files("backup")).toMatchObject(before);

  expect(await project.json(replace)).toMatchObject({ packages: 8, transferred: 1 });
  expect(Object.keys(project.files("backup"))).toHaveLength(Object.keys(before).length);
  await project.run("admin restore backup --dry-run");
});

test("a backup overwrites neither other files nor another registry's backup", async ({
  ownRegistry,
  registry,
}) => {
  const { secrets, source, project } = await backedUp(ownRegistry);
  project.write({ "work/notes.txt": "Mine." });
  const before = project.files();
  expect(await project.fails("admin backup work", 2)).toContain("notes.txt");
  expect(await operator(registry, project).fails("admin backup backup --replace", 2)).toContain(
    "another registry",
  );
  const as = (token) => new Project({ registry: source, token, folder: project.folder });
  expect(await as(secrets.owner).fails("admin backup theirs", 2)).toContain("operator");
  expect(project.files()).toEqual(before);
  expect(project.has("theirs")).toBe(false);
  await as(secrets.backups).run("admin backup nightly");
});

test("a restore that is cut off keeps the registry closed, and goes on from where it was @long", async ({
  ownRegistry,
}) => {
  const { source, project } = await backedUp(ownRegistry);
  const target = await ownRegistry(FAULTY);
  const restore = () => operator(target, project).run("admin restore backup", { exits: null });
  for (const from of [3, 9]) {
    const { result } = await withFaults(target, { action: "fail", from }, restore);
    expect(result.stderr).toContain("stays closed");
    await target.restart();
    await refused(target.fetch("/api/v1/skills"), 503, "restoring");
    await refused(target.upload("acme", skillFiles()), 503, "restoring");
  }
  const { calls } = await withFaults(target, {}, restore);
  expect(await dump(target)).toEqual(await dump(source));
  expect((await restore()).stdout).toContain("Nothing was changed");
  expect(calls).toContain("d1.batch");
});

test("a batch of records goes in once, however often it is sent", async ({ ownRegistry }) => {
  const target = await ownRegistry(FAULTY);
  const backup = digestOf("backup");
  const begin = () =>
    target.api("/admin/restore", { method: "PUT", json: { format: 1, backup, records: 3 } });
  const account = (id) => ({ kind: "account", id, name: `user-${id}`, created_at: "2026" });
  const send = (offset, ...records) =>
    target.fetch("/api/v1/admin/restore/records", {
      token: target.token,
      json: { backup, offset, records },
    });
  await begin();
  await withFaults(target, { action: "lose", at: 0 }, () =>
    refused(send(0, account(1), account(2)), 503, "storage_unavailable"),
  );
  expect(await begin()).toEqual({ restored: 2 });
  expect(await statusOf(send(0, account(1), account(2)))).toBe(200);
  await refused(send(3, account(4)), 409, "conflict");
  await refused(send(2, account(3), account(4)), 409, "conflict");
  for (const wrong of [
    account(2),
    { ...account(3), colour: "red" },
    { kind: "pet" },
    { ...account(3), name: null },
  ]) {
    await refused(send(2, wrong), 400, "bad_request");
  }
  await refused(target.fetch("/api/v1/skills"), 503, "restoring");
  expect(await statusOf(send(2, account(3)))).toBe(200);
  expect(await statusOf(target.fetch("/api/v1/skills"))).toBe(200);
});

test("a damaged or newer backup, and a registry in use, are refused with nothing changed", async ({
  ownRegistry,
}) => {
  const { source, project } = await backedUp(ownRegistry);
  const before = await dump(source);
  expect(await project.fails("admin restore backup")).toContain("only into an empty one");
  expect(await dump(source)).toEqual(before);

  const target = await ownRegistry();
  const restore = (exits) => operator(target, project).fails("admin restore backup", exits);
  const text = project.read(RECORDS);
  const damages = {
    "do not have the digest": text.replace('"private"', '"open"'),
    "cut short": text.replace(/[^\n]*\n$/, ""),
    "line 3 is not a record": text.replace('"name":"ada"', "<<<<<<< HEAD"),
    "goes on after its end": text + text,
    "not a backup's header": "",
  };
  for (const [message, damaged] of Object.entries(damages)) {
    project.write({ [RECORDS]: damaged });
    expect(await restore(1)).toContain(message);
  }
  project.write({ [RECORDS]: text });
  edit(project, (lines) => lines.replace(/"format":\d+/, '"format":999'));
  expect(await restore(2)).toContain("upgrade skillpin");
  project.write({ [RECORDS]: text });
  const [first, second] = fs.readdirSync(project.path("backup/packages"));
  project.write({ [`backup/packages/${first}`]: "Rot." }).remove(`backup/packages/${second}`);
  expect(await restore(1)).toMatch(new RegExp(`${first}[^]*${second}[^]*nothing was changed`));
  expect(await target.objects()).toEqual([]);
  expect(await statusOf(target.fetch("/api/v1/skills"))).toBe(200);

  expect(await project.json("admin backup backup --replace")).toMatchObject({ transferred: 2 });
  // After a restore that the registry refuses, another backup can still be restored.
  const sound = project.read(RECORDS);
  edit(project, (lines) => `${lines}{"kind":"audit_reader","publisher_id":1,"event_id":999}\n`);
  expect(await restore(2)).toContain("has not come");
  project.write({ [RECORDS]: sound });
  await restore(0);
  expect(await dump(target)).toEqual(before);
  await expectJustWhatIsListed(target);
});
