// The command against the log of an honest registry, and of one whose operator is not.
import fs from "node:fs";
import { needsSkillsCli, Project } from "../support/cli.mjs";
import { under } from "../support/disk.mjs";
import { addVersions, cutLog, editingProofs, startFront, swapDigest } from "../support/log.mjs";
import { expect, SHARED, skillFiles, test as base, version } from "../support/pins.mjs";

const test = base.extend({
  /** A registry of its own, with `@acme/notes@1` and `@acme/other@1`, so its log has 3 entries. */
  world: async ({ ownRegistry }, use) => {
    const registry = await ownRegistry();
    const [front, { token }] = [await startFront(registry), registry];
    const publish = (files) =>
      front.behind.publish("acme", files, { replace: true, access: "open" });
    await publish(version(1));
    await publish(skillFiles({ name: "other" }));
    const machine = (options) => new Project({ registry: front, token, ...options });
    const key = async () => (await (await fetch(`${front.url}/log/key`)).text()).trim();
    await use({ registry, front, publish, machine, key, project: machine() });
  },
});

/** What the lock has of the log, with the pin of `notes`. */
function locked(project) {
  const [key, , size] = project.lock().skills.notes.skillpin.log.split("\n");
  return { key, size: Number(size) };
}

const state = (project) => new Project({ folder: project.home }).files(".local/state/skillpin");
const remembered = (project) =>
  Object.entries(state(project)).filter(([it]) => it.includes("checkpoint"));

/** Asserts that the command stops with this message, changes nothing, and saves the evidence. */
async function expectCaught(project, words, message) {
  const before = [
    project.files(),
    project.has(`${project.home}/.local`) ? remembered(project) : [],
  ];
  const printed = await project.fails(words);
  expect(printed).toContain(message);
  expect([project.files(), remembered(project)]).toEqual(before);
  const file = /The evidence is in (.+)/.exec(printed)[1];
  expect(fs.statSync(file).mode & 0o077).toBe(0);
  const evidence = fs.readFileSync(file, "utf8");
  expect(evidence).not.toContain(project.env.SKILLPIN_TOKEN);
  return JSON.parse(evidence);
}

test("add takes one more request, and the lock gets the key and a checkpoint", async ({
  world,
}) => {
  const { project, front, key } = world;
  const { stderr } = await project.run("add @acme/notes @acme/other --host codex");
  expect(stderr).not.toContain("warning");
  expect(front.requests.filter((path) => path.startsWith("/log/"))).toHaveLength(1);
  expect(front.requests).toHaveLength(5);
  expect(locked(project)).toEqual({ key: await key(), size: 2 });

  await world.publish(version(2));
  await project.run("update --yes");
  expect(locked(project).size).toBe(4);
  expect((await project.run("log check")).stdout).toContain("Checked 2 pins");
  expect(await project.json("log show @acme/notes@1")).toMatchObject({
    key: await key(),
    size: 4,
    position: 1,
    entry: { action: "publish", name: "notes", version: 1 },
  });
  front.requests.length = 0;
  project.remove(".agents");
  await project.run("install --offline");
  expect(front.requests).toEqual([]);
});

test("branches that pin at different sizes of the log merge without a conflict", async ({
  world,
}) => {
  const { project, publish } = world;
  for (const name of ["alpha", "middle", "zebra"]) await publish(skillFiles({ name }));
  await project
    .write({ ".gitignore": ".agents\n" })
    .run("add @acme/middle @acme/notes @acme/other --host codex");
  await project.commit();
  await publish(version(2));
  for (const name of ["alpha", "zebra"]) {
    await project.git(`checkout -b ${name} main`);
    project.remove(".agents");
    await project.run("install");
    await publish(skillFiles({ name: `unrelated-${name}` }));
    await project.run(`add @acme/${name}`);
    await project.run("update --yes");
    await project.commit();
  }
  await project.git("merge alpha");
  const clone = world.machine({ folder: project.folder });
  expect((await clone.json("log check")).skills).toHaveLength(5);
});

