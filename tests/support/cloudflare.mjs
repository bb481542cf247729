// A stand-in on loopback for the parts of Cloudflare's API that a deployment calls. It follows what
// Wrangler sends and reads, so it shows that we drive Wrangler rightly, and nothing about Cloudflare.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const refusal = (status, code) => ({ status, errors: [{ code, message: "Refused." }] });

export class Cloudflare {
  buckets = [];
  databases = [];
  /** The SQL files that were imported. */
  imports = [];
  secrets = {};
  /** The form of each upload of the Worker. */
  uploads = [];
  /** The paths of the static files. */
  assets = [];
  /** A request whose method and path match this fails. */
  broken = null;
  /** The method and path of each request that may have changed something. */
  writes = [];
  /** Whether the Worker is on workers.dev. */
  workersDev = false;
  /** The custom domains of every Worker, as `{hostname, service}`. All are in example.com. */
  domains = [];
  /** The patterns of the Worker's routes. */
  routes = [];
  /** The host names that have a DNS record of their own. */
  records = [];
  /** Wrangler asks before it replaces a Worker that came from "api" or "dash". */
  deployedFrom = "wrangler";
  /** Wrangler asks for a changeset only after an upload, so either answer before one may be true. */
  changesetNeedsWorker = false;
  accounts = [{ id: "account" }];
  /** Called with each request's method and path, before it is answered. */
  before = () => {};

  static async start() {
    const cloudflare = new Cloudflare();
    cloudflare.server = createServer(async (request, response) => {
      const { status = 200, errors = [], headers, result = {} } = await cloudflare.#answer(request);
      response.writeHead(status, { "Content-Type": "application/json", ...headers });
      response.end(JSON.stringify({ success: status === 200, errors, messages: [], result }));
    });
    await once(cloudflare.server.listen(0, "127.0.0.1"), "listening");
    cloudflare.url = `http://127.0.0.1:${cloudflare.server.address().port}`;
    return cloudflare;
  }

  get env() {
    return {
      CLOUDFLARE_API_BASE_URL: this.url,
      CLOUDFLARE_API_TOKEN: "test",
      CLOUDFLARE_ACCOUNT_ID: "account",
    };
  }

