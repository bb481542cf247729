// The calls to Cloudflare's API that Wrangler has no command for, made with Wrangler's credentials.
import { env } from "node:process";
// Node's own `fetch` ignores HTTPS_PROXY.
import * as undici from "undici";

const dispatcher = new undici.EnvHttpProxyAgent({
  noProxy: env.no_proxy || env.NO_PROXY || "localhost,127.0.0.1,::1",
  // Disable keep-alive, since a connection would go stale while Wrangler runs.
  pipelining: 0,
});

const REGION = env.CLOUDFLARE_COMPLIANCE_REGION === "fedramp_high" ? ".fed" : "";
const API =
  env.CLOUDFLARE_API_BASE_URL ??
  env.CF_API_BASE_URL ??
  `https://api${REGION}.cloudflare.com/client/v4`;

export class Refusal extends Error {
  /**
   * @param {string} request
   * @param {number} status
   * @param {{code: number, message: string}[]} errors
   */
  constructor(request, status, errors) {
    const reasons = errors.map(({ code, message }) => `\n${message} [code: ${code}]`);
    super(`Cloudflare answered ${status} to ${request}${reasons.join("")}`);
    this.status = status;
    this.codes = errors.map(({ code }) => code);
  }

  /**
   * @param {unknown} error
   * @param {number[]} codes
   * @returns {boolean}
   */
  static has(error, codes) {
    return error instanceof Refusal && error.codes.some((code) => codes.includes(code));
  }
}

export class Account {
  #headers;

  /**
   * @param {import("./wrangler.mjs").Credentials} credentials
   * @param {string} id
   */
  constructor(credentials, id) {
    this.id = id;
    /** @type {Record<string, string>} */
    const headers =
      "token" in credentials
        ? { Authorization: `Bearer ${credentials.token}` }
        : { "X-Auth-Key": credentials.key, "X-Auth-Email": credentials.email };
    this.#headers = { ...headers, "Content-Type": "application/json" };
  }

  /**
   * Returns the account named in the configuration or the environment, or else the only account.
   * @param {import("./wrangler.mjs").Credentials} credentials
   * @param {string} [configured]
   * @returns {Promise<Account>}
   */
  static async choose(credentials, configured) {
    const named = configured || env.CLOUDFLARE_ACCOUNT_ID || env.CF_ACCOUNT_ID;
    if (named) return new Account(credentials, named);
    /** @type {{id: string}[]} */
    const all = await new Account(credentials, "").call("GET", "/accounts");
    if (all[0] && all.length === 1) return new Account(credentials, all[0].id);
    const ids = all.map(({ id }) => `\n  ${id}`).join("");
    throw new Error(`set CLOUDFLARE_ACCOUNT_ID to the account to deploy to${ids}`);
  }

  /**
   * @template T
   * @param {string} method
   * @param {string} path Relative to the account, unless it begins with a slash.
   * @param {unknown} [body]
   * @returns {Promise<T>}
   */
  async call(method, path, body) {
    const url = path.startsWith("/") ? API + path : `${API}/accounts/${this.id}/${path}`;
    const response = await undici
      .fetch(url, { method, headers: this.#headers, body: JSON.stringify(body), dispatcher })
      .catch((error) => {
        throw new Error(`cannot reach Cloudflare: ${error.cause?.message ?? "a bad request"}`);
      });
    const answer = /** @type {{success?: boolean, errors?: [], result: T}} */ (
      await response.json().catch(() => ({}))
    );
    if (response.ok && answer.success) return answer.result;
    throw new Refusal(`${method} ${path}`, response.status, answer.errors ?? []);
  }
}
