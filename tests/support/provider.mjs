// Servers on loopback that say who someone is: a real OpenID provider, and a CI system's issuer.
import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import http from "node:http";

async function listening() {
  const server = http.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  return { server, stop, url: `http://127.0.0.1:${server.address().port}` };
}

const newKey = () => ({
  ...generateKeyPairSync("rsa", { modulusLength: 2048 }),
  kid: randomUUID(),
});
const jwk = (key, kid) => ({ ...key.export({ format: "jwk" }), kid, alg: "RS256", use: "sig" });

/**
 * npm's `oidc-provider`. Give a registry its `vars`, and then call `serve` with the registry, which
 * a second call repeats with a new signing key. `people` maps each login to its claims.
 */
export async function startProvider() {
  const { default: Provider } = await import("oidc-provider");
  const { server, stop, url } = await listening();
  const people = new Map();
  const [client_id, client_secret] = ["skillpin", "a secret + with/odd:characters"];
  const serve = (registry) => {
    const { privateKey, kid } = newKey();
    const provider = new Provider(url, {
      clients: [
        {
          client_id,
          client_secret,
          redirect_uris: [`${registry.url}/sign-in/oidc/callback`],
          grant_types: ["authorization_code", "refresh_token"],
        },
      ],
      jwks: { keys: [jwk(privateKey, kid)] },
      claims: { email: ["email", "email_verified"], groups: ["groups"] },
      cookies: { keys: ["a key for a test"] },
      pkce: { required: () => true },
      rotateRefreshToken: true,
      findAccount: (_, sub) =>
        people.has(sub)
          ? { accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }
          : undefined,
      ttl: Object.fromEntries(
        ["AccessToken", "Grant", "IdToken", "Interaction", "RefreshToken", "Session"].map((it) => [
          it,
          600,
        ]),
      ),
    });
    server.removeAllListeners("request").on("request", provider.callback());
  };
  const hang = () => server.removeAllListeners("request").on("request", () => {});
  const vars = {
    SKILLPIN_OIDC_ISSUER: url,
    SKILLPIN_OIDC_CLIENT_ID: client_id,
    SKILLPIN_OIDC_CLIENT_SECRET: client_secret,
    SKILLPIN_OIDC_NAME: "Acme ID",
  };
  return { url, vars, people, serve, hang, stop };
}

/** Goes through the provider's own pages, after the button that leads there. */
export async function signInAt(page, button, login) {
  // Those pages would load a font from another site.
  await page.route(/^https:/, (route) => route.abort());
  await button.click();
  await page.locator("[name=login]").fill(login);
  await page.locator("[name=password]").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
}

/** An issuer of jobs' tokens. It also has the address at which a job at GitHub asks for one. */
export async function startCiSystem(claims) {
  const { server, stop, url } = await listening();
  const { privateKey, publicKey, kid } = newKey();
  const token = (aud, more) => {
    const iat = Math.floor(Date.now() / 1000);
    const payload = { iss: url, sub: "job", aud, iat, exp: iat + 300, jti: randomUUID() };
    const parts = [
      { alg: "RS256", typ: "JWT", kid },
      { ...payload, ...claims, ...more },
    ];
    const signed = parts
      .map((it) => Buffer.from(JSON.stringify(it)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  };
  server.on("request", (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const isJob = request.headers.authorization === "Bearer the-jobs-own" && searchParams.has("v");
    const body = {
      "/.well-known/openid-configuration": { issuer: url, jwks_uri: `${url}/keys` },
      "/keys": { keys: [jwk(publicKey, kid)] },
      "/1//idtoken": isJob && { value: token(searchParams.get("audience")) },
    }[pathname];
    response.writeHead(body ? 200 : 404).end(JSON.stringify(body || {}));
  });
  const actions = {
    ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/1//idtoken?v=2`,
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: "the-jobs-own",
  };
  return { url, token, actions, stop };
}
