// Requests for access, grants, and the audit log.
import { expect, packageUrl, skillFiles, test, unique } from "../support/registry.mjs";
import { refused, statusOf } from "../support/replies.mjs";

async function offer(registry) {
  const [publisher, name] = [unique("acme"), unique("notes")];
  const publish = (body) =>
    registry.publish(publisher, skillFiles({ name, body }), { replace: true });
  const first = await publish("One.");
  const [seller, buyer] = [
    await registry.account({ publisher, role: "publisher" }),
    await registry.account(),
  ];
  const reads = async ({ digest }) =>
    (await statusOf(registry.fetch(packageUrl(digest), buyer))) === 200;
  return { publisher, publish, first, seller, buyer, reads, skill: `/skills/${publisher}/${name}` };
}

test("a request is granted, survives a replace, is revoked, and all of it is on record", async ({
  registry,
}) => {
  const { publisher, publish, first, seller, buyer, reads, skill } = await offer(registry);
  const ask = (message) =>
    registry.fetch(`/api/v1${skill}/requests`, { ...buyer, json: { message } });
  await ask("Please.");
  const { id } = await (await ask("For our <team>.")).json();
  const inbox = await registry.api(`/publishers/${publisher}/requests?status=pending`, seller);
  expect(inbox.items).toMatchObject([{ id, account: buyer.name, message: "For our <team>." }]);
  expect(await reads(first)).toBe(false);

  expect(await registry.api(`/requests/${id}/grant`, { ...seller, json: {} })).toMatchObject({
    status: "granted",
  });
  expect([await reads(first), await reads(await publish("Two."))]).toEqual([true, true]);
  await refused(ask(""), 409, "already_allowed");
  await refused(
    registry.fetch(`/api/v1/requests/${id}/decline`, { ...seller, json: {} }),
    409,
    "already_decided",
  );

  const [grant] = (await registry.api(`${skill}/grants`, seller)).items;
  expect(grant).toMatchObject({
    to: { account: buyer.name },
    version: null,
    granted_by: seller.name,
  });
  await registry.api(`${skill}/grants/${grant.id}`, { ...seller, method: "DELETE" });
  expect(await reads(first)).toBe(false);
  expect((await registry.api("/requests", buyer)).items).toMatchObject([{ id, status: "revoked" }]);

  const again = await (await ask("Once more?")).json();
  await registry.api(`/requests/${again.id}/decline`, { ...seller, json: {} });
  expect(await reads(first)).toBe(false);
  await registry.api(skill, { ...seller, method: "DELETE" });

  const log = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await registry.api(
      `/publishers/${publisher}/audit?limit=3&cursor=${cursor}`,
      seller,
    );
    log.unshift(...page.items.map((it) => `${it.actor} ${it.action}`).reverse());
    cursor = page.next_cursor;
  }
  const by = (...actions) => actions.map((action) => `${seller.name} ${action}`);
  expect(log).toEqual([
    "operator version.publish",
    "operator invitation.create",
    ...by("member.join", "token.create", "grant.create"),
    "operator version.publish",
    ...by("grant.revoke", "request.decline", "skill.delete"),
  ]);
});

test("a grant for one version opens that one alone", async ({ registry }) => {
  const { publish, first, buyer, reads, skill } = await offer(registry);
  const second = await publish("Two.");
  const { id } = await registry.api(`${skill}/requests`, { ...buyer, json: {} });
  const grant = { json: { to: { account: buyer.name }, version: 1 } };
  expect(await registry.api(`${skill}/grants`, grant)).toEqual(
    await registry.api(`${skill}/grants`, grant),
  );
  expect([await reads(first), await reads(second)]).toEqual([true, false]);
  expect((await registry.api("/requests", buyer)).items).toMatchObject([{ id, status: "pending" }]);
  expect(await registry.api(skill, buyer)).toMatchObject({
    readable: false,
    readable_versions: [1],
  });
  await refused(registry.fetch(`/api/v1${skill}/diff?from=1&to=2`, buyer), 404, "not_found");
});

test("a grant to a publisher follows its members", async ({ registry }) => {
  const { first, buyer, reads, skill } = await offer(registry);
  const { name } = await registry.api("/publishers", { json: { name: unique("partner") } });
  await registry.api(`${skill}/grants`, { json: { to: { publisher: `@${name}` } } });
  expect(await reads(first)).toBe(false);
  const { url } = await registry.api("/invitations", { json: { publisher: name } });
  await registry.api("/join", { ...buyer, json: { invitation: url } });
  expect(await reads(first)).toBe(true);
  await registry.api(`/publishers/${name}/members/${buyer.name}`, { method: "DELETE" });
  expect(await reads(first)).toBe(false);
});

test("a grant names someone and something that exist, and is revoked only through its own skill", async ({
  registry,
}) => {
  const [ours, theirs] = [await offer(registry), await offer(registry)];
  const grant = (json) => registry.fetch(`/api/v1${ours.skill}/grants`, { ...ours.seller, json });
  const to = { account: ours.buyer.name };
  await refused(grant({ to: { account: "nobody" } }), 404, "unknown_name");
  await refused(grant({ to, version: 2 }), 404, "not_found");
  const { id } = await (await grant({ to })).json();
  await refused(
    registry.fetch(`/api/v1${theirs.skill}/grants/${id}`, { ...theirs.seller, method: "DELETE" }),
    404,
    "not_found",
  );
});
