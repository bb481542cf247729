// A registry's domains, routes and workers.dev address. They are stored only at Cloudflare.
//
// Domains and routes are never passed to Wrangler. Given none, it leaves the Worker's unchanged.
// Given one domain, it removes the others, and outside a terminal it takes over the host name from
// another Worker or a DNS record without asking.
import { createInterface } from "node:readline";
import { Refusal } from "./account.mjs";

const NO_SUCH_WORKER = [10007, 10090];
/** Error codes: the host name is another Worker's domain, or has a DNS record. */
const HOST_IN_USE = [100116, 100117];

/**
 * @typedef {{hostname: string, service: string, zone_id: string, enabled?: boolean,
 *   previews_enabled?: boolean}} Domain
 * @typedef {{domains: Domain[], routes: string[], workersDev: boolean}} Served
 * @typedef {{worker: boolean, record: boolean}} Consent What may be replaced to free a host name.
 * @typedef {{domain?: string, workersDev?: boolean, takeOver: boolean}} Wishes
 * @typedef {object} Plan
 * @property {boolean} workersDev Whether workers.dev is on after the deployment.
 * @property {boolean} workersDevAtUpload Keeps workers.dev on until the new domain is attached.
 * @property {{host: string, consent: Consent}} [add]
 */

export class Addresses {
  #account;
  #name;
  #script;

  /**
   * @param {import("./account.mjs").Account} account
   * @param {string} name The Worker's name.
   */
  constructor(account, name) {
    this.#account = account;
    this.#name = name;
    this.#script = `workers/scripts/${name}`;
  }

