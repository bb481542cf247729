// What `cargo xtask deploy` runs once it has built the site, with the real Wrangler.
import fs from "node:fs";
import { expect, test as base } from "@playwright/test";
import { Project } from "../support/cli.mjs";
import { Cloudflare } from "../support/cloudflare.mjs";
import { repo, writeFolder } from "../support/disk.mjs";
import { digestOf } from "../support/skills.mjs";

const WASM = "skillpin_worker_bg.wasm";
const MIGRATIONS = fs.readdirSync(repo("registry/migrations"));
const built = (file) => digestOf(fs.readFileSync(repo(`target/site/worker/${file}`)));

const HOST = "skills.example.com";
const OURS = { hostname: HOST, service: "skillpin" };
const THEIRS = { hostname: HOST, service: "shop" };

/** What a new clone has once the site is built, and no trace of a deployment. */
function clone() {
  const project = new Project();
  for (const part of [
    "registry/migrations",
    "worker/deploy",
    "worker/local",
    "worker/wrangler.json",
  ])
    fs.cpSync(repo(part), project.path(part), { recursive: true });
  for (const part of ["node_modules", "target/site"]) project.link(part, repo(part));
  return project;
}

/** Gives the account a registry that was deployed from somewhere else. */
function deployed(cloudflare, state) {
  stored(cloudflare, { uploads: ["old"], secrets: { SKILLPIN_ADMIN_TOKEN: "old" }, ...state });
}

/** Gives the account a migrated database, which spares a deployment three runs of Wrangler. */
function stored(cloudflare, state) {
  const imports = MIGRATIONS.map((name) => `d1_migrations (name) VALUES ('${name}')\n`);
  Object.assign(cloudflare, { databases: [{ name: "skillpin", uuid: "id-1" }], imports }, state);
}

function expectFailure({ stdout }, cloudflare) {
  expect(stdout).not.toContain("is deployed");
  expect(cloudflare.writes.filter((route) => route.endsWith("/secrets"))).toEqual([]);
}

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  cloudflare: async ({}, use) => {
    const cloudflare = await Cloudflare.start();
    await use(cloudflare);
    cloudflare.server.close();
  },

  deploy: ({ cloudflare }, use) =>
    use((words, { exits = 0, env, project = clone() } = {}) => {
      const args = ["worker/deploy/deploy.mjs", ...words.split(" ").filter(Boolean)];
      return project.exec(process.execPath, args, { exits, env: { ...cloudflare.env, ...env } });
    }),

  /** Deploys at a terminal, and types at each question that `answers` has a part of. */
  converse: ({ cloudflare }, use) =>
    use(async (words, answers, exits) => {
      test.skip(process.platform !== "linux", "needs the `script` of util-linux");
      const command = `exec '${process.execPath}' worker/deploy/deploy.mjs ${words}`;
      const run = clone().start("script", ["-qec", command, "/dev/null"], { env: cloudflare.env });
      const left = Object.entries(answers);
      run.child.stdout.on("data", () => {
        if (left.length && run.stdout.includes(left[0][0])) run.child.stdin.write(left.shift()[1]);
      });
      await run.done;
      expect({ code: run.code, left }, run.stdout).toEqual({ code: exits, left: [] });
      return run;
    }),
});

test.describe.configure({ mode: "parallel", timeout: 600_000 });

test("a dry run migrates a scratch database and packs the build that is served locally", async ({
  cloudflare,
  deploy,
}) => {
  const requests = [];
  cloudflare.server.on("request", ({ url }) => requests.push(url));
  const project = clone();
  const { stdout, stderr } = await deploy("--dry-run --name test-dry", {
    project,
    env: { CLOUDFLARE_API_TOKEN: undefined },
  });
  expect(requests).toEqual([]);
  expect(stderr).toContain(`Applied ${MIGRATIONS.join(", ")}`);
  expect(stderr).not.toContain("WARNING");
  for (const binding of ["env.DB (test-dry)", "env.PACKAGES (test-dry-packages)"])
    expect(stdout).toContain(binding);
  for (const file of ["index.js", WASM]) {
    expect(digestOf(fs.readFileSync(project.path(`target/deploy/test-dry/upload/${file}`)))).toBe(
      built(file),
    );
  }
});

