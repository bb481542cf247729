// A running registry as a test uses it. Each host's subclass starts it and reaches its storage.
import { randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { expect } from "@playwright/test";
import { tarGz, unique } from "../skills.mjs";

/** All tests come from one address, so a shared registry needs a higher rate limit. */
const ROOMY = { SKILLPIN_SIGN_INS_PER_MINUTE: "100000" };

export class Registry {
  token = `skp_${randomBytes(32).toString("hex")}`;
  /** The lines that it has logged. */
  log = [];

  constructor(data, options) {
    this.data = data;
    this.options = options;
  }

  /** Starts it, or starts it again on the same data with some settings changed. */
  async restart(vars = {}) {
    await this.halt();
    await this.launch({
      SKILLPIN_ADMIN_TOKEN: this.token,
      // The servers that tests start for it to call are on loopback.
      SKILLPIN_PRIVATE_HOSTS: "127.0.0.1",
      ...ROOMY,
      ...this.options.vars,
      ...vars,
    });
  }

  async stop() {
    await this.halt();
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
}

async function succeeded(response) {
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}: ${text}`);
  return text ? JSON.parse(text) : undefined;
}
