// Fetching a package, its files and its other forms.
import { createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { oracleDigest, output, scratch, writeFile } from "../support/disk.mjs";
import { digestOf, expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { bytesOf, refused, statusOf } from "../support/replies.mjs";

const PLAIN = { "Accept-Encoding": "identity" };

for (const [kind, size] of [
  ["small", 100],
  ["large", 2_000_000],
]) {
  test(`a ${kind} package has validators, 304, ranges and HEAD`, async ({ registry }) => {
    const files = skillFiles({ files: { "a.bin": randomBytes(size) } });
    const { digest } = await registry.publish(unique("acme"), files, { access: "open" });
    const get = (headers, method) =>
      registry.fetch(packageUrl(digest), { method, headers: { ...PLAIN, ...headers } });
    const bytes = await bytesOf(get({}, "GET"));
    expect(digestOf(bytes)).toBe(digest);
    for (const method of ["GET", "HEAD"]) {
      const response = await get({}, method);
      expect(Object.fromEntries(response.headers)).toMatchObject({
        "content-type": "application/zip",
        "content-length": `${bytes.length}`,
        "cache-control": "public, max-age=50",
        etag: `"${digest}"`,
        "repr-digest": `sha-256=:${createHash("sha256").update(bytes).digest("base64")}:`,
      });
      expect((await bytesOf(response)).length).toBe(method === "GET" ? bytes.length : 0);
    }
    expect(await statusOf(get({ "If-None-Match": `"x", W/"${digest}"` }, "GET"))).toBe(304);

    const part = await get({ Range: "bytes=10-19", "If-Range": `"${digest}"` }, "GET");
    expect([part.status, part.headers.get("Content-Range")]).toEqual([
      206,
      `bytes 10-19/${bytes.length}`,
    ]);
    expect(await bytesOf(part)).toEqual(bytes.subarray(10, 20));
    expect(await bytesOf(get({ Range: "bytes=-5" }, "GET"))).toEqual(bytes.subarray(-5));
    expect(await statusOf(get({ Range: "bytes=0-1", "If-Range": '"other"' }, "GET"))).toBe(200);
    await refused(get({ Range: `bytes=${bytes.length}-` }, "GET"), 416, "range_not_satisfiable");
  });

  test(`a ${kind} package is compressed for a client that accepts it`, async ({ registry }) => {
    const files = skillFiles({ body: "Words. ".repeat(200 + size / 10) });
    const { digest } = await registry.publish(unique("acme"), files, { access: "open" });
    for (const [accepted, encoding] of [
      ["gzip, br", "gzip"],
      ["gzip;q=0", null],
      ["identity", null],
      ["gzip", "gzip"],
    ]) {
      const response = await registry.fetch(packageUrl(digest), {
        headers: { "Accept-Encoding": accepted },
      });
      expect(response.headers.get("Content-Encoding"), accepted).toBe(encoding);
      expect(response.headers.get("Vary")).toBe("Accept-Encoding");
      expect(digestOf(await bytesOf(response))).toBe(digest);
    }
    const part = await registry.fetch(packageUrl(digest), { headers: { Range: "bytes=0-1200" } });
    expect([part.status, part.headers.get("Content-Encoding")]).toEqual([206, null]);
  });
}

test("one file comes back exactly, and never as active content", async ({ registry }) => {
  const files = {
    "a.html": "<script>alert(1)</script>",
    "assets/é 100%#?.svg": "<svg/>",
    "b.bin": Buffer.from([0, 255]),
    empty: "",
  };
  const { digest } = await registry.publish(unique("acme"), skillFiles({ files }));
  const get = (path, headers) =>
    registry.fetch(packageUrl(digest, path), { token: registry.token, headers });
  for (const [path, content] of Object.entries(files)) {
    const response = await get(path.normalize("NFD").split("/").map(encodeURIComponent).join("/"));
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-type": path === "b.bin" ? "application/octet-stream" : "text/plain; charset=utf-8",
      "content-security-policy": expect.stringContaining("sandbox"),
      "x-content-type-options": "nosniff",
      "cache-control": "private, no-store",
    });
    expect(await bytesOf(response)).toEqual(Buffer.from(content));
  }
  expect(`${await bytesOf(get("a.html", { Range: "bytes=1-6" }))}`).toBe("script");
  for (const path of ["missing", "assets", "A.html", "..%2Fa.html"])
    await refused(get(path), 404, "not_found");
});

