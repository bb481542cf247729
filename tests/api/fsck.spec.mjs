// Damage in storage: it is never installed, `skillpin admin fsck` finds it, and mends it.
import { randomBytes } from "node:crypto";
import { Project } from "../support/cli.mjs";
import { writeFolder } from "../support/disk.mjs";
import { FAULTY, interleaved } from "../support/faults.mjs";
import { populate } from "../support/populate.mjs";
import { digestOf, expect, packageUrl, skillFiles, test } from "../support/registry.mjs";
import { bytesOf, refused } from "../support/replies.mjs";

test.describe.configure({ timeout: 600_000 });

const operator = (registry) => new Project({ registry, token: registry.token });
const found = ({ defects }) =>
  defects.map(({ state, code, subject }) => `${state} ${code} ${subject}`).sort();

/** Replaces a package's object by what `change` makes of its bytes, or removes it for null. */
async function damage(registry, digest, change) {
  const key = (await registry.objects()).find((key) => key.includes(digest.slice(7)));
  await registry.writeObject(key, change(await registry.readObject(key)));
}

const flipped = (bytes) => bytes.map((byte, index) => (index === 60 ? byte ^ 1 : byte));

const DAMAGES = {
  flipped: ["damaged_package", flipped],
  cut: ["damaged_package", (bytes) => bytes.subarray(0, -1)],
  emptied: ["damaged_package", () => Buffer.alloc(0)],
  missing: ["missing_package", () => null],
};

test("a damaged package is never installed, and fsck finds it and mends it", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  const project = operator(registry);
  const skills = [];
  // A small package passes through the registry's memory, and a large one streams.
  for (const [size, bytes] of [
    ["small", 10],
    ["large", 300_000],
  ]) {
    for (const [how, [code, change]] of Object.entries(DAMAGES)) {
      const files = skillFiles({ name: `${size}-${how}`, files: { data: randomBytes(bytes) } });
      skills.push({
        code,
        change,
        files,
        ...(await registry.publish("acme", files, { access: "open" })),
      });
    }
  }
  await project.run("admin backup backup");
  for (const { digest, change } of skills) await damage(registry, digest, change);
  await registry.restart();

  const user = new Project({ registry });
  await Promise.all(
    skills.map(async ({ name }) => {
      const { code } = await user.run(`add @acme/${name} --host codex`, { exits: null });
      expect([1, 2]).toContain(code);
    }),
  );
  expect(user.files()).toEqual({});

  const again = new Project({ registry, token: registry.token, folder: project.folder });
  const expected = (state) =>
    skills.map(({ code, name }) => `${state} ${code} @acme/${name}@1`).sort();
  expect(found(await again.json("admin fsck", { exits: 1 }))).toEqual(expected("broken"));
  expect(await again.fails("admin fsck --repair")).toContain("--from");
  expect(await again.fails("admin backup other")).toMatch(/@acme\/large-cut@1[^]*lost 8 packages/);
  expect(again.has("other/records.jsonl")).toBe(false);

  // One comes from the author's folder instead.
  const [{ name, digest, files }] = skills;
  again.remove(`backup/packages/${digest.slice(7)}.zip`);
  const repair = `admin fsck --repair --from backup --from ${writeFolder(name, files)}`;
  expect(found(await again.json(repair))).toEqual(expected("repaired"));
  expect((await again.run("admin fsck")).stdout).toBe(
    "Checked 8 packages and the database: nothing is broken.\n",
  );
  for (const { digest } of skills)
    expect(digestOf(await bytesOf(registry.fetch(packageUrl(digest))))).toBe(digest);
});

test("fsck reads the bucket, however warm the package is", async ({ ownRegistry }) => {
  const registry = await ownRegistry();
  const { digest, name } = await registry.publish("acme", skillFiles(), { access: "open" });
  await bytesOf(registry.fetch(packageUrl(digest)));
  await damage(registry, digest, flipped);
  expect(await operator(registry).fails("admin fsck")).toContain(
    `damaged_package  @acme/${name}@1`,
  );
});

test("fsck rebuilds the search index and all else that follows from the records", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  await populate(registry);
  const project = operator(registry);
  const state = () =>
    Promise.all(
      [
        "/skills?q=zebras",
        "/skills?q=resumes",
        "/skills?q=ghost",
        "/skills",
        "/publishers/acme",
        "/skills/acme/secret/versions/1/contents",
      ].map((route) => registry.api(route)),
    );
  const before = await state();
  const idOf = (name) => `(SELECT shown_id FROM skills WHERE name = '${name}')`;
  for (const statement of [
    `DELETE FROM files WHERE package_id = (SELECT package_id FROM versions WHERE id = ${idOf("secret")})`,
    `UPDATE search SET description = 'ghost' WHERE rowid = ${idOf("secret")}`,
    "UPDATE skills SET shown_id = shown_id + 1 WHERE name = 'notes'",
    "DELETE FROM search WHERE publisher = 'mirror'",
    "INSERT INTO search (rowid, name, publisher, description) VALUES (9000, 'ghost', 'acme', '')",
    "UPDATE publishers SET used_bytes = 1 WHERE name = 'acme'",
  ]) {
    await registry.sql(statement);
  }
  await registry.writeObject("packages/00/9000.zip", Buffer.from("Left over."));

  const stray = "harmless stray_object packages/00/9000.zip";
  const defects = (state) =>
    [
      stray,
      ...[
        "stale_search_entry @acme/ghost",
        "wrong_file_index @acme/secret@1",
        "wrong_latest @acme/notes",
        "wrong_search_entry @acme/secret",
        "wrong_search_entry @mirror/shared",
        "wrong_usage @acme",
      ].map((defect) => `${state} ${defect}`),
    ].sort();
  expect(found(await project.json("admin fsck", { exits: 1 }))).toEqual(defects("broken"));
  expect(found(await project.json("admin fsck --repair"))).toEqual(defects("repaired"));
  expect(found(await project.json("admin fsck"))).toEqual([stray]);
  expect(await state()).toEqual(before);
});

test("a delete at any step of fsck is not taken for damage", async ({ ownRegistry }) => {
  const registry = await ownRegistry(FAULTY);
  const project = operator(registry);
  for (let at = 0; ; at++) {
    const { name } = await registry.publish("acme", skillFiles());
    const remove = () => registry.api(`/skills/acme/${name}`, { method: "DELETE" });
    const results = await interleaved(registry, at, () => project.json("admin fsck"), remove);
    if (!results) return expect(at).toBeGreaterThan(10);
    expect(results[0].defects).toEqual([]);
  }
});

test("only a package that is held can be written, and only with its own bytes", async ({
  registry,
}) => {
  const { digest, name } = await registry.publish("acme", skillFiles());
  const body = await bytesOf(registry.fetch(packageUrl(digest), registry));
  const put = (body, to = digest) =>
    registry.fetch(`/api/v1/admin/packages/${to.slice(7)}`, {
      token: registry.token,
      method: "PUT",
      body,
    });
  await refused(put(flipped(body)), 400, "bad_request");
  await refused(put(flipped(body), digestOf(flipped(body))), 400, "bad_request");
  await registry.api(`/skills/acme/${name}`, { method: "DELETE" });
  await refused(put(body), 404, "not_found");
});
