// The site's static files, served as Cloudflare serves them.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { Response } from "miniflare";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".ico": "image/x-icon",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/**
 * The bindings that front.mjs needs.
 * @param {string} folder
 */
export async function assetBindings(folder) {
  const names = existsSync(folder) ? await readdir(folder) : [];
  const rules = await headerRules(path.join(folder, "_headers"));

  /**
   * @param {import("miniflare").Request} request
   * @returns {Promise<Response>}
   */
  async function serve(request) {
    // No path traversal: URL parsing resolves every `..`, and nothing is decoded afterwards.
    const { pathname } = new URL(request.url);
    const body = await readFile(path.join(folder, pathname)).catch(() => null);
    if (!body) return new Response(null, { status: 404 });
    const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
    const headers = new Headers({
      "Content-Type": TYPES[path.extname(pathname)] ?? "application/octet-stream",
      "Cache-Control": "public, max-age=0, must-revalidate",
      ETag: etag,
    });
    for (const { pattern, name, value } of rules) {
      if (pattern.test(pathname)) headers.set(name, value);
    }
    const fresh = request.headers.get("If-None-Match")?.includes(etag);
    return new Response(fresh ? null : body, { status: fresh ? 304 : 200, headers: [...headers] });
  }

  return { roots: names.filter((name) => name !== "_headers"), serve };
}

/**
 * Reads Cloudflare's `_headers` file: a path with at most one `*`, then its headers, indented.
 * @param {string} file
 * @returns {Promise<{pattern: RegExp, name: string, value: string}[]>}
 */
async function headerRules(file) {
  const text = existsSync(file) ? await readFile(file, "utf8") : "";
  return [...text.matchAll(/^(\/\S*)\s*\n((?:[ \t]+.*\n?)+)/gm)].flatMap(
    ([, glob = "", lines = ""]) => {
      const pattern = new RegExp(`^${glob.replaceAll(".", "\\.").replace("*", ".*")}$`);
      const headers = [...lines.matchAll(/^\s+([\w-]+):\s*(.*\S)/gm)];
      return headers.map(([, name = "", value = ""]) => ({ pattern, name, value }));
    },
  );
}