test("a first deployment makes everything, even in two tries, and the next changes only the Worker", async ({
  cloudflare,
  deploy,
}) => {
  cloudflare.broken = /import$/;
  expect((await deploy("--name test-live", { exits: 1 })).stderr).toContain(
    "`wrangler d1 execute` failed",
  );
  expect(cloudflare.uploads).toEqual([]);

  cloudflare.broken = null;
  const first = await deploy("--name test-live");
  const token = cloudflare.secrets.SKILLPIN_ADMIN_TOKEN;
  expect(token).toMatch(/^skp_[\da-f]{64}$/);
  expect(first.stdout).toContain(token);
  expect(first.stdout).toContain("deployed at https://test-live.example.workers.dev");
  const [upload] = cloudflare.uploads;
  expect(JSON.parse(upload.get("metadata"))).toMatchObject({
    bindings: expect.arrayContaining([
      { name: "DB", type: "d1", id: "id-1" },
      { name: "PACKAGES", type: "r2_bucket", bucket_name: "test-live-packages" },
    ]),
    // Those would hold every URL, and so the links of invitations.
    observability: { enabled: true, logs: { invocation_logs: false } },
  });
  expect(digestOf(Buffer.from(await upload.get(WASM).arrayBuffer()))).toBe(built(WASM));
  expect(cloudflare.assets).toContain("/assets/site.css");

  const next = await deploy("--name test-live", { env: { SKILLPIN_ADMIN_TOKEN: "x".repeat(40) } });
  expect(next.stdout).toContain("token is unchanged");
  expect(cloudflare).toMatchObject({
    buckets: ["test-live-packages"],
    databases: [{ name: "test-live" }],
    secrets: { SKILLPIN_ADMIN_TOKEN: token },
    imports: [expect.stringContaining(MIGRATIONS.at(-1))],
    uploads: { length: 2 },
    workersDev: true,
  });
});

test("a wrong name or domain, or a weak token, is refused before anything is done", async ({
  cloudflare,
  deploy,
}) => {
  const refusal = async (words, env) => (await deploy(words, { exits: 1, env })).stderr;
  expect(await refusal("--name ../Up")).toContain("lower-case");
  expect(await refusal("--domain https://skills.example")).toContain("host name alone");
  expect(await refusal("--name test-weak", { SKILLPIN_ADMIN_TOKEN: "secret" })).toContain(
    "at least 32",
  );
  expect(await refusal("--workers-dev no")).toContain("on or off");
  expect(await refusal("--take-over")).toContain("needs --domain");
  expect(cloudflare.writes).toEqual([]);
});

