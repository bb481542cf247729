// Packages as the host streams and compresses them, and as other programs read them.
import { createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { oracleDigest, output, scratch, writeFile, writeFolder } from "../support/disk.mjs";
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

test("a published skill has the digest that the oracle computes", async ({ registry }) => {
  const files = skillFiles({ name: "notes", files: { "references/é.md": "Style.\n" } });
  const { digest } = await registry.publish(unique("acme"), files);
  expect(digest).toBe(oracleDigest(writeFolder("notes", files)));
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
