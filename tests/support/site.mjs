// Somebody else's site: static files on an origin of their own.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Serves `folder` with `headers`. Each form that is posted to it is added to `forms`. */
export async function serveSite(folder, headers = {}) {
  const forms = [];
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      forms.push(
        await new Response(await buffer(request), { headers: request.headers }).formData(),
      );
      return response.writeHead(204).end();
    }
    const { pathname } = new URL(request.url, "http://site");
    const file = path.join(folder, pathname === "/" ? "index.html" : pathname);
    const body = await readFile(file).catch(() => null);
    const type = TYPES[path.extname(file)] ?? "text/plain";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, forms };
}

export const htmlPage = (body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Site</title>` +
  `<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">` +
  `<main><h1>Site</h1>${body}</main>`;
