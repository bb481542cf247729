// What a host does behind its responses: recording fetches, delivering, and streaming an export.
import { Webhook } from "standardwebhooks";
import { Project } from "../support/cli.mjs";
import { startReceiver } from "../support/receiver.mjs";
import { expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { bytesOf } from "../support/replies.mjs";

async function publisherOf(registry, access = "open") {
  const publisher = unique("acme");
  const version = await registry.publish(publisher, skillFiles({ name: "notes" }), { access });
  const owner = await registry.account({ publisher, role: "owner" });
  const command = new Project({ registry, token: owner.token });
  return { publisher, version, owner, command, skill: `@${publisher}/notes` };
}

test("fetches reach the database with no further request, and at a clean stop", async ({
  ownRegistry,
  host,
}) => {
  const registry = await ownRegistry();
  const { version, owner } = await publisherOf(registry);
  const counts = async () =>
    (await registry.sql("SELECT count FROM fetches ORDER BY id")).map((row) => row.count);
  await bytesOf(registry.fetch(packageUrl(version.digest), owner));
  await expect.poll(counts).toEqual([1]);
  if (host !== "server") return;
  await bytesOf(registry.fetch(packageUrl(version.digest), owner));
  registry.child.kill("SIGTERM");
  await registry.exited;
  expect(await counts()).toEqual([2]);
});

test("deliveries verify, are retried, and do not wait for a receiver that hangs", async ({
  registry,
}) => {
  const { publisher, command } = await publisherOf(registry);
  let release;
  const hanging = new Promise((resolve) => (release = resolve));
  const slow = await startReceiver(() => hanging);
  const shaky = await startReceiver((_, count) => (count === 1 ? 500 : 200));
  const hook = `publisher webhook create ${publisher}`;
  const first = await command.json(`${hook} ${slow.url}`);
  const { id, secret } = await command.json(`${hook} ${shaky.url} --topic versions`);

  await registry.publish(publisher, skillFiles({ name: "second" }));
  await expect.poll(() => [slow.requests.length, shaky.requests.length > 0]).toEqual([1, true]);
  const list = (hook) => command.json(`publisher webhook deliveries ${publisher} ${hook}`);
  release(204);
  await expect.poll(() => shaky.requests.length).toBe(2);
  for (const { body, headers } of shaky.requests) {
    const data = { publisher, skill: "second", version: 1 };
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      type: "version.publish",
      data,
    });
    expect(headers["webhook-id"]).toBe(shaky.requests[0].headers["webhook-id"]);
    expect(() => new Webhook(first.secret).verify(body, headers)).toThrow();
  }

  const ping = await command.run(`publisher webhook ping ${publisher} ${id}`);
  expect(ping.stdout).toContain("arrived: it answered 200");
  expect((await list(id)).items).toMatchObject([
    { action: "webhook.ping" },
    { state: "delivered", attempts: 2 },
  ]);
});

test("an export of many pages is the same from the API and the command", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  await registry.sql(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 700)
    INSERT INTO audit_events (at, actor_id, action, subject, detail)
    SELECT '2026-01-01T00:00:00.000Z', 1, 'set.create', '@acme/+é' || i, '' FROM n`);
  const command = new Project({ registry, token: registry.token });
  for (const [format, lines] of [
    ["csv", 701],
    ["jsonl", 700],
  ]) {
    const route = `/api/v1/registry/audit?export=${format}`;
    const text = String(await bytesOf(registry.fetch(route, { token: registry.token })));
    expect(text.trimEnd().split("\n")).toHaveLength(lines);
    expect((await command.run(`audit --all --export ${format}`)).stdout).toBe(text);
  }
});

test("yank and delete first say who has the version, a publisher's agent included", async ({
  registry,
}) => {
  const { publisher, version, command, skill } = await publisherOf(registry, "private");
  const reader = await registry.account({ publisher });
  await new Project({ registry, token: reader.token }).run(`add ${skill}`);
  const { token } = await command.json(`agent create helper ${skill}`);
  await command.run(`agent move helper ${publisher}`);
  expect((await command.run(`agent list -p ${publisher}`)).stdout).toContain(`helper@${publisher}`);
  await bytesOf(registry.fetch(packageUrl(version.digest), { token }));

  for (const line of [`yank ${skill}@1 --block --reason bad`, `delete ${skill} --yes`]) {
    const { stderr } = await command.run(line);
    expect(stderr).toMatch(/^Fetched by 1 account and 1 agent, last on /);
    for (const part of [reader.name, `the agent helper of @${publisher}`, "from a cache"])
      expect(stderr).toContain(part);
  }
  expect((await command.json(`info ${skill}@1 --fetches`)).items).toHaveLength(2);
  const log = await command.run(`audit -p ${publisher} --action version.block --since 1h`);
  expect(log.stdout).toContain(`blocked ${skill}@1, which was available, because "bad".`);
});
