// A real registry for tests: the built Worker on workerd, with its own R2 and D1.
import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";
import { start } from "../../worker/local/runtime.mjs";
import { tarGz, unique } from "./skills.mjs";

export { expect };
export * from "./skills.mjs";

/** All tests come from one address, so the shared registry must not take them for one person. */
const ROOMY = { SKILLPIN_SIGN_INS_PER_MINUTE: "100000" };

class Registry {
  token = `skp_${randomBytes(32).toString("hex")}`;
  /** What the Worker has logged. */
  log = [];

  constructor(data, options) {
    this.data = data;
    this.options = options;
  }

  /** Starts it, or starts it again on the same data with some settings changed. */
  async restart(vars = {}) {
    await this.miniflare?.dispose();
    const started = await start({
      port: 0,
      data: this.data,
      vars: { SKILLPIN_ADMIN_TOKEN: this.token, ...ROOMY, ...this.options.vars, ...vars },
      wrapper: this.options.wrapper,
      inspectorPort: this.options.inspectorPort,
      log: (line) => this.log.push(line),
    });
    Object.assign(this, started);
  }

  async stop() {
    await this.miniflare?.dispose();
    await rm(this.data, { recursive: true, force: true });
  }

  /** Anonymous unless `token` is given. A body makes it a POST. Redirects are not followed. */
  fetch(route, { token, json, headers, ...init } = {}) {
    const body = json === undefined ? init.body : JSON.stringify(json);
    return fetch(this.url + route, {
      method: body === undefined ? "GET" : "POST",
      redirect: "manual",
      ...init,
      body,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(json !== undefined && { "Content-Type": "application/json" }),
        ...headers,
      },
    });
  }

  /** Calls a route under /api/v1 that must succeed, as the operator unless `token` is given. */
  async api(route, options = {}) {
    return succeeded(await this.fetch(`/api/v1${route}`, { token: this.token, ...options }));
  }

  /**
   * Uploads files or an archive, as the operator unless `token` is given, and gives the response.
   * Most tests are of the store, so a new skill is listed unless `default_access` is given.
   */
  upload(publisher, skill, { token = this.token, ...query } = {}) {
    const given = Object.entries({ default_access: "listed", ...query }).filter(
      ([, value]) => value !== undefined,
    );
    const route = `/api/v1/publishers/${publisher}/skills?${new URLSearchParams(given)}`;
    return this.fetch(route, { token, body: Buffer.isBuffer(skill) ? skill : tarGz(skill) });
  }

  /** As `upload`, but it must succeed, and gives the reply's body. */
  async publish(publisher, skill, options) {
    return succeeded(await this.upload(publisher, skill, options));
  }

  /** Makes an account, in `publisher` with `role` if given, and gives `{name, token}`. */
  async account({ name = unique("user"), publisher, role } = {}) {
    const { url } = await this.api("/invitations", { json: { publisher, role } });
    const { token } = await this.api("/join", { token: null, json: { invitation: url, name } });
    return { name, token };
  }

  /** Gives a browser page the session cookie of `token`. */
  async signIn(page, token = this.token) {
    const response = await page.request.post(`${this.url}/api/v1/session`, { data: { token } });
    expect(response.ok(), await response.text()).toBe(true);
  }

  /** The `Cookie` header of a new session. */
  async cookie(token = this.token) {
    const response = await this.fetch("/api/v1/session", { json: { token } });
    await succeeded(response);
    return response.headers.get("Set-Cookie").split(";")[0];
  }

  /** Runs SQL on its database, and gives the rows. */
  async sql(text, ...values) {
    const statement = (await this.miniflare.getD1Database("DB")).prepare(text);
    return (await statement.bind(...values).all()).results;
  }

  /** The keys in its bucket. */
  async objects() {
    const { objects } = await (await this.miniflare.getR2Bucket("PACKAGES")).list();
    return Array.from(objects, (object) => object.key);
  }
}

async function succeeded(response) {
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}: ${text}`);
  return text ? JSON.parse(text) : undefined;
}

/** Starts a registry with these `vars`, empty or on `data`. The caller stops it. */
export async function startRegistry(options = {}) {
  const registry = new Registry(
    options.data ?? (await mkdtemp(path.join(tmpdir(), "skillpin-"))),
    options,
  );
  await registry.restart();
  return registry;
}

export const test = base.extend({
  /** Shared by the tests of one process, so each should use names of its own. */
  registry: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const registry = await startRegistry();
      await use(registry);
      await registry.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],

  /** Starts registries for this test alone, and stops them after it. */
  // eslint-disable-next-line no-empty-pattern
  ownRegistry: async ({}, use) => {
    const started = [];
    await use(async (options) => {
      started.push(await startRegistry(options));
      return started.at(-1);
    });
    for (const registry of started) await registry.stop();
  },

  baseURL: ({ registry }, use) => use(registry.url),
});
