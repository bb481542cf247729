// A publisher with one skill, and every kind of caller.
import { startReceiver } from "../../support/receiver.mjs";
import { skillFiles, unique } from "../../support/registry.mjs";

const SCOPES = ["read", "publish", "manage"];

/** Every word that only the package holds starts with this. */
export const MARKER = "zqxmarker";
/** In the skill's description. */
export const LISTED_WORD = "zqxlisted";
export const FILE = `references/${MARKER}file.md`;

export const markedSkill = (name, version) =>
  skillFiles({
    name,
    description: `Holds the ${LISTED_WORD} word.`,
    more: `compatibility: ${MARKER}needs\n${MARKER}key: 1\nmetadata:\n  note: ${MARKER}meta`,
    body: `Say ${MARKER}body ${version} times, as in [this](${MARKER}link.md).\n`,
    files: { [FILE]: `${MARKER}reference ${version}\n`, [`${MARKER}stray.txt`]: "" },
  });

export class World {
  publisher = unique("acme");

  static async make(registry, level) {
    const world = Object.assign(new World(), { registry, level });
    world.receiver = (await startReceiver()).url;
    Object.assign(world, await world.newSkill());
    world.set = await world.newSet();
    world.callers = await world.#callers();
    return world;
  }

  /** Publishes a skill with two versions. */
  async newSkill() {
    const name = unique("notes");
    const options = { replace: true, access: this.level };
    await this.registry.publish(this.publisher, markedSkill(name, 1), options);
    const { digest } = await this.registry.publish(this.publisher, markedSkill(name, 2), options);
    return { name, hex: digest.slice("sha256:".length) };
  }

  /** Calls a route below the skill's, as the operator unless a token is given. */
  skill(route, options) {
    return this.registry.api(`/skills/${this.publisher}/${this.name}${route}`, options);
  }

  grant(to) {
    return this.skill("/grants", { json: { to } });
  }

  /** Calls a route below the publisher's, as the operator. */
  team(route, options) {
    return this.registry.api(`/publishers/${this.publisher}${route}`, options);
  }

  /** A new set of the skill, by its name. */
  async newSet() {
    const skills = [{ skill: `@${this.publisher}/${this.name}`, follow: true }];
    return (await this.team("/sets", { json: { name: unique("set"), skills } })).name;
  }

  /** A request that was made while the skill was listed. */
  async newRequest() {
    const set = (access) => this.skill("/settings", { method: "PATCH", json: { access } });
    await set("listed");
    const request = await this.skill("/requests", { ...(await this.registry.account()), json: {} });
    const json = { access: this.level, versions: [1] };
    await this.skill("/settings", { method: "PATCH", json });
    return request;
  }

  /** An upload that waits for review, by its id. Its author is a new member unless one is given. */
  async newReview(author, files = markedSkill) {
    const { registry, publisher } = this;
    const { token } = author ?? (await registry.account({ publisher, role: "publisher" }));
    const set = (on) => this.team("/settings", { method: "PATCH", json: { require_review: on } });
    await set(true);
    const { review, digest } = await registry.publish(publisher, files(unique("new"), 1), {
      token,
      access: this.level,
    });
    await set(false);
    return { id: review, digest };
  }

  /** A new agent of a caller's, with an open skill of another publisher. */
  async newAgent({ token } = this.callers.owner) {
    this.common ??= await this.registry.publish(unique("common"), skillFiles(), { access: "open" });
    const json = { name: unique("agent"), skills: [{ skill: this.commonSkill }] };
    return this.registry.api("/agents", { token, json });
  }

  get commonSkill() {
    return `@${this.common.publisher}/${this.common.name}`;
  }

  /** The caller who has every role, and every scope but this one. */
  lacking(scope) {
    return this.#lacking[scope];
  }
  #lacking = {};

  async #callers() {
    const { registry, publisher } = this;
    const member = async (role) => ({ ...(await registry.account({ publisher, role })), role });
    const founder = async () => {
      const account = await registry.account();
      await registry.api("/publishers", { ...account, json: { name: account.name } });
      return account;
    };
    const withSession = async (caller) => ({
      scopes: SCOPES,
      ...caller,
      cookie: await registry.cookie(caller.token),
    });
    const owner = await member("owner");
    const tokenOf = (scopes) =>
      registry.api("/tokens", { ...owner, json: { name: "test", scopes } });
    const ended = async (end) => {
      const { id, token } = await tokenOf(SCOPES);
      const { cookie } = await withSession({ token });
      await end(id);
      return { token, cookie, scopes: [], ended: true };
    };

    const [grantee, partner, revoked, removed] = [
      await founder(),
      await founder(),
      await founder(),
      await member("owner"),
    ];
    await this.grant({ account: grantee.name });
    await this.grant({ publisher: partner.name });
    await this.skill(`/grants/${(await this.grant({ account: revoked.name })).id}`, {
      method: "DELETE",
    });
    await registry.api(`/publishers/${publisher}/members/${removed.name}`, { method: "DELETE" });
    const [setGrantee, wholeGrantee] = [await founder(), await founder()];
    await this.team("/grants", { json: { to: { account: setGrantee.name }, set: this.set } });
    await this.team("/grants", { json: { to: { publisher: wholeGrantee.name } } });
    for (const scope of SCOPES) {
      const scopes = SCOPES.filter((other) => other !== scope);
      this.#lacking[scope] = await withSession({
        ...owner,
        token: (await tokenOf(scopes)).token,
        scopes,
      });
    }
    const expire = "UPDATE credentials SET expires_at = '2020' WHERE ?1 IN (id, parent_id)";
    // The operator comes first, so that the caches are warm when others are refused.
    return {
      operator: await withSession({
        name: "operator",
        token: registry.token,
        role: "owner",
        operator: true,
      }),
      owner: await withSession(owner),
      publisher: await withSession(await member("publisher")),
      reader: await withSession(await member("reader")),
      grantee: await withSession({ ...grantee, granted: true }),
      "member of a grantee": await withSession({ ...partner, granted: true }),
      "grantee of a set": await withSession({ ...setGrantee, granted: true }),
      "grantee of the publisher": await withSession({ ...wholeGrantee, granted: true }),
      "revoked grantee": await withSession(revoked),
      "removed owner": await withSession({ ...removed, role: undefined }),
      stranger: await withSession(await founder()),
      "revoked token": await ended((id) =>
        registry.api(`/tokens/${id}`, { ...owner, method: "DELETE" }),
      ),
      "expired token": await ended((id) => registry.sql(expire, id)),
      anonymous: { scopes: [] },
    };
  }
}
