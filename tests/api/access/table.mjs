// Every route, with the rule for who may use it and what a request to it needs.
//
// The second part of a row takes the world and the caller, and gives path parameters, `query`, and
// `json`, `form` or `body`. It runs for each allowed caller, and once for all refused ones.
import { approvedGrant, authorizationQuery, startLogin } from "../../support/oauth.mjs";
import { skillFiles, tarGz, unique } from "../../support/registry.mjs";
import { bytesOf } from "../../support/replies.mjs";
import {
  account,
  anyone,
  asker,
  contents,
  discovery,
  listing,
  nobody,
  openOnly,
  operator,
  role,
  signedIn,
  viewer,
} from "./rules.mjs";
import { markedSkill } from "./world.mjs";

const [member, publishing, managing, owning] = [
  role("reader", "read"),
  role("publisher", "publish"),
  role("publisher", "manage"),
  role("owner", "manage"),
];
/** Someone else's id looks like one that does not exist. */
const [answering, withdrawing] = [role("publisher", "manage", 404), role("owner", "manage", 404)];

const mayChange = {
  ...publishing,
  refusal: (caller) => publishing.refusal(caller) && managing.refusal(caller),
};
const keeper = account("manage", (caller) => caller.scopes.includes("read"));
const curating = {
  ...managing,
  refusal: (caller) => managing.refusal(caller) ?? keeper.refusal(caller),
};
const reviewing = role("publisher", "read", 404);
const readingUpload = { ...reviewing, reveals: true };
const deciding = {
  ...answering,
  refusal: (caller) => keeper.refusal(caller) ?? answering.refusal(caller),
};
const retracting = role("publisher", "publish", 404);
const administrator = operator();
const NO_BACKUP = `sha256:${"0".repeat(64)}`;
const agentsOnly = { ...anyone, refusal: (caller) => (caller.name ? 403 : 401) };
const unfeatured = { ...anyone, refusal: () => 404 };

const given = (parts) => () => parts;
const sending = (kind, make) => async (world, caller) => ({ [kind]: await make(world, caller) });
const both =
  (...makers) =>
  async (world, caller) => {
    const parts = {};
    for (const make of makers) Object.assign(parts, await make(world, caller));
    return parts;
  };

