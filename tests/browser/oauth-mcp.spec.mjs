// An MCP client that has only the address: the official one, and one in another site's page.
import { once } from "node:events";
import { createServer } from "node:http";
import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { Project } from "../support/cli.mjs";
import { authorizationQuery, connectClient } from "../support/oauth.mjs";
import { htmlPage } from "../support/site.mjs";
import { button, entry, expect, skillFiles, test as base, unique } from "../support/store.mjs";

const test = base.extend({
  /** A client's own site on loopback. Like many, it sends its visitor on after the callback. */
  // eslint-disable-next-line no-empty-pattern
  site: async ({}, use) => {
    const site = {};
    const server = createServer((request, response) => {
      const { pathname, searchParams } = new URL(request.url, site.url);
      if (pathname !== "/callback")
        return response.writeHead(200, { "Content-Type": "text/html" }).end(htmlPage(""));
      site.answer = searchParams;
      response.writeHead(302, { Location: site.url.replace("127.0.0.1", "localhost") }).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(Object.assign(site, { url: `http://127.0.0.1:${server.address().port}` }));
    server.close().closeAllConnections();
  },
});

/** All that an app gives the SDK: somewhere to keep things, and a way to open a browser. */
function providerFor(site, page) {
  const kept = {};
  return {
    kept,
    redirectUrl: `${site.url}/callback`,
    clientMetadata: { client_name: "Test editor", redirect_uris: [`${site.url}/callback`] },
    state: () => "a state & more",
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    invalidateCredentials: (what) => void delete kept[what],
    redirectToAuthorization: (url) => page.goto(url.href),
  };
}

test("the official client signs in, refreshes, and is revoked on the agent's page", async ({
  registry,
  visitor,
  site,
}) => {
  const publisher = unique("acme");
  await registry.publish(publisher, skillFiles({ name: "notes", body: "Draft.\n" }));
  const { token } = await registry.account({ publisher });
  const skills = [{ skill: `@${publisher}/notes` }];
  await registry.api("/agents", { token, json: { name: "idle" } });
  await registry.api("/agents", { token, json: { name: "writer", skills } });

  const page = await visitor(undefined, { javaScriptEnabled: false });
  const authProvider = providerFor(site, page);
  const transport = () =>
    new StreamableHTTPClientTransport(new URL("/mcp", registry.url), { authProvider });
  const newClient = () => new Client({ name: "test", version: "1" });
  const first = transport();
  await expect(newClient().connect(first)).rejects.toThrow(UnauthorizedError);
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
  await expect(page.getByRole("main")).toContainText(/Test editor[^]*a program on this computer/);
  await page.getByLabel("writer").check();
  await button(page, "Connect").click();
  await expect(page.getByRole("heading")).toHaveText("Site");
  expect(site.answer.get("state")).toBe("a state & more");
  await first.finishAuth(site.answer);

  const client = newClient();
  await client.connect(transport());
  const load = async () =>
    (await client.callTool({ name: "load_skill", arguments: { name: "notes" } })).content[0].text;
  expect(await load()).toContain("Draft.");

  // The SDK refreshes once for each call that fails.
  const before = authProvider.kept.tokens;
  authProvider.kept.tokens = { ...before, access_token: "sko_expired" };
  expect(await Promise.all([load(), load(), load()])).toHaveLength(3);
  expect(authProvider.kept.tokens.refresh_token).not.toBe(before.refresh_token);

  await page.goto("/agents/writer/connect");
  await entry(page, "Test editor").getByRole("button").click();
  await expect(page.getByRole("status")).toContainText("revoked");
  await expect(load()).rejects.toThrow(UnauthorizedError);
  await button(page, "Deny").click();
  await expect(page.getByRole("heading")).toHaveText("Site");
  expect(site.answer.get("error")).toBe("access_denied");
  await client.close();
});

test("a page of another site connects, and the command revokes it", async ({
  registry,
  visitor,
  site,
}) => {
  const person = await registry.account();
  const page = await visitor(person.token);
  await page.goto(`/oauth/authorize?${await authorizationQuery(registry, `${site.url}/callback`)}`);
  await page.getByLabel("Name your first agent").fill("first");
  await button(page, "Connect").click();
  await expect(page.getByRole("heading")).toHaveText("Site");

  const send = (route, headers, body) =>
    page.evaluate(
      async ([url, headers, body]) => {
        const reply = await fetch(url, { method: body ? "POST" : "GET", headers, body });
        return [reply.status, reply.headers.get("WWW-Authenticate") ?? (await reply.json())];
      },
      [registry.url + route, { "MCP-Protocol-Version": "2025-11-25", ...headers }, body],
    );
  const json = { "Content-Type": "application/json" };
  const ping = (headers) =>
    send("/mcp", { ...json, ...headers }, '{"jsonrpc": "2.0", "id": 1, "method": "ping"}');
  expect(await ping()).toEqual([401, expect.stringContaining("resource_metadata")]);
  expect((await send("/.well-known/oauth-authorization-server"))[1].issuer).toBe(registry.url);
  expect((await send("/oauth/register", json, `{"redirect_uris": ["${site.url}"]}`))[0]).toBe(201);
  expect((await send("/oauth/token", {}, "grant_type=a"))[1].error).toBe("unsupported_grant_type");
  const { access_token } = await connectClient(registry, person, "first");
  const bearer = { Authorization: `Bearer ${access_token}` };
  expect((await ping(bearer))[0]).toBe(200);

  const project = new Project({ registry, token: person.token });
  const [{ id }] = (await project.json("agent connections first")).items;
  await project.run(`agent disconnect first ${id}`);
  expect((await ping(bearer))[0]).toBe(401);
  expect((await project.run("agent setup first vscode --oauth")).json()).toEqual({
    servers: { first: { type: "http", url: `${registry.url}/mcp` } },
  });
});