  /** The conflicts that adding these domains to the Worker would cause. */
  #changeset(service, origins) {
    const wanted = origins.map(({ hostname }) => hostname);
    const updated = this.domains
      .filter(({ hostname }) => wanted.includes(hostname))
      .map((domain) => ({ ...domain, id: domain.hostname, modified: domain.service !== service }));
    return { updated, conflicting: origins.filter((it) => this.records.includes(it.hostname)) };
  }

  #setDomains(service, { origins, ...options }) {
    const { updated, conflicting } = this.#changeset(service, origins);
    if (updated.some((it) => it.modified) && !options.override_existing_origin)
      return refusal(409, 100116);
    if (conflicting.length && !options.override_existing_dns_record) return refusal(409, 100117);
    const free = (host) => !origins.some(({ hostname }) => hostname === host);
    this.records = this.records.filter(free);
    this.domains = this.domains
      .filter((it) => free(it.hostname) && !(options.override_scope && it.service === service))
      .concat(origins.map((origin) => ({ ...origin, service })));
    return {};
  }

  async #answer(request) {
    const body = await buffer(request);
    const json = () => JSON.parse(body);
    const route = `${request.method} ${request.url.replace("/accounts/account/", "/").split("?")[0]}`;
    const query = Object.fromEntries(new URL(request.url, this.url).searchParams);
    const service = route.match(/scripts\/([^/]*)/)?.[1];
    await this.before(route);
    const allowed = route === "PUT /sql" || request.headers.authorization === "Bearer test";
    if (!allowed || this.broken?.test(route)) return refusal(403, 10000);
    if (!/^GET |changeset$/.test(route)) this.writes.push(route);
    const worker = (result) => (this.uploads.length ? { result } : refusal(404, 10007));
    const routes = {
      "POST /r2/buckets": () =>
        this.buckets.includes(json().name)
          ? refusal(409, 10004)
          : { result: this.buckets.push(json().name) },
      "GET /r2/buckets/.*": () => ({}),
      "GET /d1/database": () => ({ result: this.databases }),
      "POST /d1/database": () => ({
        result: this.databases[this.databases.push({ ...json(), uuid: "id-1" }) - 1],
      }),
      "POST /d1/database/id-1/query": () => {
        const names = this.imports.join().matchAll(/d1_migrations \(name\) VALUES \('(.*)'\)/g);
        return {
          result: [{ results: [] }, { results: Array.from(names, ([, name]) => ({ name })) }],
        };
      },
      "POST /d1/database/id-1/import": () => ({
        result:
          json().action === "init"
            ? { upload_url: `${this.url}/sql`, filename: "sql" }
            : {
                success: true,
                messages: [],
                status: "complete",
                result: { meta: { duration: 1 } },
              },
      }),
      "PUT /sql": () => (
        this.imports.push(`${body}`),
        { headers: { ETag: createHash("md5").update(body).digest("hex") } }
      ),
      "POST /workers/scripts/.*/assets-upload-session": () => (
        (this.assets = Object.keys(json().manifest)),
        { result: { jwt: "jwt", buckets: [] } }
      ),
      "GET /workers/scripts/.*/secrets": () =>
        worker(Object.keys(this.secrets).map((name) => ({ name }))),
      "PUT /workers/scripts/.*/secrets": () => ((this.secrets[json().name] = json().text), {}),
      "GET /workers/scripts/.*/settings": () => worker({ bindings: [] }),
      "GET /workers/scripts/.*/deployments": () => worker({ deployments: [] }),
      "GET /workers/services/[^/]*": () =>
        worker({
          default_environment: {
            environment: "production",
            script: { last_deployed_from: this.deployedFrom },
          },
        }),
      "GET /workers/services/.*/environments/production": () => worker({ script: {} }),
      "GET /workers/services/.*/environments/production/bindings": () => worker([]),
      "GET /workers/services/.*/environments/production/routes": () =>
        worker(this.routes.map((pattern) => ({ pattern, zone_name: "example.com" }))),
      "PUT /workers/scripts/.*/routes": () => ((this.routes = json().map((it) => it.pattern)), {}),
      "GET /workers/scripts/.*/schedules": () => worker({ schedules: [] }),
      "GET /workers/domains(/records)?": () => ({
        result: this.domains.filter((domain) =>
          ["service", "hostname"].every((key) => !query[key] || query[key] === domain[key]),
        ),
      }),
      "GET /workers/domains/records/.*": () => ({
        result: this.domains.find(({ hostname }) => route.endsWith(`/${hostname}`)),
      }),
      "POST /workers/scripts/.*/domains/changeset": () => {
        const result = this.#changeset(service, json());
        return this.changesetNeedsWorker ? worker(result) : { result };
      },
      "PUT /workers/scripts/.*/domains/records": () => this.#setDomains(service, json()),
      "GET /user": () => ({ result: { email: "ada@example.com" } }),
      "GET /accounts": () => ({ result: this.accounts }),
      "GET /zones": () => ({ result: query.name === "example.com" ? [{ id: "zone" }] : [] }),
      "GET /zones/zone/workers/routes": () => ({ result: [] }),
      "GET /zones/zone/dns_records": () => ({
        result: [{ type: "TXT" }, ...(this.records.includes(query.name) ? [{ type: "A" }] : [])],
      }),
      "(PUT /workers/scripts/[^/]*|POST /workers/scripts/.*/versions)": async () => {
        const headers = { "Content-Type": request.headers["content-type"] };
        this.uploads.push(await new Response(body, { headers }).formData());
        return { result: { id: "version", resources: { script: {} } } };
      },
      "POST /workers/scripts/.*/deployments": () => ({}),
      "GET /workers/subdomain": () => ({ result: { subdomain: "example" } }),
      "(GET|POST) /workers/(scripts|services)/.*/subdomain": () => {
        if (request.method === "POST") this.workersDev = json().enabled;
        return worker({ enabled: this.workersDev, previews_enabled: false });
      },
      "(PUT|PATCH) /workers/scripts/.*/(schedules|script-settings)": () => ({}),
    };
    const found = Object.keys(routes).find((pattern) => new RegExp(`^${pattern}$`).test(route));
    return found
      ? routes[found]()
      : { status: 400, errors: [{ code: 0, message: `No ${route}.` }] };
  }
}