const newSkill = (world) => world.newSkill();
const newRequest = async (world) => ({ id: (await world.newRequest()).id });
const newGrant = async (world) => ({
  id: (await world.grant({ account: (await world.registry.account()).name })).id,
});
const thePublisher = ({ publisher }) => ({ publisher });
const newReview = (world) => world.newReview();
const ownReview = (world, caller) => world.newReview(caller);
/** A refused form shows its page again, with the upload, to a caller who may read it. */
const PLAIN = (name) => skillFiles({ name });
const approval = (kind, files) => async (world) => {
  const { id, digest } = await world.newReview(undefined, files);
  return { id, [kind]: { digest } };
};
const rejection = (kind, files) => async (world) => ({
  ...(await world.newReview(undefined, files)),
  [kind]: { reason: "No." },
});
const theSet = ({ set }) => ({ set });
const newSet = async (world) => ({ set: await world.newSet() });
/** Not the world's own skill, since a refusal may repeat the address. */
const setMember = async (world) => {
  const [set, { name }] = [await world.newSet(), await world.newSkill()];
  await world.team(`/sets/${set}/skills`, {
    json: { skills: [{ skill: `@${world.publisher}/${name}` }] },
  });
  return { set, skill: name };
};
const newSetGrant = async (world) => ({
  id: (await world.team("/grants", { json: { to: { account: await outsider(world) } } })).id,
});
const hookTo = ({ receiver }) => ({ url: receiver, topics: ["reviews"] });
const noHooks = async (world) => {
  for (const { id } of (await world.team("/webhooks")).items)
    await world.team(`/webhooks/${id}`, { method: "DELETE" });
  return {};
};
const newHook = both(noHooks, async (world) => ({
  id: (await world.team("/webhooks", { json: hookTo(world) })).id,
}));
const newDelivery = async (world) => {
  const { id } = await newHook(world);
  return { id, delivery: (await world.team(`/webhooks/${id}/ping`, { json: {} })).id };
};
const newMember = async ({ registry, publisher }) => ({
  account: (await registry.account({ publisher })).name,
});
const invite = (world, json) => world.registry.api("/invitations", { json });
const teamLink = async (world) => ({
  id: (await invite(world, { publisher: world.publisher })).id,
});
const plainLink = async (world) => {
  const { id, url } = await invite(world, {});
  return { id, secret: url.split("/").at(-1) };
};
const ownToken = async ({ registry, callers }, caller) => {
  const json = { name: "spare", scopes: ["read"] };
  return {
    id: (await registry.api("/tokens", { token: (caller ?? callers.owner).token, json })).id,
  };
};
const ownSession = async ({ registry, callers }, caller) => {
  const { token } = caller ?? callers.owner;
  await registry.cookie(token);
  return { id: (await registry.api("/sessions", { token })).items[0].id };
};
const ownAgent = async (world, caller) => ({ agent: (await world.newAgent(caller)).name });
const ownGrant = async (world, caller = world.callers.owner) => {
  const { agent } = await ownAgent(world, caller);
  return { agent, grant: await approvedGrant(world.registry, caller, agent) };
};
const ownConnection = async (world, caller = world.callers.owner) => {
  const { agent } = await ownGrant(world, caller);
  const { items } = await world.registry.api(`/agents/${agent}/connections`, caller);
  return { agent, id: items[0].id };
};
const clientRequest = sending("query", ({ registry }) => authorizationQuery(registry));
const waitingLogin = async ({ registry }) => ({
  query: `user_code=${(await startLogin(registry)).user_code}`,
});
const commonSkill = ({ common: { publisher, name } }) => ({ publisher, name });
const bySkill = (world) => ({ skill: world.name });
const outsider = async (world) => (await world.registry.account()).name;
const toOutsider = sending("form", async (world) => ({ to: await outsider(world) }));
const newName = () => ({ name: unique("new") });
const someToken = (world) => ({ token: world.callers.stranger.token });
const compared = given({ query: "from=1&to=2" });
const ofPublisher = (world) => ({ query: `publisher=${world.publisher}` });
/** These would end the caller's session, which later rows still need. */
const noCookie = given({ bearer: true });

const unconfigured = [unfeatured, given({ provider: "oidc" })];
const newIdentity = async ({ registry }) => {
  const { name } = await registry.account();
  const [{ id }] = await registry.sql(
    `INSERT INTO identities (account_id, issuer, subject, label, linked, roles, created_at)
     SELECT id, 'https://id.example', name, name, 1, '[]', created_at FROM accounts WHERE name = ?
     RETURNING id`,
    name,
  );
  return { id };
};
const ciFields = () => ({ ...newName(), repository: "acme/skills", workflow: "release.yml" });
const newCi = async (world) => ({ identity: (await world.team("/ci", { json: ciFields() })).name });
/** It hands out read and publish, so it needs those scopes too. */
const trusting = {
  ...owning,
  refusal: (caller) =>
    owning.refusal(caller) ?? member.refusal(caller) ?? publishing.refusal(caller),
};

const SKILL = "/api/v1/skills/{publisher}/{name}";
const PUBLISHER = "/api/v1/publishers/{publisher}";
const AGENT = "/api/v1/agents/{agent}";
const PAGE = "/@{publisher}/{name}";
const LINK = "/agents/{agent}/skills/{publisher}/{name}";
const TEAM = "/publishers/{publisher}";

