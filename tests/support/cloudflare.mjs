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

  async #answer(request) {
    const body = await buffer(request);
    const json = () => JSON.parse(body);
    const route = `${request.method} ${request.url.replace("/accounts/account", "").split("?")[0]}`;
    if (this.broken?.test(route)) return refusal(403, 10000);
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
      "GET /workers/services/.*": () =>
        worker({ default_environment: { script: { last_deployed_from: "wrangler" } } }),
      "(PUT /workers/scripts/[^/]*|POST /workers/scripts/.*/versions)": async () => {
        const headers = { "Content-Type": request.headers["content-type"] };
        this.uploads.push(await new Response(body, { headers }).formData());
        return { result: { id: "version", resources: { script: {} } } };
      },
      "POST /workers/scripts/.*/deployments": () => ({}),
      "GET /workers/subdomain": () => ({ result: { subdomain: "example" } }),
      "(GET|POST) /workers/scripts/.*/subdomain": () => ({
        result: { enabled: true, previews_enabled: false },
      }),
      "(PUT|PATCH) /workers/scripts/.*/(schedules|script-settings)": () => ({}),
    };
    const found = Object.keys(routes).find((pattern) => new RegExp(`^${pattern}$`).test(route));
    return found
      ? routes[found]()
      : { status: 400, errors: [{ code: 0, message: `No ${route}.` }] };
  }
}