test("a swapped digest is caught", async ({ world: { registry, project, publish, machine } }) => {
  await project.run("add @acme/notes --host codex");
  const { digest } = await publish(version(2));
  await registry.publish("evil", version(3));
  await swapDigest(registry);
  const evidence = await expectCaught(
    project,
    "update --yes",
    `its log has @acme/notes@2 as ${digest}`,
  );
  expect(evidence.answer.versions[0].opening.digest).toBe(digest);
  await expectCaught(machine(), "add @acme/notes", "its log has @acme/notes@2 as");
});

test("a swapped digest is caught when the entry is edited to match", async ({ world }) => {
  const { registry, project, publish } = world;
  await publish(version(2));
  const { digest } = await registry.publish("evil", version(3));
  await registry.fetch("/log/checkpoint");
  await swapDigest(registry);
  await registry.sql("UPDATE log_entries SET digest = ? WHERE id = 4", digest);
  await expectCaught(
    project,
    "add @acme/notes@2",
    "its proof that @acme/notes@2 is in its log is wrong",
  );
});

test("a fork is caught by the machine, and through the lock by a teammate", async ({ world }) => {
  const { registry, project, publish, machine } = world;
  await publish(version(2));
  await project.run("add @acme/notes --host codex");
  await registry.publish("evil", version(3));
  await swapDigest(registry);
  await cutLog(registry, 3);
  await registry.sql("INSERT INTO log_entries (publisher, salt) VALUES ('evil', 'salt')");
  await registry.sql("INSERT INTO logged_versions (id) SELECT id FROM versions");
  await publish(skillFiles({ name: "later" }));

  const elsewhere = machine({ home: project.home });
  await elsewhere.run("cache clear");
  const evidence = await expectCaught(elsewhere, "add @acme/notes --global", "its log has forked");
  expect(evidence.known).toMatchObject([{ seen_by: "this machine", key: evidence.answer.key }]);
  const teammate = machine({ folder: project.folder });
  for (const words of ["add @acme/later", "update --yes", "update --dry-run", "log check"])
    await expectCaught(teammate, words, "by what notes in");
  // Someone who has seen neither side cannot tell.
  await machine().run("add @acme/notes");
});

test("a rollback is caught", async ({ world: { registry, project } }) => {
  await project.run("add @acme/notes --host codex");
  await cutLog(registry, 2);
  await expectCaught(project, "update --yes", "rolled back, from 3 entries to 2");
});

test("an omitted entry is caught", async ({ world: { registry, project, publish } }) => {
  await project.run("add @acme/notes --host codex");
  await registry.sql("DROP TRIGGER log_new_version");
  await publish(version(2));
  for (const words of ["update --yes", "add @acme/notes@2"])
    await expectCaught(project, words, "no entry for @acme/notes@2");
});

test("a dropped log is caught once it is known, and until then is a warning", async ({ world }) => {
  const { project, front, machine } = world;
  await project.run("add @acme/notes --host codex");
  for (const reply of [{ status: 404 }, { status: 200, body: "<p>Welcome" }, { body: "{}" }]) {
    front.lie = (path) => (path.startsWith("/log/") ? reply : undefined);
    for (const where of [{ home: project.home }, { folder: project.folder }])
      await expectCaught(machine(where), "add @acme/other", "it serves no log");
    const newcomer = machine();
    expect((await newcomer.run("add @acme/other")).stderr).toContain("has no transparency log");
    expect(newcomer.lock().skills.other.skillpin.log).toBeUndefined();
  }
});

test("a log that fails to answer lets nothing from its registry in", async ({ world }) => {
  const { project, front, publish } = world;
  await project.run("add @acme/notes --host codex");
  await publish(version(2));
  front.lie = (path) => (path.startsWith("/log/") ? { status: 403, body: "" } : undefined);
  const before = project.files();
  for (const words of ["update --yes", "add @acme/other"])
    expect(await project.fails(words, 2)).toContain("cannot check the log");
  expect(project.files()).toEqual(before);
});

