// Agents for tests, and the real MCP client connected to one.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { skillFiles, test as base, unique } from "./registry.mjs";

export * from "./registry.mjs";

export const REVISIONS = ["2025-11-25", "2026-07-28"];

/** A publisher of its own, and an account that belongs to it. */
class Team {
  publisher = unique("acme");
  #clients = [];

  constructor(registry) {
    this.registry = registry;
  }

  /** Publishes or replaces a private skill, and gives the reply with its `skill` and `files`. */
  async publish(name, { access = "private", ...parts } = {}, options = {}) {
    const files = skillFiles({ name, ...parts });
    const reply = await this.registry.publish(this.publisher, files, {
      replace: true,
      access,
      ...options,
    });
    return { ...reply, files, skill: `@${this.publisher}/${name}` };
  }

  /** Calls a route below one of its skills, as the operator. */
  skill(route, options) {
    return this.registry.api(`/skills/${this.publisher}/${route}`, options);
  }

  /** A reader in the publisher, who owns the agents unless another account is given. */
  async member() {
    return (this.reader ??= await this.registry.account({ publisher: this.publisher }));
  }

  /** Each of `links` is a link, or the name of one of its skills. `api` calls the agent's routes. */
  async agent(links, owner) {
    owner ??= await this.member();
    const skills = links.map((it) => (it.skill ? it : { skill: `@${this.publisher}/${it}` }));
    const json = { name: unique("agent"), skills };
    const agent = await this.registry.api("/agents", { token: owner.token, json });
    const route = `/agents/${agent.name}`;
    const as = (options) => ({ token: owner.token, ...options });
    return {
      ...agent,
      api: (rest = "", options) => this.registry.api(route + rest, as(options)),
      fetch: (rest = "", options) => this.registry.fetch(`/api/v1${route}${rest}`, as(options)),
    };
  }

  /** The client has `call`, which gives a tool's result, and `load`, which gives a skill's text. */
  async connect({ token }, { revision = REVISIONS[0], query = "" } = {}) {
    const mode = revision === REVISIONS[0] ? "legacy" : { pin: revision };
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const requestInit = { headers: { Authorization: `Bearer ${token}` } };
    const url = new URL(`/mcp${query}`, this.registry.url);
    this.#clients.push(client);
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
    const call = (name, inputs = {}) => client.callTool({ name, arguments: inputs });
    const load = async (name) => (await call("load_skill", { name })).content[0].text;
    return Object.assign(client, { call, load });
  }

  async close() {
    for (const client of this.#clients) await client.close();
  }
}

export async function withTeam(registry, use) {
  const team = new Team(registry);
  await use(team);
  await team.close();
}

export const test = base.extend({ team: ({ registry }, use) => withTeam(registry, use) });

export const names = (items) => items.map((item) => item.name);
