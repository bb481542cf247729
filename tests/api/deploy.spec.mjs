// What `cargo xtask deploy` runs once it has built the site, with the real Wrangler.
import fs from "node:fs";
import { expect, test as base } from "@playwright/test";
import { Project } from "../support/cli.mjs";
import { Cloudflare } from "../support/cloudflare.mjs";
import { repo } from "../support/disk.mjs";
import { digestOf } from "../support/skills.mjs";

const WASM = "skillpin_worker_bg.wasm";
const MIGRATIONS = fs.readdirSync(repo("worker/migrations"));
const built = (file) => digestOf(fs.readFileSync(repo(`target/site/worker/${file}`)));

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  cloudflare: async ({}, use) => {
    const cloudflare = await Cloudflare.start();
    await use(cloudflare);
    cloudflare.server.close();
  },

  deploy: ({ cloudflare }, use) =>
    use((words, { exits = 0, env } = {}) => {
      const args = [repo("worker/deploy/deploy.mjs"), ...words.split(" ")];
      return new Project().exec(process.execPath, args, {
        exits,
        env: { ...cloudflare.env, ...env },
      });
    }),
});

test.describe.configure({ timeout: 600_000 });

test("a dry run migrates a scratch database and packs the build that is served locally", async ({
  cloudflare,
  deploy,
}) => {
  const requests = [];
  cloudflare.server.on("request", ({ url }) => requests.push(url));
  const { stdout, stderr } = await deploy("--dry-run --name test-dry", {
    env: { CLOUDFLARE_API_TOKEN: undefined },
  });
  expect(requests).toEqual([]);
  expect(stderr).toContain(`Applied ${MIGRATIONS.join(", ")}`);
  expect(stderr).not.toContain("WARNING");
  for (const binding of ["env.DB (test-dry)", "env.PACKAGES (test-dry-packages)"])
    expect(stdout).toContain(binding);
  for (const file of ["index.js", WASM]) {
    expect(digestOf(fs.readFileSync(repo(`target/deploy/test-dry/upload/${file}`)))).toBe(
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
  expect(cloudflare.buckets).toEqual([]);
});