test.describe("where it is served", () => {
  test("a registry made at a domain stays off workers.dev when a new clone upgrades it", async ({
    cloudflare,
    deploy,
  }) => {
    stored(cloudflare);
    for (const words of ["--domain Skills.Example.com", ""]) {
      expect((await deploy(words)).stdout).toContain(`deployed at https://${HOST}\n`);
      expect(cloudflare).toMatchObject({ domains: [OURS], workersDev: false });
    }
    expect(cloudflare.uploads).toHaveLength(2);
  });

  const second = { hostname: "old.example.com", service: "skillpin", enabled: false };
  for (const [title, words, state] of [
    [
      "a route that was added in the dashboard",
      "",
      { routes: [`${HOST}/*`], workersDev: false, deployedFrom: "dash" },
    ],
    [
      "every address when one is named again",
      `--domain ${HOST}`,
      { domains: [OURS, second], routes: ["example.com/*"], workersDev: true },
    ],
  ]) {
    test(`an upgrade keeps ${title}`, async ({ cloudflare, deploy }) => {
      deployed(cloudflare, structuredClone(state));
      await deploy(words);
      expect(cloudflare).toMatchObject({ ...state, uploads: { length: 2 } });
      expect(cloudflare.writes.join()).not.toMatch(/domains|routes/);
    });
  }

  test("a further domain is added to the others", async ({ cloudflare, deploy }) => {
    deployed(cloudflare, { domains: [second] });
    await deploy(`--domain ${HOST}`);
    expect(cloudflare).toMatchObject({ domains: [second, OURS], workersDev: false });
  });

  test("--workers-dev opens and closes that address", async ({ cloudflare, deploy }) => {
    deployed(cloudflare, { domains: [OURS] });
    expect((await deploy("--workers-dev on")).stdout).toContain(
      `deployed at https://${HOST}, https://skillpin.example.workers.dev\n`,
    );
    expect(cloudflare.workersDev).toBe(true);
    await deploy("--workers-dev off");
    expect(cloudflare).toMatchObject({ domains: [OURS], workersDev: false });
  });

  test("a registry leaves workers.dev for its first domain, once it has that", async ({
    cloudflare,
    deploy,
  }) => {
    deployed(cloudflare, { workersDev: true, broken: /^PUT .*domains/ });
    expectFailure(await deploy(`--domain ${HOST} --new-token`, { exits: 1 }), cloudflare);
    expect(cloudflare.workersDev).toBe(true);
    cloudflare.broken = null;
    expect((await deploy(`--domain ${HOST}`)).stdout).toContain(`deployed at https://${HOST}\n`);
    expect(cloudflare).toMatchObject({ domains: [OURS], workersDev: false });
  });

  test("a move that cannot close workers.dev fails", async ({ cloudflare, deploy }) => {
    deployed(cloudflare, { workersDev: true });
    cloudflare.before = () => (cloudflare.broken = cloudflare.domains.length ? /subdomain$/ : null);
    const run = await deploy(`--domain ${HOST} --new-token`, { exits: 1 });
    expectFailure(run, cloudflare);
    expect(run.stderr).toContain("again with --workers-dev off");
  });

  test("a Worker with no address gets none unasked", async ({ cloudflare, deploy }) => {
    deployed(cloudflare);
    expect((await deploy("", { exits: 1 })).stderr).toContain("has no address");
    expect(cloudflare.writes).toEqual([]);
    expect((await deploy("--workers-dev off")).stdout).toContain("with no address");
    expect(cloudflare.workersDev).toBe(false);
  });

  test("nothing is changed if the addresses cannot be read", async ({ cloudflare, deploy }) => {
    deployed(cloudflare, { domains: [OURS] });
    for (cloudflare.broken of [/services\/skillpin$/, /domains$/, /routes$/, /subdomain$/]) {
      expect((await deploy("", { exits: 1 })).stderr).toContain("Cloudflare answered 403");
      expect(cloudflare.writes).toEqual([]);
    }
  });

  test("addresses in wrangler.json are refused", async ({ cloudflare, deploy }) => {
    const route = { pattern: HOST, custom_domain: true };
    for (const [key, value] of Object.entries({ route, routes: [route], workers_dev: true })) {
      const project = clone();
      const config = { ...JSON.parse(project.read("worker/wrangler.json")), [key]: value };
      project.write({ "worker/wrangler.json": JSON.stringify(config) });
      expect((await deploy("", { exits: 1, project })).stderr).toContain(`take "${key}" out`);
    }
    expect(cloudflare.writes).toEqual([]);
  });

  test("Wrangler changes the account and the Worker that were read, and logs no credential", async ({
    cloudflare,
    deploy,
  }) => {
    const env = {
      CLOUDFLARE_ACCOUNT_ID: undefined,
      CLOUDFLARE_ENV: "other",
      WRANGLER_CI_OVERRIDE_NAME: "other",
    };
    stored(cloudflare);
    cloudflare.accounts.push({ id: "second" });
    expect((await deploy("", { exits: 1, env })).stderr).toContain("set CLOUDFLARE_ACCOUNT_ID");
    cloudflare.accounts.pop();
    const project = clone();
    const signIn = `oauth_token = "test"\nexpiration_time = "9999-01-01T00:00:00Z"\n`;
    writeFolder(".wrangler", { "config/default.toml": signIn }, project.home);
    await deploy("", { env: { ...env, CLOUDFLARE_API_TOKEN: undefined }, project });
    expect(cloudflare.writes.join()).not.toContain("other");
    const logs = Object.values(project.files(project.home)).join();
    expect(logs).toContain("Uploaded skillpin");
    expect(logs).not.toContain('"token": "test"');
  });
});

