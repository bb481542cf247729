// Every page, in light and dark, on a phone and on a desktop. With SKILLPIN_SCREENSHOTS set to a
// folder, each is also saved there to be looked at.
import path from "node:path";
import axe from "axe-core";
import { keyboardFaults } from "../support/keyboard.mjs";
import { authorizationQuery, connectClient, startLogin } from "../support/oauth.mjs";
import { startReceiver } from "../support/receiver.mjs";
import { signInAt, startProvider } from "../support/provider.mjs";
import {
  button,
  choose,
  expect,
  link,
  open,
  skillFiles,
  startRegistry,
  test,
} from "../support/store.mjs";

const LOOKS = [
  { colorScheme: "light", width: 1440 },
  { colorScheme: "dark", width: 375 },
  { colorScheme: "dark", width: 1440 },
  { colorScheme: "light", width: 375 },
];
const SKILL = "/@acme/release-notes";
const AGENT = "/agents/release-bot";
/** A name of the maximum length, with no place to wrap. */
const LONG = "w".repeat(64);
const BODY = `# Release notes

Turn merged changes into notes that a **user** can act on. See [the style](references/style.md).

## Steps

1. Run \`git log --merges\` from the last tag.
2. Group the changes, and drop those that no user sees.\u202e

The last tag is !\`git describe --tags\`.

| Kind | Heading |
|---|---|
| feature | Added |

\`\`\`sh
git log --merges --first-parent --format='%h %s' "$(git describe --tags --abbrev=0)..HEAD" | sort
\`\`\`
`;
const FILES = {
  "references/style.md": "# Style\n\nShort.\n",
  "scripts/log.sh": "#!/bin/sh\ngit log\n",
};
const notes = (body) =>
  skillFiles({ name: "release-notes", more: "license: MIT\nversoin: 2", body, files: FILES });

let store;
let provider;
const people = {};
const links = {};

test.beforeAll(async () => {
  provider = await startProvider();
  store = await startRegistry({ vars: { SKILLPIN_OPEN_SIGN_UP: "true", ...provider.vars } });
  provider.serve(store);
  await store.publish("acme", notes(BODY.replace("Group", "Sort")));
  for (const body of [BODY.replace("**user**", "reader"), BODY]) {
    await store.publish("acme", notes(body), { replace: true, note: "Groups the changes." });
  }
  await store.api("/skills/acme/release-notes/versions/2/yank", {
    method: "PUT",
    json: { reason: "It drops fixes." },
  });
  await store.publish("acme", skillFiles({ name: "payroll" }), { access: "private" });
  await store.publish("acme", skillFiles({ name: LONG, description: LONG.repeat(16) }), {
    access: "open",
  });

  const set = (route, json) => store.api(`${route}/settings`, { method: "PATCH", json });
  await set("/skills/acme/release-notes", { tags: ["git", "writing"] });
  await set("/publishers/acme", { description: "The skills of Acme's platform team." });

  people.operator = store.token;
  people.owner = (await store.account({ name: "ada", publisher: "acme", role: "owner" })).token;
  people.buyer = (await store.account({ name: "grace" })).token;
  await store.account({ name: "barbara" });
  people.asker = (await store.account({ name: "linus" })).token;
  await store.api("/skills/acme/release-notes/requests", {
    token: people.asker,
    json: { message: "For our monthly release." },
  });
  await store.api("/skills/acme/release-notes/grants", {
    json: { to: { account: "grace" }, version: 1 },
  });
  const skills = [
    { skill: "@acme/release-notes", version: 1 },
    { skill: "@acme/payroll", follow: true },
  ];
  const json = { name: "release-bot", skills };
  const { token } = await store.api("/agents", { token: people.owner, json });
  const load = { jsonrpc: "2.0", id: 1, method: "prompts/get", params: { name: "payroll" } };
  await store.fetch("/mcp", { token, json: load });
  await store.api("/publishers/acme/sets", { json: { name: "starter", skills } });
  await store.api("/publishers/acme/grants", {
    json: { to: { account: "barbara" }, set: "starter" },
  });
  await store.api("/publishers/acme/settings", { method: "PATCH", json: { require_review: true } });
  await store.publish("acme", notes(BODY.replace("Group", "Rank")), {
    replace: true,
    access: "open",
    source_repository: "https://git.example/acme/skills",
    source_commit: "1".repeat(40),
    source_path: "skills/release-notes",
    source_modified: true,
  });
  await store.api("/publishers/acme/settings", {
    method: "PATCH",
    json: { require_review: false },
  });
  await connectClient(store, { token: people.owner }, "release-bot");
  links.client = `/oauth/authorize?${await authorizationQuery(store, "https://chat.example/back")}`;
  links.login = (await startLogin(store)).verification_uri_complete;
  const leaver = await store.account({ name: "ken", publisher: "acme", role: "owner" });
  await store.api("/agents", { ...leaver, json: { name: "triager@acme", skills } });
  await store.api("/publishers/acme/members/ken", { method: "DELETE" });
  await store.api("/skills/acme/release-notes/versions/3/contents", { token: people.owner });
  const url = (await startReceiver(() => 410)).url;
  await store.api("/publishers/acme/webhooks", { json: { url } });
  await store.api("/publishers/acme/webhooks/1/ping", { json: {} });
  await store.api("/publishers/acme/ci", {
    json: { name: "release", repository: "acme/skills", workflow: "release.yml", ref: "main" },
  });
  links.join = (await store.api("/invitations", { json: { publisher: "acme" } })).url;
});

test.afterAll(() => Promise.all([store.stop(), provider.stop()]));

