// A small registry with something in every column of every table, for backups and fixtures.
import { connectClient } from "./oauth.mjs";
import { bytesOf } from "./replies.mjs";
import { skillFiles } from "./skills.mjs";

/** Text that JSON, SQL or a line reader could trip over. */
const AWKWARD = 'Zählt "Zebras" \\ \'; -- 斑马を数える\u2028 🦓\nOn a second line.';

/** The rows that a sign-in with a provider, and a CI job, would leave. */
const FROM_OTHER_SERVERS = [
  `INSERT INTO identities (account_id, issuer, subject, label, linked, roles, sealed, created_at, confirmed_at)
   SELECT id, 'https://id.example', '1', 'ex@example.com', 1, '[{"publisher":"acme","role":"reader"}]',
     'c2VhbGVk', created_at, created_at FROM accounts WHERE name = 'ex'`,
  `INSERT INTO members (publisher_id, account_id, role, group_role, own_role, joined_at)
   SELECT 1, id, 'publisher', 'reader', 'publisher', created_at FROM accounts WHERE name = 'ex'`,
  "UPDATE ci_identities SET last_used_at = created_at",
  `INSERT INTO credentials (hash, kind, account_id, name, scopes, created_at, job)
   SELECT lower(hex(randomblob(32))), 'token', account_id, name, '["read"]', created_at,
     json_object('repository', repository, 'commit', '${"1".repeat(40)}', 'workflow', workflow)
   FROM ci_identities`,
  `UPDATE log_entries SET repository = 'https://git.example/skills', git_commit = '${"1".repeat(40)}'
   WHERE publisher = 'mirror' AND action = 'publish'`,
];

/** A webhook whose secret fits no key, so that no copy of this registry sends anything. */
const WEBHOOK = [
  `INSERT INTO webhooks (publisher_id, url, topics, salt, hash, created_by, created_at)
   SELECT id, 'https://hooks.example/in', '["reviews"]', 'salt', 'hash', 1, created_at
   FROM publishers WHERE name = 'mirror'`,
  `INSERT INTO deliveries
     (webhook_id, message, event, state, attempts, status, failure, created_at, attempted_at, next_at)
   SELECT 1, 'msg_' || key, json_object('id', e.id, 'at', at, 'actor', 'ada', 'action', action,
       'subject', subject, 'detail', detail), 'waiting', 1, iif(key, 500, NULL),
     iif(key, NULL, 'it cannot be reached'), at, at, '9000-01-01T00:00:00.000Z'
   FROM audit_events e, json_each('[0, 1]') WHERE e.id = 1`,
];

