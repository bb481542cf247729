// Sending one row of the table, and judging the reply.
import { transcript } from "../../support/replies.mjs";
import { maySee } from "./rules.mjs";
import { FILE, LISTED_WORD, MARKER } from "./world.mjs";

/** Without this cookie, each reply that asks for a sign-in would set a random one. */
const BROWSER = "skillpin_browser=skb_0";

/** A kept form's id is a hash of what was sent, so it differs where the form holds the name. */
const withoutDraftId = (reply) => reply.replace(/(?<=resumed(?:=|%3D))[0-9a-f]{64}/g, "");

/** Other ways to ask for the same thing, each of which could tell something. */
const PROBES = [
  { method: "HEAD" },
  { headers: { Range: "bytes=0-400" } },
  { headers: { "If-None-Match": "*" } },
];

/** One caller at one route: the site's with a cookie, and the API's with a token. */
export class Trial {
  constructor(world, route, caller, parts) {
    const { publisher, name, hex } = world;
    [this.method, this.path] = route.split(" ");
    Object.assign(this, {
      world,
      caller,
      parts: { publisher, name, hex, version: 2, path: FILE, ...parts },
    });
  }

  send() {
    return this.#send(this.parts, {});
  }

  async *faults(rule, refusal) {
    const { world, caller, parts } = this;
    // A revoked or expired token is refused everywhere. Such a session counts as anonymous.
    const expected = caller.ended && parts.bearer ? 401 : refusal;
    const reveals = rule.reveals || (rule.revealsOpen && world.level === "open");
    const probes = this.method === "GET" && reveals ? [{}, ...PROBES] : [{}];
    for (const probe of probes) {
      const reply = await this.#send(parts, probe);
      const status = Number(reply.slice(0, 3));
      const how = JSON.stringify(probe);
      if (expected ? status !== expected : status >= 400)
        yield `${how} gave ${status}, not ${expected ?? "success"}`;
      const told = reply.replaceAll(FILE, this.path.includes("{path}") ? "" : FILE);
      if ((expected || !reveals) && told.includes(MARKER))
        yield `${how} told what is in the package`;
      if (caller.name && !/^cache-control: private, no-store$/m.test(reply))
        yield `${how} may be stored`;
      if (!/^content-security-policy: default-src 'none'/m.test(reply))
        yield `${how} has no policy`;
      if (maySee(caller, world.level) || (caller.role && !expected)) continue;

      if (reply.includes(LISTED_WORD)) yield `${how} told the private description`;
      if (!/\{name\}|\{hex\}/.test(this.path) || (parts.name !== world.name && parts.agent)) {
        if (reply.includes(world.name)) yield `${how} told the private name`;
      } else if (withoutDraftId(reply) !== withoutDraftId(await this.#sendForNothing(probe))) {
        yield `${how} differs from the reply for a skill that does not exist`;
      }
    }
  }

  /** The reply for a skill and a digest that do not exist, with the real ones put in their place. */
  async #sendForNothing(probe) {
    const { name, hex } = this.parts;
    const [noName, noHex] = [name.replace("notes", "nixed"), "0".repeat(64)];
    const parts = JSON.parse(
      JSON.stringify(this.parts).replaceAll(name, noName).replace(hex, noHex),
    );
    return (await this.#send(parts, probe)).replaceAll(noName, name).replaceAll(noHex, hex);
  }

  #send({ query, json, form, body, bearer, ...parameters }, { method = this.method, headers }) {
    const { token, cookie } = this.caller;
    const path = this.path.replace(/\{(\w+)\}/g, (_, name) => parameters[name]);
    return transcript(
      this.world.registry.fetch(query ? `${path}?${query}` : path, {
        method,
        json,
        body: form ? new URLSearchParams(form) : body,
        token: bearer ? token : undefined,
        headers: {
          "Accept-Encoding": "identity",
          ...(!bearer && { Cookie: [BROWSER, cookie].filter(Boolean).join("; ") }),
          ...headers,
        },
      }),
    );
  }
}
