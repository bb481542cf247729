// Behind real nginx with TLS, set up by the file that the manual gives.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import { Project } from "../support/cli.mjs";
import { repo, writeFolder } from "../support/disk.mjs";
import { certificates, freePorts, NGINX, startNginx } from "../support/programs.mjs";
import { button, expect, skillFiles, test as base } from "../support/store.mjs";

const test = base.extend({
  site: async ({ ownRegistry }, use) => {
    const [[port], { ca, certificate, key }] = [await freePorts(1), certificates()];
    const url = `https://localhost:${port}`;
    const registry = await ownRegistry({
      args: ["--public-url", url, "--trusted-proxy", "127.0.0.1"],
      vars: { SKILLPIN_SIGN_INS_PER_MINUTE: "2" },
    });
    const config = fs
      .readFileSync(repo("server/deploy/nginx.conf"), "utf8")
      .replace("127.0.0.1:8787", new URL(registry.url).host)
      .replace("listen 443", `listen 127.0.0.1:${port}`)
      .replace("/etc/ssl/skillpin/certificate.pem", certificate)
      .replace("/etc/ssl/skillpin/key.pem", key);
    const nginx = await startNginx(config, port);
    await use({ url, port, ca, registry });
    await nginx.stop();
  },
});

test.skip(!NGINX, "nginx is missing");

test("a browser joins by a link to the public address, and gets a secure cookie", async ({
  site,
  visitor,
}) => {
  const { url } = await site.registry.api("/invitations", { json: {} });
  expect(url).toContain(`${site.url}/join/`);
  const page = await visitor(null, { at: site, ignoreHTTPSErrors: true });
  await page.goto(url);
  await page.getByLabel("name").fill("ada");
  await page.getByRole("main").getByRole("button").first().click();
  await expect(page.getByRole("status")).toBeVisible();
  expect(await page.context().cookies()).toMatchObject([
    { name: "__Host-skillpin_session", secure: true, httpOnly: true },
  ]);
  await page.goto("/account/tokens");
  await page.getByLabel("Name").fill("laptop");
  await button(page, "Make the token").click();
  await expect(page.getByRole("status")).toContainText("skp_");
});

test("the command publishes and installs a large skill, given the company's certificate", async ({
  site,
}) => {
  const project = new Project({ registry: site, token: site.registry.token });
  const folder = writeFolder(
    "notes",
    skillFiles({ name: "notes", files: { data: randomBytes(12 << 20) } }),
  );
  const publish = `publish ${folder} --publisher acme --access open`;
  expect(await project.fails(publish, 2)).toContain("SSL_CERT_FILE");
  project.env.SSL_CERT_FILE = site.ca;
  await project.run(publish);
  await project.run("add @acme/notes --host codex");
  await project.run("verify");
  const index = await site.registry.fetch("/@acme/.well-known/agent-skills/index.json");
  expect((await index.json()).skills[0].url).toContain(`${site.url}/packages/`);
});

test("each client has its own rate limit, whatever address it claims", async ({ site }) => {
  const signIn = async (localAddress, claimed) => {
    const request = https.request({
      host: "127.0.0.1",
      servername: "localhost",
      port: site.port,
      ca: fs.readFileSync(site.ca),
      localAddress,
      method: "POST",
      path: "/api/v1/session",
      headers: { "X-Forwarded-For": claimed },
    });
    const [reply] = await once(request.end('{"token": "wrong"}'), "response");
    return reply.resume().statusCode;
  };
  const statuses = [];
  for (const n of [1, 2, 3]) statuses.push(await signIn("127.0.0.2", `192.0.2.${n}`));
  expect([...statuses, await signIn("127.0.0.3", "127.0.0.2")]).toEqual([401, 401, 429, 401]);
});