test("a forged checkpoint or path is caught", async ({ world: { project, front } }) => {
  front.lie = editingProofs((it) => (it.checkpoint = it.checkpoint.replace("\n3\n", "\n4\n")));
  await expectCaught(project, "add @acme/other", "not signed by its key");
  front.lie = editingProofs((it) => it.versions[0].inclusion.pop());
  await expectCaught(project, "add @acme/other", "is in its log is wrong");
});

test("a new key stops everyone until a person trusts it", async ({ world }) => {
  const { registry, project, machine, key } = world;
  await project.run("add @acme/notes --host codex");
  const [old, operator] = [await key(), machine({ registry })];
  await operator.fails("admin replace-log-key", 2);
  const replaced = await operator.json("admin replace-log-key --yes");
  await expectCaught(project, "add @acme/other", "its log's key has changed");
  expect(await project.fails("update")).not.toContain(replaced.key);
  await project.run("install");

  expect(await project.fails(`log trust ${old}`)).toContain("not the key");
  expect(await project.json(`log trust ${replaced.key}`)).toMatchObject({ renewed: ["notes"] });
  expect(locked(project).key).toBe(replaced.key);
  await project.run("add @acme/other");
});

test("a restore carries the log on, and an older one needs a person's trust", async ({
  world: { registry, front, project, publish, machine, key },
  ownRegistry,
}) => {
  const operator = machine({ registry });
  const restore = async (backup) => {
    front.behind = await ownRegistry({ vars: { SKILLPIN_ADMIN_TOKEN: registry.token } });
    front.behind.token = registry.token;
    await operator.run(`admin restore ${backup}`, { env: { SKILLPIN_REGISTRY: front.behind.url } });
  };
  await operator.run("admin backup older");
  await publish(version(2));
  await operator.run("admin backup newer");
  await project.run("add @acme/notes @acme/other --host codex");
  await restore("newer");
  await project.run("log check");

  await restore("older");
  await expectCaught(project, "add @acme/other", "rolled back");
  await publish(version(3));
  await expectCaught(project, "add @acme/other", "forked");
  const trust = await project.run(`log trust ${await key()} --format json`);
  expect(trust.json()).toMatchObject({ renewed: ["other"], lost: ["notes"] });
  expect(trust.stderr).toContain("@acme/notes@2 stays pinned");
  expect(project.files(SHARED)).toEqual(version(2));
  await project.run("update --yes");
  expect(project.files(SHARED)).toEqual(version(3));
});

test("a lock from before the log works, and a damaged checkpoint is named", async ({ world }) => {
  const { project, machine, key } = world;
  await project.run("add @acme/notes --host codex");
  const [lock, whole] = [project.lock(), project.read("skills-lock.json")];
  const edited = (log) => {
    lock.skills.notes.skillpin.log = log;
    return machine().write({ "skills-lock.json": JSON.stringify(lock, null, 2) });
  };
  const old = edited(undefined);
  for (const words of ["install", "update", "log check", "add @acme/notes"]) await old.run(words);
  expect(old.read("skills-lock.json")).toBe(whole);

  const damaged = edited("x");
  await damaged.run("install");
  expect(await damaged.fails("update")).toContain("is damaged");
  await damaged.run(`log trust ${await key()}`);
  expect(damaged.read("skills-lock.json")).toBe(whole);
});

test("the user's own pins carry a checkpoint too", async ({ world }) => {
  const { registry, project, machine } = world;
  await project.run("add @acme/notes --global --host codex");
  const { key } = await machine({ registry }).json("admin replace-log-key --yes");
  await project.run(`log trust ${key}`);
  await expectCaught(project, "update --global", "by what notes in");
  await project.run(`log trust ${key} --global`);
  await project.run("log check --global");
});

test("a home folder that cannot be written is a warning", async ({ world: { project } }) => {
  project.writeHome({ ".local/state": "" });
  expect((await project.run("add @acme/notes")).stderr).toContain("is not remembered");
});

test("the checkpoint survives the skills CLI's own changes to the lock", async ({ world }) => {
  needsSkillsCli();
  const project = world.machine({ registry: world.registry });
  await project.run("add @acme/notes --host codex");
  const before = project.lock().skills.notes;
  await project.skills(`add ${world.registry.url}/@acme/other -y -a codex`);
  expect(project.lock().skills.notes).toEqual(before);
  await project.run("update");
});