test("tar unpacks the .tar.gz to a folder with the same digest", async ({ registry }) => {
  const big = randomBytes(700_000);
  const files = skillFiles({
    name: "notes",
    files: { [`references/${"é".repeat(100)}.md`]: "A.", big, empty: "" },
  });
  const { publisher, digest } = await registry.publish(unique("acme"), files, { access: "open" });
  const response = await registry.fetch(
    `/api/v1/skills/${publisher}/notes/versions/1/package.tar.gz`,
  );
  expect(response.headers.get("Content-Disposition")).toContain("notes-1.tar.gz");
  const folder = scratch();
  output("tar", ["-xzf", writeFile("notes.tar.gz", await bytesOf(response)), "-C", folder]);
  expect(oracleDigest(`${folder}/notes`)).toBe(digest);
  expect(readFileSync(`${folder}/notes/big`).equals(big)).toBe(true);
});

test("the contents are the frontmatter, the body, the files and the report", async ({
  registry,
}) => {
  const files = skillFiles({
    name: "notes",
    description: "D.",
    more: "version: 1",
    files: { "scripts/a": "#!/bin/sh\n" },
  });
  const { publisher, digest } = await registry.publish(unique("acme"), files);
  expect(await registry.api(`/skills/${publisher}/notes/versions/1/contents`)).toMatchObject({
    digest,
    frontmatter: 'name: notes\ndescription: "D."\nversion: 1\n',
    body: "List the changes.",
    files: [
      { path: "SKILL.md", group: "other" },
      { path: "scripts/a", group: "scripts", size: 10, digest: digestOf("#!/bin/sh\n") },
    ],
    report: {
      digest,
      findings: expect.arrayContaining([expect.objectContaining({ rule: "unknown-field" })]),
      hosts: { ziggs: { verdict: "rejects" } },
    },
  });
});

test("a diff names each changed file, and says why it leaves out any lines", async ({
  registry,
}) => {
  const publisher = unique("acme");
  const many = Object.fromEntries(
    Array.from({ length: 51 }, (_, index) => [`z/${100 + index}`, "z\n"]),
  );
  const versions = [
    { changed: "a\nb\n", gone: "x\n", image: "\0a", same: "s\n" },
    { changed: "a\nc\n", huge: "\n".repeat(100_001), image: "\0b", same: "s\n", ...many },
  ];
  for (const files of versions)
    await registry.publish(publisher, skillFiles({ name: "notes", files }), { replace: true });
  const diff = async (query) =>
    (await registry.api(`/skills/${publisher}/notes/diff?${query}`)).files;
  const files = await diff("from=1&to=2");
  const lines = [
    { kind: "same", old: 1, new: 1, text: "a\n" },
    { kind: "removed", old: 2, new: null, text: "b\n" },
    { kind: "added", old: null, new: 2, text: "c\n" },
  ];
  expect(files.slice(0, 4)).toMatchObject([
    { path: "changed", change: "modified", hunks: [{ lines }], omitted: null },
    { path: "gone", change: "removed", old_size: 2, new_size: null },
    { path: "huge", change: "added", omitted: "too_large" },
    { path: "image", omitted: "binary" },
  ]);
  expect(files.at(-1)).toMatchObject({ path: "z/150", omitted: "no_room" });
  expect(await diff("from=1&to=2&path=z/150")).toMatchObject([
    { hunks: [{ lines: [{ text: "z\n" }] }] },
  ]);
  expect(await diff("from=2&to=2")).toEqual([]);
});