  /**
   * Plans the registry's addresses, prompting before it would take one over. It changes nothing.
   * @param {Wishes} wishes
   * @returns {Promise<Plan>}
   */
  async plan({ domain, workersDev: chosen, takeOver }) {
    const now = await this.#read();
    const inZone = now !== undefined && now.domains.length + now.routes.length > 0;
    const workersDev = chosen ?? (inZone ? now.workersDev : !domain && (now?.workersDev ?? true));
    if (!inZone && !domain && !workersDev && chosen === undefined) {
      throw new Error(
        `the Worker ${this.#name} has no address. Pass --domain HOST or --workers-dev on to give ` +
          "it one, or --workers-dev off to leave it so. Nothing was changed.",
      );
    }
    if (!domain || now?.domains.some(({ hostname }) => hostname === domain)) {
      return { workersDev, workersDevAtUpload: workersDev };
    }
    return {
      workersDev,
      workersDevAtUpload: workersDev || Boolean(now?.workersDev),
      add: { host: domain, consent: await this.#consent(domain, now?.domains ?? [], takeOver) },
    };
  }

  /**
   * Applies the rest of a plan, after the Worker is uploaded.
   * @param {Plan} plan
   * @returns {Promise<string[]>} Its domains and routes, the new one first.
   */
  async apply({ add, workersDev, workersDevAtUpload }) {
    const now = await this.#read();
    if (!now) throw new Error(`Cloudflare has no Worker ${this.#name} after its upload`);
    if (add) await this.#attach(add.host, now.domains, add.consent);
    if (workersDevAtUpload && !workersDev) {
      const closed = { enabled: false, previews_enabled: false };
      await this.#account.call("POST", `${this.#script}/subdomain`, closed).catch((error) => {
        // A plain rerun would find the domain already attached, and leave workers.dev on.
        throw new Error(
          `workers.dev is still open: run this again with --workers-dev off. ${error.message}`,
        );
      });
    }
    const hosts = now.domains.filter((it) => it.enabled !== false).map((it) => it.hostname);
    const urls = [...(add ? [add.host] : []), ...hosts].map((host) => `https://${host}`);
    return [...new Set(urls), ...now.routes];
  }

  /** @returns {Promise<Served | undefined>} Undefined if the Worker does not exist. */
  async #read() {
    const service = `workers/services/${this.#name}`;
    /** @type {{default_environment: {environment: string}}} */
    let worker;
    try {
      worker = await this.#account.call("GET", service);
    } catch (error) {
      if (Refusal.has(error, NO_SUCH_WORKER)) return undefined;
      throw error;
    }
    const { environment } = worker.default_environment;
    /** @type {[Domain[], {pattern: string}[], {enabled: boolean}]} */
    const [domains, routes, subdomain] = await Promise.all([
      this.#account.call("GET", `workers/domains?service=${this.#name}&environment=${environment}`),
      this.#account.call("GET", `${service}/environments/${environment}/routes`),
      this.#account.call("GET", `${this.#script}/subdomain`),
    ]);
    return { domains, routes: routes.map((it) => it.pattern), workersDev: subdomain.enabled };
  }

  /**
   * @param {string} host
   * @param {Domain[]} domains The Worker's current domains.
   * @param {boolean} takeOver
   * @returns {Promise<Consent>}
   */
  async #consent(host, domains, takeOver) {
    /** @type {Domain[]} */
    const [holder] = await this.#account.call("GET", `workers/domains?hostname=${host}`);
    // Check even with --take-over, since this also rejects a host outside the account's zones.
    const record = !holder && (await this.#hasRecord(host, domains));
    if (takeOver) return { worker: true, record: true };
    if (holder || record) {
      const use = holder ? `is a domain of the Worker ${holder.service}` : "has a DNS record";
      if (!(await confirm(`${host} ${use}. Replace that with this registry?`))) {
        throw new Error(`${host} ${use}. Pass --take-over to replace that. Nothing was changed.`);
      }
    }
    return { worker: Boolean(holder), record };
  }

  /**
   * @param {string} host
   * @param {Domain[]} domains
   * @returns {Promise<boolean>}
   */
  async #hasRecord(host, domains) {
    const path = `${this.#script}/domains/changeset?replace_state=true`;
    try {
      /** @type {{conflicting: Domain[]}} */
      const { conflicting } = await this.#account.call("POST", path, origins(host, domains));
      return conflicting.some(({ hostname }) => hostname === host);
    } catch (error) {
      if (!Refusal.has(error, NO_SUCH_WORKER)) throw error;
    }
    const zone = await this.#zoneOf(host);
    try {
      /** @type {{type: string}[]} */
      const records = await this.#account.call("GET", `/zones/${zone}/dns_records?name=${host}`);
      return records.some(({ type }) => ["A", "AAAA", "CNAME"].includes(type));
    } catch (error) {
      // Wrangler's login may lack DNS access. Cloudflare still replaces no record without consent.
      if (error instanceof Refusal && error.status === 403) return false;
      throw error;
    }
  }

  /**
   * @param {string} host
   * @returns {Promise<string>} The zone's id.
   */
  async #zoneOf(host) {
    for (const labels = host.split("."); labels.length > 1; labels.shift()) {
      const path = `/zones?name=${labels.join(".")}&account.id=${this.#account.id}`;
      /** @type {{id: string}[]} */
      const [zone] = await this.#account.call("GET", path);
      if (zone) return zone.id;
    }
    throw new Error(`${host} is in none of the account's zones. Nothing was changed.`);
  }

  /**
   * @param {string} host
   * @param {Domain[]} domains
   * @param {Consent} consent
   * @returns {Promise<void>}
   */
  async #attach(host, domains, consent) {
    try {
      await this.#account.call("PUT", `${this.#script}/domains/records`, {
        override_scope: true,
        override_existing_origin: consent.worker,
        override_existing_dns_record: consent.record,
        origins: origins(host, domains),
      });
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      const inUse = Refusal.has(error, HOST_IN_USE) && !(consent.worker && consent.record);
      const why = inUse
        ? "It is in use. Pass --take-over to replace what is there."
        : error.message;
      throw new Error(`the Worker was uploaded, but is not served at ${host}. ${why}`, {
        cause: error,
      });
    }
  }
}

/**
 * Returns the Worker's domains plus `host`, in the format of Cloudflare's API.
 * @param {string} host
 * @param {Domain[]} domains
 * @returns {Partial<Domain>[]}
 */
function origins(host, domains) {
  const kept = domains
    .filter(({ hostname }) => hostname !== host)
    .map(({ hostname, zone_id, enabled, previews_enabled }) => ({
      hostname,
      zone_id,
      enabled,
      previews_enabled,
    }));
  return [...kept, { hostname: host }];
}

/**
 * Asks a yes/no question. Returns false in CI or without a terminal.
 * @param {string} question
 * @returns {Promise<boolean>}
 */
async function confirm(question) {
  if (!process.stdin.isTTY || !process.stderr.isTTY || process.env.CI) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  /** @type {string} */
  const answer = await new Promise((resolve) => {
    terminal.on("close", () => resolve("")).question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
