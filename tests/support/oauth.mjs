// OAuth by hand, for tests that need a connection or a waiting login and are not about the flow.
import { createHash } from "node:crypto";

const VERIFIER = "v".repeat(43);
const REDIRECT = "http://127.0.0.1/callback";

async function post(registry, route, options) {
  const response = await registry.fetch(route, options);
  if (!response.ok) throw new Error(`${route} gave ${response.status}: ${await response.text()}`);
  return response.json();
}

export const register = (registry, redirect = REDIRECT) =>
  post(registry, "/oauth/register", { json: { client_name: "Editor", redirect_uris: [redirect] } });

/** Registers a client, and gives the query of its request to connect. */
export async function authorizationQuery(registry, redirect) {
  return new URLSearchParams({
    response_type: "code",
    client_id: (await register(registry, redirect)).client_id,
    code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
    code_challenge_method: "S256",
  });
}

/** Approves a request with the token of the agent's owner, and gives the address to go back to. */
export async function approve(registry, query, { token }, agent) {
  const body = new URLSearchParams({ agent });
  const reply = await registry.fetch(`/oauth/authorize?${query}`, { token, body });
  if (reply.status !== 303) throw new Error(`${reply.status}: ${await reply.text()}`);
  return new URL(reply.headers.get("Location"));
}

/** Has a new client approved, and gives the form with which it gets its tokens. */
export async function approvedGrant(registry, owner, agent) {
  const query = await authorizationQuery(registry);
  return {
    grant_type: "authorization_code",
    client_id: query.get("client_id"),
    code: (await approve(registry, query, owner, agent)).searchParams.get("code"),
    code_verifier: VERIFIER,
  };
}

/** Connects a new client to an agent, and gives its tokens. */
export async function connectClient(registry, owner, agent) {
  const body = new URLSearchParams(await approvedGrant(registry, owner, agent));
  return post(registry, "/oauth/token", { body });
}

export const startLogin = (registry) =>
  post(registry, "/oauth/device", { body: new URLSearchParams({ client_id: "skillpin" }) });
