// What the tests of the transparency log share: a large log, and a registry that lies.
import { once } from "node:events";
import http from "node:http";

/** Gives a skill further versions by SQL, each with the package of its first. */
export function addVersions(registry, name, count) {
  return registry.sql(
    `WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < ?2)
     INSERT INTO versions (skill_id, number, digest, package_id, size, description,
       instructions_only, capabilities, tokens, hosts, published_by, published_at)
     SELECT skill_id, (SELECT max(number) FROM versions WHERE skill_id = s.id) + n, digest, package_id,
       size, '', instructions_only, capabilities, tokens, '{}', published_by, published_at
     FROM skills s CROSS JOIN versions v ON v.skill_id = s.id AND v.number = 1 CROSS JOIN n
     WHERE s.name = ?1`,
    name,
    count,
  );
}

/**
 * One address on loopback for whichever registry is `behind` it. `requests` has each path, and
 * `lie(path, bytes)` may return another reply, as `{status, body}`.
 */
export async function startFront(behind) {
  const front = { behind, requests: [], lie: () => undefined };
  const server = http.createServer(async (request, response) => {
    const { url, method, headers } = request;
    front.requests.push(url);
    const reply = await fetch(front.behind.url + url, {
      method,
      headers: headers.authorization ? { Authorization: headers.authorization } : {},
    });
    const bytes = Buffer.from(await reply.arrayBuffer());
    const { status = reply.status, body = bytes } = front.lie(url, bytes) ?? {};
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(front, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A lie that edits each answer of `/log/proofs`. */
export const editingProofs = (edit) => (path, bytes) => {
  if (!path.startsWith("/log/proofs")) return undefined;
  const answer = JSON.parse(bytes);
  edit(answer);
  return { body: JSON.stringify(answer) };
};

/** Cuts the log down to `size` entries, as its operator could. */
export async function cutLog(registry, size) {
  await registry.sql("DELETE FROM log_entries WHERE id > ?", size);
  await registry.sql("DELETE FROM log_tree WHERE position >= ?", size);
}

/** Gives `@acme/notes@2` the package that was published last, and leaves the log as it is. */
export function swapDigest(registry) {
  return registry.sql(`UPDATE versions SET (digest, package_id, size) =
    (SELECT digest, package_id, size FROM versions ORDER BY id DESC LIMIT 1)
    WHERE skill_id = (SELECT min(id) FROM skills WHERE name = 'notes') AND number = 2`);
}