/** Fills an empty registry, and gives the secrets that it handed out. */
export async function populate(registry) {
  const owner = await registry.account({ name: "ada" });
  const as = ({ token }, route, json, method) =>
    registry.api(route, { token, json, ...(method && { method }) });
  await as(owner, "/publishers", { name: "acme" });
  await registry.api("/publishers/acme", { method: "PATCH", json: { quota: 5_000_000 } });
  const reader = await registry.account({ name: "bo", publisher: "acme", role: "reader" });
  const [buyer, stranger] = [
    await registry.account({ name: "cy" }),
    await registry.account({ name: "di" }),
  ];

  const publish = (skill, options) =>
    registry.publish("acme", skillFiles(skill), { token: owner.token, replace: true, ...options });
  for (const body of ["One.\n", "Two.\n", "Three.\n", "Four.\n"]) {
    const files = { "scripts/run.sh": "#!/bin/sh\n", "assets/é.bin": Buffer.from([0, 255]) };
    await publish({ name: "notes", description: AWKWARD, more: "license: MIT", body, files });
  }
  await as(owner, "/skills/acme/notes/versions/1", undefined, "DELETE");
  await as(owner, "/skills/acme/notes/versions/4/yank", { reason: AWKWARD }, "PUT");
  const requireReview = (on) =>
    as(owner, "/publishers/acme/settings", { require_review: on }, "PATCH");
  await requireReview(true);
  const secret = { name: "secret", more: "disable-model-invocation: true" };
  const source = {
    source_repository: "git@git.example:acme/skills",
    source_commit: "2".repeat(40),
  };
  const { review, digest } = await publish(secret, {
    access: "private",
    store_description: "Résumés, quietly.",
    note: AWKWARD,
    ...source,
  });
  await registry.api(`/reviews/${review}/approve`, { json: { digest } });
  const rejected = await publish(
    { ...secret, body: `Use ghp_${"Zq8x".repeat(3)}3kT9bWm2LcVd7RnYh5Gp1JsE.\n` },
    { ...source, allow_credentials: true },
  );
  await registry.api(`/reviews/${rejected.review}/reject`, { json: { reason: AWKWARD } });
  await publish(
    { name: "notes", body: "Waits.\n" },
    {
      access: "open",
      allow_withdrawn: true,
      note: AWKWARD,
      origin_repository: "https://git.example/notes",
      origin_commit: "3".repeat(40),
    },
  );
  await requireReview(false);
  await as(owner, "/skills/acme/notes/settings", { tags: ["git", "writing"] }, "PATCH");
  await publish({ name: "gone" });
  await as(reader, "/agents", { name: "left-behind", skills: [{ skill: "@acme/gone" }] });
  await as(owner, "/skills/acme/gone", undefined, "DELETE");
  await publish({ name: "shared" }, { access: "open", store_description: "For everyone." });
  await registry.publish("mirror", skillFiles({ name: "shared" }), {
    origin_repository: "https://git.example/skills.git",
    origin_ref: "main",
    origin_path: "skills/shared",
    origin_commit: "1".repeat(40),
  });
  await registry.api("/publishers/mirror/settings", {
    method: "PATCH",
    json: {
      default_access: "open",
      require_review: true,
      show_provenance: true,
      description: AWKWARD,
    },
  });
  await publish({ name: "opened", body: "Harmful.\n" });
  await publish({ name: "opened" }, { access: "open" });
  await as(
    owner,
    "/skills/acme/opened/versions/1/yank",
    { reason: "Harmful.", block: true },
    "PUT",
  );
  await registry.api(`/accounts/${(await registry.account({ name: "ex" })).name}`, {
    method: "PATCH",
    json: { disabled: true },
  });

  const request = await as(buyer, "/skills/acme/notes/requests", { message: AWKWARD });
  await as(owner, `/requests/${request.id}/grant`, { version: 2 });
  await as(stranger, "/skills/acme/notes/requests", {});
  await as(stranger, "/skills/acme/opened/requests", {});
  await as(owner, "/skills/acme/secret/grants", { to: { publisher: "mirror" } });
  await as(owner, "/publishers/acme/sets", {
    name: "starter",
    skills: [
      { skill: "@acme/notes", version: 3 },
      { skill: "@acme/shared", follow: true },
    ],
  });
  await as(owner, "/publishers/acme/grants", { to: { publisher: "mirror" }, set: "starter" });
  await as(owner, "/publishers/acme/grants", { to: { account: reader.name } });

  await as(owner, "/publishers/acme/ci", {
    name: "release",
    repository: "acme/skills",
    workflow: "release.yml",
    ref: "main",
    environment: "production",
    owner_id: "7",
  });
  for (const statement of FROM_OTHER_SERVERS) await registry.sql(statement);

  const century = 100 * 365 * 24 * 3600;
  await as(owner, "/tokens", { name: "ci", scopes: ["read"], expires_in: century });
  const revoked = await as(owner, "/tokens", { name: "lost", scopes: ["read"] });
  await as(owner, `/tokens/${revoked.id}`, undefined, "DELETE");
  const backups = await registry.api("/tokens", {
    json: { name: "backups", scopes: ["read", "manage"], expires_in: century },
  });
  const invitation = await as(owner, "/invitations", {
    publisher: "acme",
    role: "publisher",
    label: AWKWARD,
  });
  await registry.api("/invitations", { json: { account: stranger.name } });
  await registry.cookie(reader.token);

  const skills = [
    { skill: "@acme/notes", version: 2 },
    { skill: "@acme/secret", follow: true },
  ];
  const agent = await as(owner, "/agents", { name: "writer", skills });
  await as(backups, "/agents", { name: "caretaker" });
  const load = { jsonrpc: "2.0", id: 1, method: "prompts/get", params: { name: "notes" } };
  await bytesOf(registry.fetch("/mcp", { token: agent.token, json: load }));
  await connectClient(registry, backups, "caretaker");
  const connected = await connectClient(registry, owner, "writer");
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  await bytesOf(registry.fetch("/mcp", { token: connected.access_token, json: ping }));
  // Reading the fetches also writes them.
  await as(owner, "/skills/acme/notes/fetches");
  await as(owner, "/agents", { name: "shared@acme" });
  for (const statement of WEBHOOK) await registry.sql(statement);

  return {
    owner: owner.token,
    reader: reader.token,
    buyer: buyer.token,
    stranger: stranger.token,
    agent: agent.token,
    revoked: revoked.token,
    backups: backups.token,
    invitation: invitation.url.split("/").at(-1),
  };
}