export const TABLE = {
  "GET /api/v1/skills": [anyone, ofPublisher],
  [`GET ${SKILL}`]: [listing],
  [`GET ${SKILL}/versions/{version}`]: [listing],
  [`POST ${PUBLISHER}/unchanged`]: [publishing, given({ json: { digests: [NO_BACKUP] } })],
  [`POST ${PUBLISHER}/skills`]: [
    publishing,
    (world) => ({ query: `access=${world.level}`, body: tarGz(markedSkill(unique("new"), 1)) }),
  ],
  [`GET ${SKILL}/settings`]: [publishing],
  [`PATCH ${SKILL}/settings`]: [publishing, sending("json", (world) => ({ access: world.level }))],
  [`PUT ${SKILL}/versions/{version}/yank`]: [
    publishing,
    given({ version: 1, json: { reason: "Old." } }),
  ],
  [`GET ${SKILL}/fetches`]: [managing],
  [`GET ${SKILL}/fetches/summary`]: [mayChange],
  [`DELETE ${SKILL}/versions/{version}/yank`]: [publishing, given({ version: 1 })],
  [`DELETE ${SKILL}/versions/{version}`]: [managing, newSkill],
  [`DELETE ${SKILL}`]: [managing, newSkill],

  "GET /packages/{hex}.zip": [contents],
  "GET /packages/{hex}/{path}": [contents],
  [`GET ${SKILL}/versions/{version}/package.tar.gz`]: [contents],
  [`GET ${SKILL}/versions/{version}/contents`]: [contents],
  [`GET ${SKILL}/diff`]: [contents, compared],

  [`PUT ${SKILL}/binding`]: [owning, given({ json: {} })],
  [`GET ${PUBLISHER}/reviews`]: [role("publisher", "read")],
  "GET /api/v1/reviews/{id}": [reviewing, newReview],
  "GET /api/v1/reviews/{id}/changes": [readingUpload, newReview],
  "GET /api/v1/reviews/{id}/package.zip": [readingUpload, newReview],
  "POST /api/v1/reviews/{id}/approve": [deciding, approval("json")],
  "POST /api/v1/reviews/{id}/reject": [deciding, rejection("json")],
  "POST /api/v1/reviews/{id}/withdraw": [retracting, ownReview],

  [`POST ${SKILL}/requests`]: [asker, given({ json: {} })],
  "GET /api/v1/requests": [account("read")],
  [`GET ${PUBLISHER}/requests`]: [managing],
  "POST /api/v1/requests/{id}/grant": [answering, newRequest],
  "POST /api/v1/requests/{id}/decline": [answering, newRequest],
  [`GET ${SKILL}/grants`]: [managing],
  [`POST ${SKILL}/grants`]: [
    managing,
    sending("json", async (world) => ({ to: { account: await outsider(world) } })),
  ],
  [`DELETE ${SKILL}/grants/{id}`]: [managing, newGrant],

  [`GET ${PUBLISHER}/sets`]: [anyone],
  [`POST ${PUBLISHER}/sets`]: [curating, sending("json", newName)],
  [`GET ${PUBLISHER}/sets/{set}`]: [listing, theSet],
  [`DELETE ${PUBLISHER}/sets/{set}`]: [curating, newSet],
  [`POST ${PUBLISHER}/sets/{set}/skills`]: [
    curating,
    both(
      newSet,
      sending("json", ({ publisher, name }) => ({
        skills: [{ skill: `@${publisher}/${name}`, version: 1 }],
      })),
    ),
  ],
  [`DELETE ${PUBLISHER}/sets/{set}/skills/{skill}`]: [curating, setMember],
  [`GET ${PUBLISHER}/grants`]: [managing],
  [`POST ${PUBLISHER}/grants`]: [
    managing,
    sending("json", async (world) => ({ to: { account: await outsider(world) }, set: world.set })),
  ],
  [`DELETE ${PUBLISHER}/grants/{id}`]: [managing, newSetGrant],

  "GET /api/v1/agents": [account("read")],
  "POST /api/v1/agents": [keeper, sending("json", newName)],
  [`GET ${AGENT}`]: [account("read"), ownAgent],
  [`DELETE ${AGENT}`]: [keeper, ownAgent],
  [`POST ${AGENT}/token`]: [keeper, ownAgent],
  [`POST ${AGENT}/move`]: [owning, both(ownAgent, sending("json", thePublisher))],
  [`POST ${AGENT}/skills`]: [
    keeper,
    both(
      ownAgent,
      sending("json", (world) => ({ skill: world.commonSkill, follow: true })),
    ),
  ],
  [`PUT ${AGENT}/skills`]: [keeper, both(ownAgent, given({ json: { skills: [] } }))],
  [`DELETE ${AGENT}/skills/{publisher}/{name}`]: [keeper, both(ownAgent, commonSkill)],
  [`GET ${AGENT}/loads`]: [account("read"), ownAgent],
  [`GET ${AGENT}/connections`]: [account("read"), ownAgent],
  [`DELETE ${AGENT}/connections/{id}`]: [keeper, ownConnection],
  [`GET ${AGENT}/marketplace.json`]: [account("read"), ownAgent],
  [`GET ${SKILL}/agents`]: [mayChange],
  "POST /mcp": [agentsOnly, given({ json: { jsonrpc: "2.0", id: 1, method: "prompts/list" } })],

  "GET /.well-known/oauth-protected-resource/mcp": [anyone],
  "GET /.well-known/oauth-authorization-server": [anyone],
  "POST /oauth/register": [anyone, given({ json: { redirect_uris: ["https://app.example/"] } })],
  "POST /oauth/device": [anyone, given({ form: { client_id: "skillpin" } })],
  "POST /oauth/token": [anyone, sending("form", async (world) => (await ownGrant(world)).grant)],
  "POST /oauth/revoke": [anyone, given({ form: { token: "skr_ended_long-ago" } })],

  "GET /.well-known/agent-skills/index.json": [anyone],
  "GET /.well-known/skills/index.json": [anyone],
  "GET /.well-known/skills/{skill}/{path}": [unfeatured, bySkill],
  "GET /@{publisher}/.well-known/agent-skills/index.json": [anyone],
  "GET /@{publisher}/.well-known/skills/index.json": [discovery],
  "GET /@{publisher}/.well-known/skills/{skill}/{path}": [openOnly, bySkill],
  [`GET ${PAGE}/.well-known/agent-skills/index.json`]: [openOnly],
  [`GET ${PAGE}/.well-known/skills/index.json`]: [openOnly],
  [`GET ${PAGE}/.well-known/skills/{skill}/{path}`]: [openOnly, bySkill],
  "GET /@{publisher}/marketplace.json": [anyone],

  "GET /api/v1/publishers": [signedIn],
  "POST /api/v1/publishers": [account("manage"), sending("json", newName)],
  [`GET ${PUBLISHER}`]: [anyone],
  [`PATCH ${PUBLISHER}`]: [operator(), given({ json: {} })],
  [`PATCH ${PUBLISHER}/settings`]: [owning, given({ json: { default_access: "private" } })],
  [`GET ${PUBLISHER}/members`]: [member],
  [`PATCH ${PUBLISHER}/members/{account}`]: [
    owning,
    both(newMember, given({ json: { role: "owner" } })),
  ],
  [`DELETE ${PUBLISHER}/members/{account}`]: [owning, newMember],
  [`GET ${PUBLISHER}/audit`]: [managing],

  [`GET ${PUBLISHER}/webhooks`]: [owning],
  [`POST ${PUBLISHER}/webhooks`]: [owning, both(noHooks, sending("json", hookTo))],
  [`DELETE ${PUBLISHER}/webhooks/{id}`]: [owning, newHook],
  [`POST ${PUBLISHER}/webhooks/{id}/secret`]: [owning, newHook],
  [`POST ${PUBLISHER}/webhooks/{id}/ping`]: [owning, newHook],
  [`GET ${PUBLISHER}/webhooks/{id}/deliveries`]: [owning, newDelivery],
  [`POST ${PUBLISHER}/webhooks/{id}/deliveries/{delivery}/redeliver`]: [owning, newDelivery],

  "POST /api/v1/ci/token": [nobody, given({ json: { token: "a.b.c" } })],
  [`GET ${PUBLISHER}/ci`]: [managing],
  [`POST ${PUBLISHER}/ci`]: [trusting, sending("json", ciFields)],
  [`DELETE ${PUBLISHER}/ci/{identity}`]: [owning, newCi],

  "GET /api/v1/me": [signedIn],
  "POST /api/v1/session": [anyone, sending("json", someToken)],
  "DELETE /api/v1/session": [anyone],
  "POST /api/v1/join": [
    anyone,
    sending("json", async (world) => ({
      ...newName(),
      invitation: (await plainLink(world)).secret,
    })),
  ],
  "GET /api/v1/accounts": [operator()],
  "PATCH /api/v1/accounts/{account}": [
    operator(),
    both(newMember, given({ json: { disabled: true } })),
  ],
  "GET /api/v1/identities": [account("manage")],
  "DELETE /api/v1/identities/{id}": [operator(), newIdentity],
  "GET /api/v1/sessions": [account("manage")],
  "DELETE /api/v1/sessions/{id}": [account("manage"), ownSession],
  "GET /api/v1/audit": [account("manage")],
  "GET /api/v1/tokens": [account("manage")],
  "POST /api/v1/tokens": [account("manage"), given({ json: { name: "more", scopes: ["read"] } })],
  "DELETE /api/v1/tokens/{id}": [account("manage"), ownToken],
  "GET /api/v1/invitations": [owning, ofPublisher],
  "POST /api/v1/invitations": [owning, sending("json", ({ publisher }) => ({ publisher }))],
  "DELETE /api/v1/invitations/{id}": [withdrawing, teamLink],

  "GET /api/v1/registry": [anyone],
  "GET /api/v1/registry/audit": [administrator],
  "GET /log/key": [anyone],
  "GET /log/checkpoint": [anyone],
  "GET /log/tile/{tile}": [anyone, given({ tile: "entries/000.p/2" })],
  "GET /log/proofs": [
    anyone,
    ({ publisher, name }) => ({ query: `versions=@${publisher}/${name}@2` }),
  ],
  [`GET ${PUBLISHER}/log`]: [member],
  [`GET ${PUBLISHER}/log/secret`]: [member],
  "POST /api/v1/admin/log/key": [operator()],
  "GET /api/v1/health": [anyone],
  "GET /api/v1/openapi.json": [anyone],

  "GET /api/v1/admin/records": [administrator],
  "PUT /api/v1/admin/restore": [
    { ...administrator, refusal: (caller) => administrator.refusal(caller) ?? 409 },
    given({ json: { format: 1, backup: NO_BACKUP, records: 1 } }),
  ],
  "POST /api/v1/admin/restore/records": [
    { ...administrator, refusal: (caller) => administrator.refusal(caller) ?? 409 },
    given({ json: { backup: NO_BACKUP, offset: 0, records: [] } }),
  ],
  "GET /api/v1/admin/packages": [administrator],
  "GET /api/v1/admin/packages/{hex}": [{ ...administrator, reveals: true }],
  "PUT /api/v1/admin/packages/{hex}": [
    administrator,
    sending("body", ({ registry, hex }) =>
      bytesOf(registry.fetch(`/packages/${hex}.zip`, { token: registry.token })),
    ),
  ],
  "GET /api/v1/admin/packages/{hex}/defect": [administrator],
  "POST /api/v1/admin/fsck": [administrator, given({ json: {} })],

  "GET /": [anyone, ofPublisher],
  "GET /validate": [anyone],
  "GET /embed": [anyone],
  "GET /rules": [anyone],
  "GET /rules/{rule}": [anyone, given({ rule: "bom" })],

  "GET /sign-in": [anyone],
  "POST /sign-in": [anyone, both(noCookie, sending("form", someToken))],
  "POST /sign-out": [anyone, noCookie],
  "GET /sign-in/{provider}": unconfigured,
  "GET /sign-in/{provider}/callback": unconfigured,
  "GET /sign-in/{provider}/new": unconfigured,
  "POST /sign-in/{provider}/new": unconfigured,
  "GET /join": [nobody],
  "POST /join": [nobody, sending("form", newName)],
  "GET /join/{secret}": [anyone, plainLink],
  "POST /join/{secret}": [anyone, both(noCookie, plainLink, sending("form", newName))],

  "GET /account": [signedIn],
  "POST /publishers": [account("manage"), sending("form", newName)],
  "GET /account/tokens": [account("manage")],
  "POST /account/tokens": [account("manage"), given({ form: { name: "more", scope: "read" } })],
  "POST /account/tokens/{id}/revoke": [account("manage"), ownToken],
  "POST /account/sessions/{id}/end": [account("manage"), ownSession],
  "GET /account/requests": [account("read")],
  "GET /account/activity": [account("manage")],
  "GET /account/audit": [administrator],
  "GET /account/people": [operator()],
  "POST /account/people/accounts/{account}": [
    operator(),
    both(newMember, given({ form: { disabled: true } })),
  ],
  "POST /account/people/identities/{id}/unlink": [operator(), newIdentity],
  "POST /account/people/invitations": [operator()],
  "POST /account/people/invitations/{id}/withdraw": [operator(404), plainLink],

  "GET /device": [account("manage"), waitingLogin],
  "POST /device": [
    account("manage"),
    both(waitingLogin, given({ form: { confirmed: true, scope: "manage" } })),
  ],
  "GET /oauth/authorize": [keeper, clientRequest],
  "POST /oauth/authorize": [keeper, both(clientRequest, sending("form", ownAgent))],

  "GET /agents": [account("read")],
  "POST /agents": [keeper, sending("form", newName)],
  "GET /agents/{agent}": [account("read"), both(ownAgent, ofPublisher)],
  [`GET ${LINK}`]: [account("read"), both(ownAgent, commonSkill)],
  [`POST ${LINK}`]: [keeper, both(ownAgent, commonSkill, given({ form: { follow: "true" } }))],
  [`POST ${LINK}/remove`]: [keeper, both(ownAgent, commonSkill)],
  "GET /agents/{agent}/connect": [account("read"), ownAgent],
  "POST /agents/{agent}/connections/{id}/revoke": [keeper, ownConnection],
  "GET /agents/{agent}/trace": [account("read"), ownAgent],
  "GET /agents/{agent}/settings": [keeper, ownAgent],
  "POST /agents/{agent}/token": [keeper, ownAgent],
  "POST /agents/{agent}/move": [owning, both(ownAgent, sending("form", thePublisher))],
  "POST /agents/{agent}/delete": [keeper, ownAgent],

  "GET /@{publisher}": [anyone],
  [`GET ${TEAM}/members`]: [member],
  [`POST ${TEAM}/members/{account}`]: [owning, both(newMember, given({ form: { role: "owner" } }))],
  [`POST ${TEAM}/members/{account}/remove`]: [owning, newMember],
  [`POST ${TEAM}/invitations`]: [owning],
  [`POST ${TEAM}/invitations/{id}/withdraw`]: [withdrawing, teamLink],
  [`POST ${TEAM}/settings`]: [owning, given({ form: { default_access: "private" } })],
  [`POST ${TEAM}/quota`]: [operator()],
  [`GET ${TEAM}/ci`]: [managing],
  [`POST ${TEAM}/ci`]: [trusting, sending("form", ciFields)],
  [`POST ${TEAM}/ci/{identity}/remove`]: [owning, newCi],
  [`GET ${TEAM}/requests`]: [managing],
  [`POST ${TEAM}/requests/{id}/grant`]: [answering, newRequest],
  [`POST ${TEAM}/requests/{id}/decline`]: [answering, newRequest],
  [`GET ${TEAM}/audit`]: [managing],
  [`GET ${TEAM}/agents`]: [owning],
  [`POST ${TEAM}/agents`]: [owning, sending("form", newName)],

  [`GET ${TEAM}/reviews`]: [role("publisher", "read")],
  "GET /reviews/{id}": [readingUpload, newReview],
  "GET /reviews/{id}/files": [readingUpload, both(newReview, given({ query: "path=SKILL.md" }))],
  "POST /reviews/{id}/approve": [deciding, approval("form", PLAIN)],
  "POST /reviews/{id}/reject": [deciding, rejection("form", PLAIN)],
  "POST /reviews/{id}/withdraw": [retracting, (world, caller) => world.newReview(caller, PLAIN)],

  [`GET ${TEAM}/webhooks`]: [owning],
  [`POST ${TEAM}/webhooks`]: [
    owning,
    both(
      noHooks,
      sending("form", ({ receiver }) => ({ url: receiver, topic: "reviews" })),
    ),
  ],
  [`GET ${TEAM}/webhooks/{id}`]: [owning, newDelivery],
  [`POST ${TEAM}/webhooks/{id}/secret`]: [owning, newHook],
  [`POST ${TEAM}/webhooks/{id}/delete`]: [owning, newHook],
  [`POST ${TEAM}/webhooks/{id}/ping`]: [owning, newHook],
  [`POST ${TEAM}/webhooks/{id}/deliveries/{delivery}/redeliver`]: [owning, newDelivery],

  [`GET ${TEAM}/sets`]: [anyone],
  [`POST ${TEAM}/sets`]: [curating, sending("form", newName)],
  "GET /@{publisher}/+{set}": [listing, theSet],
  [`POST ${TEAM}/sets/{set}/skills`]: [curating, both(newSet, sending("form", bySkill))],
  [`POST ${TEAM}/sets/{set}/skills/{skill}/remove`]: [curating, setMember],
  [`POST ${TEAM}/sets/{set}/grants`]: [managing, both(theSet, toOutsider)],
  [`POST ${TEAM}/sets/{set}/delete`]: [curating, newSet],
  [`GET ${TEAM}/grants`]: [managing],
  [`POST ${TEAM}/grants`]: [managing, toOutsider],
  [`POST ${TEAM}/grants/{id}/revoke`]: [managing, newSetGrant],

  [`GET ${PAGE}`]: [listing],
  [`GET ${PAGE}/files`]: [viewer],
  [`GET ${PAGE}/diff`]: [viewer, compared],
  [`GET ${PAGE}/fetches`]: [managing],
  [`GET ${PAGE}/settings`]: [publishing],
  [`POST ${PAGE}/settings`]: [publishing, sending("form", (world) => ({ access: world.level }))],
  [`POST ${PAGE}/binding`]: [owning],
  [`POST ${PAGE}/versions/{version}/access`]: [
    publishing,
    (world) => ({ version: 1, form: { access: world.level } }),
  ],
  [`POST ${PAGE}/versions/{version}/yank`]: [
    publishing,
    given({ version: 1, form: { reason: "Old." } }),
  ],
  [`POST ${PAGE}/versions/{version}/restore`]: [publishing, given({ version: 1 })],
  [`POST ${PAGE}/versions/{version}/delete`]: [managing, newSkill],
  [`POST ${PAGE}/delete`]: [
    managing,
    async (world) => {
      const { name } = await world.newSkill();
      return { name, form: { name } };
    },
  ],
  [`POST ${PAGE}/request`]: [asker],
  [`GET ${PAGE}/access`]: [managing],
  [`POST ${PAGE}/requests/{id}/grant`]: [answering, newRequest],
  [`POST ${PAGE}/requests/{id}/decline`]: [answering, newRequest],
  [`POST ${PAGE}/grants`]: [managing, toOutsider],
  [`POST ${PAGE}/grants/{id}/revoke`]: [managing, newGrant],
};