const arrive = (login, label) => async (page) => {
  provider.people.set(login, { email: `${login}@acme.example` });
  await signInAt(page, link(page, `${label} Acme ID`), login);
  await expect(page.getByText("knows you as")).toBeVisible();
};

async function linked(page) {
  await arrive("ada", "Link")(page);
  await button(page, "Link it to ada").click();
  await expect(page.getByRole("status")).toBeVisible();
}

async function conflict(page) {
  await choose(page, notes("Changed.\n"));
  await open(page, "Publish");
  await button(page, "Publish").click();
  await expect(button(page, "Replace")).toBeVisible();
}

async function newToken(page) {
  await page.getByLabel("Name").fill("laptop");
  await button(page, "Make the token").click();
  await expect(page.getByRole("status")).toBeVisible();
}

async function refusedSignIn(page) {
  await page.getByText("Sign in with a token").click();
  await page.getByLabel("Token").fill("wrong");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toBeVisible();
}

async function signUp(page) {
  await page.getByLabel("name").fill("newcomer");
  await button(page, "Make the account").click();
  await expect(page.getByRole("status")).toBeVisible();
}

/** Each row: a name, the signed-in user, the URL, and an optional action to run first. */
const PAGES = [
  ["catalog", null, "/"],
  ["reviews", "owner", "/publishers/acme/reviews"],
  ["review", "owner", "/reviews/1"],
  ["catalog-menus", "owner", "/?shelf=mine", (page) => page.getByText("Loads in any host").click()],
  [
    "no-results",
    "owner",
    "/?q=nothing",
    (page) => page.getByRole("banner").getByText("ada").click(),
  ],
  ["search", null, "/?q=drafting+relese+notes"],
  ["publisher", null, "/@acme"],
  ["listing", null, SKILL],
  ["listing-long", null, `/@acme/${LONG}?host=kiro`],
  ["listing-request", "buyer", SKILL],
  ["listing-yanked", "owner", `${SKILL}@2`],
  ["viewer", "owner", `${SKILL}/files`],
  ["viewer-source", "owner", `${SKILL}/files?path=SKILL.md&source=true#L5`],
  ["diff", "owner", `${SKILL}/diff?from=1&to=3`],
  ["access", "owner", `${SKILL}/access`],
  ["settings", "owner", `${SKILL}/settings`, (page) => page.getByLabel("Yank version 3").click()],
  ["members", "operator", "/publishers/acme/members"],
  ["set", "owner", "/@acme/+starter"],
  ["sets", "owner", "/publishers/acme/sets"],
  ["grants", "owner", "/publishers/acme/grants"],
  [
    "ci",
    "owner",
    "/publishers/acme/ci",
    (page) => page.getByText("GitHub Actions", { exact: true }).click(),
  ],
  ["inbox", "owner", "/publishers/acme/requests"],
  ["audit", "owner", "/publishers/acme/audit"],
  ["fetches", "owner", `${SKILL}/fetches`],
  ["team-agents", "owner", "/publishers/acme/agents"],
  ["webhooks", "owner", "/publishers/acme/webhooks"],
  ["webhook", "owner", "/publishers/acme/webhooks/1"],
  ["account", "owner", "/account"],
  ["tokens", "owner", "/account/tokens", newToken],
  ["identity-link", "buyer", "/account/tokens", arrive("grace", "Link")],
  ["identities", "owner", "/account/tokens", linked],
  ["agents", "owner", "/agents"],
  ["agent", "owner", AGENT],
  ["agent-pin", "owner", `${AGENT}/skills/acme/release-notes`],
  ["agent-connect", "owner", `${AGENT}/connect`],
  ["agent-trace", "owner", `${AGENT}/trace`],
  ["agent-settings", "owner", `${AGENT}/settings`],
  ["approve-client", "owner", () => links.client],
  ["approve-first-client", "buyer", () => links.client],
  ["login-code", "owner", "/device"],
  ["approve-login", "owner", () => links.login],
  ["sent-requests", "asker", "/account/requests"],
  ["activity", "owner", "/account/activity"],
  ["people", "operator", "/account/people"],
  ["sign-in", null, "/sign-in"],
  ["sign-in-refused", null, "/sign-in", refusedSignIn],
  ["newcomer", null, "/sign-in", arrive("mary.jackson", "Sign in with")],
  ["sign-up", null, "/join"],
  ["welcome", null, "/join", signUp],
  ["invitation", null, () => links.join],
  ["validate", null, "/validate"],
  ["publish", "owner", "/validate", conflict],
  ["embed", null, "/embed"],
  ["rules", null, "/rules"],
  ["rule", null, "/rules/unquoted-colon"],
  ["not-found", null, "/nowhere"],
];

for (const [name, person, address, prepare] of PAGES) {
  test(`${name} passes axe, fits the screen and works by keyboard @long`, async ({ visitor }) => {
    const page = await visitor(people[person], { at: store });
    const response = await page.goto(typeof address === "string" ? address : address());
    expect(response.status()).toBe(name === "not-found" ? 404 : 200);
    await prepare?.(page);
    await page.evaluate(axe.source);

    for (const { colorScheme, width } of LOOKS) {
      const look = `${name}-${colorScheme}-${width}`;
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      const folder = process.env.SKILLPIN_SCREENSHOTS;
      if (folder) await page.screenshot({ path: path.join(folder, `${look}.png`), fullPage: true });

      // Describing every element that passes would take most of the time.
      const violations = await page.evaluate(
        async () => (await window.axe.run({ resultTypes: ["violations"] })).violations,
      );
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}`),
      );
      expect.soft(found, look).toEqual([]);
      const spill = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
      expect.soft(spill, look).toBeLessThanOrEqual(0);
    }
    expect(await keyboardFaults(page)).toEqual([]);
  });
}