test("more checkpoints than one request holds are all checked", async ({ world }) => {
  const { registry, project, front } = world;
  await addVersions(registry, "other", 230);
  await project.run("add @acme/notes --host codex");
  const lock = project.lock();
  for (const from of [2, 102, 202]) {
    const numbers = Array.from({ length: from === 202 ? 30 : 100 }, (_, n) => from + n);
    const asked = numbers.map((number) => `@acme/other@${number}`).join();
    const { key, versions } = await (await registry.fetch(`/log/proofs?versions=${asked}`)).json();
    for (const { checkpoint, opening } of versions) {
      const entry = structuredClone(lock.skills.notes);
      entry.sourceUrl = entry.sourceUrl.replace("notes", `skill-${1000 + opening.version}`);
      entry.skillpin.log = `${key}\n${checkpoint}`;
      lock.skills[`skill-${1000 + opening.version}`] = entry;
    }
  }
  const teammate = world.machine().write({ "skills-lock.json": JSON.stringify(lock) });
  front.lie = editingProofs((it) => delete it.consistency[232]);
  await expectCaught(teammate, "add @acme/other@1", "by what skill-1230 in");
  front.lie = () => undefined;
  await teammate.run("add @acme/other@1");
});

test.describe("an audit", () => {
  const AUDIT = "log audit -p acme --record record.txt";
  const known = ({ entries }) =>
    entries.map((it) => `${it.action} ${it.name}@${it.version} ${it.known}`);
  const faults = async (project) => (await project.json(AUDIT, { exits: 1 })).faults.join("\n");

  test("accounts for entries by a repository's history and by a record", async ({ world }) => {
    const { registry, project, publish } = world;
    await registry.publish("rival", skillFiles({ name: "notes" }));
    for (const number of [1, 2]) {
      if (number > 1) project.remove("skills/notes");
      await project.write(under("skills/notes/", version(number))).commit();
    }
    await publish(version(2));
    await project.write(under("skills/other/", skillFiles({ name: "other" }))).commit();
    expect((await project.run("log audit -p acme --source .")).stdout).toBe(
      "Audited 3 changes of @acme: 0 unknown, and 0 faults.\n",
    );

    // The operator publishes a version of their own, brings back an old one, and yanks one.
    await publish(version(3));
    await publish(version(1));
    await registry.api("/skills/acme/other/versions/1/yank", {
      method: "PUT",
      json: { reason: "No." },
    });
    expect(
      known(
        await project.json(`log audit -p acme --source file://${project.folder}`, { exits: 1 }),
      ),
    ).toEqual([
      "publish notes@1 source",
      "publish other@1 source",
      "publish notes@2 source",
      "publish notes@3 unknown",
      "publish notes@4 unknown",
      "yank other@1 unknown",
    ]);
    expect(await project.fails(AUDIT, 2)).toContain("--accept makes it");
    await project.run(`${AUDIT} --source . --accept`);
    const record = project.read("record.txt");
    expect(record).toMatch(/^publish @acme\/notes@3 sha256:\w{64}\npublish .+\nyank .+\n$/);
    project.write({ "record.txt": `\ufeff# Ours\n${record}`.replaceAll("\n", "\r\n") });
    const reader = await registry.account({ publisher: "acme", role: "reader" });
    await world.machine({ folder: project.folder, token: reader.token }).run(`${AUDIT} --source .`);
  });

  test("reads only the new part of the log", async ({ world: { registry, project, front } }) => {
    await registry.publish("rival", skillFiles({ name: "busy" }));
    await addVersions(registry, "busy", 600);
    await project.run(`${AUDIT} --accept`);
    await registry.publish("acme", skillFiles({ name: "late" }));
    front.requests.length = 0;
    expect(known(await project.json(AUDIT, { exits: 1 })).at(-1)).toBe("publish late@1 unknown");
    expect(front.requests.filter((it) => it.includes("/tile/"))).toEqual([
      "/log/tile/entries/002.p/94",
    ]);
  });

  test("finds an entry that the registry keeps from it", async ({ world }) => {
    const { project, front, publish, machine } = world;
    await project.run(`${AUDIT} --accept`);
    await publish(version(2));
    front.lie = (path, bytes) => {
      if (!/acme\/(log\?|notes$)/.test(path)) return undefined;
      const reply = JSON.parse(bytes);
      (reply.items ?? reply.versions).shift();
      return { body: JSON.stringify(reply) };
    };
    expect(await faults(project)).toBe("entry 3 is yours, and the registry does not open it");
    const before = project.read("record.txt");
    await project.fails(`${AUDIT} --accept`);
    expect(project.read("record.txt")).toBe(before);

    front.lie = (path, bytes) =>
      path.includes("/tile/") ? { body: bytes.subarray(0, -144) } : undefined;
    expect(await machine().fails("log audit -p acme")).toContain("not those of its checkpoint");
  });

  test("finds a second audit key, without which no client takes a hidden entry", async ({
    world,
  }) => {
    const { registry, project, publish, machine } = world;
    await project.run(`${AUDIT} --accept`);
    const [{ salt }] = await registry.sql("SELECT salt FROM log_entries WHERE id = 1");
    await registry.sql("UPDATE log_entries SET salt = 'unannounced' WHERE id = 1");
    await publish(version(2));
    await expectCaught(machine(), "add @acme/notes", "is in its log is wrong");
    expect(await faults(project)).toContain("does not announce the audit key");

    await registry.sql("UPDATE log_entries SET publisher = 'hidden', salt = ? WHERE id = 1", salt);
    await registry.sql("INSERT INTO log_entries (publisher, salt) VALUES ('acme', 'second')");
    await publish(version(3));
    await machine().run("add @acme/notes");
    await registry.sql(
      "UPDATE log_entries SET publisher = iif(id = 1, 'acme', 'hidden') WHERE name IS NULL",
    );
    expect(await faults(project)).toContain("entry 4 announces another audit key");
  });

  test("finds two entries for one version", async ({ world: { registry, project } }) => {
    await project.run(`${AUDIT} --accept`);
    await registry.sql(`INSERT INTO log_entries (publisher, action, name, version, digest, salt)
      SELECT publisher, action, 'notes', version, digest, 'twin' FROM log_entries WHERE id = 3`);
    expect(await faults(project)).toContain("entries 1 and 3 both publish @acme/notes@1");
  });

  test("finds a version that is withdrawn, added or lost behind the log's back", async ({
    world,
  }) => {
    const { registry, project, publish, machine } = world;
    await publish(version(2));
    await project.run(`${AUDIT} --accept`);
    for (const trigger of ["log_new_version", "log_changed_version"])
      await registry.sql(`DROP TRIGGER ${trigger}`);
    await registry.api("/skills/acme/other", { method: "DELETE" });
    await registry.sql("UPDATE versions SET yanked = 'No.' WHERE id = 1");
    await publish(skillFiles({ name: "planted" }));
    await cutLog(registry, 3);
    expect(
      (await faults(machine({ folder: project.folder }))).replace(
        / as sha256:\w+| sha256:\w+/g,
        "",
      ),
    ).toBe(
      [
        "@acme/notes@1 is yanked in its listing, and available in the log",
        "@acme/notes@2 is available in its listing, and missing in the log",
        "@acme/other@1 is missing in its listing, and available in the log",
        "@acme/planted@1 is available in its listing, and missing in the log",
        "the log lacks `publish @acme/notes@2`, which your record has",
      ].join("\n"),
    );
  });
});

test("a pin that one has lost access to is no accusation, and the others are checked", async ({
  world: { registry, machine },
}) => {
  const project = machine({ token: (await registry.account()).token });
  await project.run("add @acme/notes @acme/other --host codex");
  await registry.api("/skills/acme/notes/settings", {
    method: "PATCH",
    json: { access: "private" },
  });
  const printed = await project.fails("log check");
  expect(printed).toContain("cannot check @acme/notes@1: either you may no longer download it");
  expect(printed).toContain("Checked 1 pin");
  expect(printed).not.toContain("evidence");
});