test.describe("a host name in use", () => {
  for (const [title, state, message] of [
    ["a DNS record", { records: [HOST] }, "has a DNS record"],
    [
      "a DNS record that only the zone shows",
      { records: [HOST], changesetNeedsWorker: true },
      "has a DNS record",
    ],
    ["another Worker", { domains: [THEIRS] }, "is a domain of the Worker shop"],
  ]) {
    test(`is taken from ${title} only with --take-over`, async ({ cloudflare, deploy }) => {
      stored(cloudflare, state);
      expect((await deploy(`--domain ${HOST}`, { exits: 1 })).stderr).toContain(message);
      expect(cloudflare.writes).toEqual([]);
      await deploy(`--domain ${HOST} --take-over`);
      expect(cloudflare).toMatchObject({ domains: [OURS], records: [], workersDev: false });
    });
  }

  test("is taken at a terminal only after a yes", async ({ cloudflare, converse }) => {
    stored(cloudflare, { records: [HOST] });
    // No, the default, the end of input and an interrupt.
    for (const keys of ["n\r", "\r", "\x04", "\x03"]) {
      expectFailure(await converse(`--domain ${HOST}`, { "[y/N]": keys }, 1), cloudflare);
      expect(cloudflare.writes).toEqual([]);
    }
    await converse(`--domain ${HOST}`, { "[y/N]": "y\r" }, 0);
    expect(cloudflare).toMatchObject({ domains: [OURS], records: [] });
  });

  test("is kept if the check could not see it", async ({ cloudflare, deploy }) => {
    stored(cloudflare, {
      records: [HOST],
      changesetNeedsWorker: true,
      broken: /dns_records/,
    });
    const run = await deploy(`--domain ${HOST}`, { exits: 1 });
    expectFailure(run, cloudflare);
    expect(run.stderr).toContain("Pass --take-over");
    expect(cloudflare).toMatchObject({ domains: [], records: [HOST], workersDev: false });
  });

  test("is kept if another Worker gets it after the check", async ({ cloudflare, deploy }) => {
    stored(cloudflare);
    cloudflare.before = (route) => route === "POST /r2/buckets" && cloudflare.domains.push(THEIRS);
    expectFailure(await deploy(`--domain ${HOST}`, { exits: 1 }), cloudflare);
    expect(cloudflare.domains).toEqual([THEIRS]);
  });
});

test.describe("success", () => {
  const question = "Would you like to continue?";
  for (const [deployedFrom, answers] of [
    ["api", { [question]: "n" }],
    ["dash", { [question]: "n", "update the local config file": "y" }],
  ]) {
    test(`is not declining to replace a Worker from ${deployedFrom}`, async ({
      cloudflare,
      converse,
    }) => {
      deployed(cloudflare, { workersDev: true, deployedFrom });
      const run = await converse(`--new-token --domain ${HOST}`, answers, 1);
      expectFailure(run, cloudflare);
      expect(run.stdout).toContain("not deployed");
      expect(cloudflare).toMatchObject({ uploads: ["old"], domains: [], workersDev: true });
    });
  }

  test("is agreeing to replace it", async ({ cloudflare, converse }) => {
    deployed(cloudflare, { workersDev: true, deployedFrom: "api" });
    const { stdout } = await converse("--new-token", { [question]: "y" }, 0);
    expect(stdout).toContain("is deployed");
    expect(stdout).toContain(cloudflare.secrets.SKILLPIN_ADMIN_TOKEN);
    expect(cloudflare.uploads).toHaveLength(2);
  });

  for (const word of ["deploy", "put"]) {
    test(`is not a signal that ends Wrangler's \`${word}\``, async ({ cloudflare, deploy }) => {
      deployed(cloudflare, { workersDev: true });
      const project = clone().write({
        "end.cjs": `const [, program, ...words] = process.argv;
          if (program?.endsWith("cli.js") && words.includes("${word}"))
            process.kill(process.pid, "SIGKILL");`,
      });
      const env = { NODE_OPTIONS: `--require ${JSON.stringify(project.path("end.cjs"))}` };
      expectFailure(await deploy("--new-token", { exits: 1, env, project }), cloudflare);
    });
  }
});
