// The command behind a proxy. Only the proxy can find the host `skills.invalid`.
import { randomBytes } from "node:crypto";
import { output } from "../support/disk.mjs";
import { expect, SHARED, test, version } from "../support/pins.mjs";
import { certificates, freePorts } from "../support/programs.mjs";
import { startProxy, startSocks } from "../support/proxy.mjs";

const [PLAIN, SECURE] = ["http://skills.invalid", "https://skills.invalid"];

test("a proxy that opens TLS works once its authority is trusted", async ({
  project,
  registry,
  acme,
}) => {
  const tls = certificates("skills.invalid");
  const proxy = await startProxy(registry.url, { tls, login: "me:p@ss word" });
  const add = `add ${acme.notes} --host codex`;
  project.env.SKILLPIN_REGISTRY = SECURE;

  const refused = await project.fails(add, 2, { env: { HTTPS_PROXY: `me:wrong@${proxy.at}` } });
  expect(refused).toContain(`through the proxy ${proxy.at}`);
  expect(refused).toContain("407");
  expect(refused).not.toContain("wrong");
  expect(proxy.seen, "a refused password is not tried again").toHaveLength(1);

  project.env.HTTPS_PROXY = `http://me:p%40ss%20word@${proxy.at}`;
  expect(await project.fails(add, 2)).toContain("SSL_CERT_FILE");
  await project.run(add, { env: { SSL_CERT_FILE: tls.ca } });
  expect(project.files(SHARED)).toEqual(version(1));
  expect([...new Set(proxy.seen)]).toEqual(["CONNECT skills.invalid:443"]);
});

test("plain HTTP needs no tunnel, and reads no certificates", async ({
  project,
  registry,
  acme,
}) => {
  const proxy = await startProxy(registry.url, { login: "me:secret" });
  // Opening this would never end.
  output("mkfifo", [project.path("pipe")]);
  const env = { SKILLPIN_REGISTRY: PLAIN, SSL_CERT_FILE: project.path("pipe") };
  Object.assign(project.env, env, { http_proxy: proxy.at });
  expect(await project.fails("whoami", 2)).toMatch(/through the proxy .*407/);

  project.env.http_proxy = `me:secret@${proxy.at}`;
  const files = { ...version(2), "noise.txt": randomBytes(300_000).toString("hex") };
  for (const [file, text] of Object.entries(files)) project.write({ [`notes/${file}`]: text });
  await project.run(`publish notes --publisher ${acme.name} --replace`);
  await project.run(`add ${acme.notes} --host codex`);
  expect(project.files(SHARED)).toEqual(files);
  for (const line of proxy.seen) expect(line).toMatch(/^(GET|POST|PUT) http:\/\/skills\.invalid\//);
});

test("all_proxy may be a SOCKS proxy", async ({ project, serve }) => {
  const socks = await startSocks(await serve((_, response) => response.writeHead(418).end()));
  const env = { SKILLPIN_REGISTRY: PLAIN, all_proxy: `socks5h://${socks.at}` };
  expect(await project.fails("whoami", 2, { env })).toContain("418");
  expect(socks.seen).toEqual(["skills.invalid"]);
});

test("a proxy that is wrong or absent is named", async ({ project }) => {
  const absent = `127.0.0.1:${(await freePorts(1))[0]}`;
  const told = (https_proxy) =>
    project.fails("whoami", 2, { env: { SKILLPIN_REGISTRY: SECURE, https_proxy } });
  expect(await told("ftp://127.0.0.1")).toContain("https_proxy is not a proxy's address");
  expect(await told(absent)).toContain(`through the proxy ${absent}`);
});

test("the variables choose the proxy that curl chooses", async ({ project, serve }) => {
  const server = await serve((_, response) => response.writeHead(418).end());
  // This reaches the same server. A loopback address would never be sent to a proxy.
  const url = server.replace("127.0.0.1", "0.0.0.0");
  const proxies = { a: await startProxy(server), b: await startProxy(server) };
  const used = () => Object.keys(proxies).find((it) => proxies[it].seen.splice(0).length) ?? "none";
  for (const [variables, expected] of [
    ["http_proxy=a all_proxy=b", "a"],
    ["HTTP_PROXY=a https_proxy=b", "none"],
    ["http_proxy= ALL_PROXY=a", "a"],
    ["ALL_PROXY=a all_proxy=b", "b"],
    ["http_proxy=a NO_PROXY=example.com,0.0.0.0/8", "none"],
    ["http_proxy=a NO_PROXY=* no_proxy=10.0.0.0/8", "a"],
  ]) {
    const pairs = variables.split(" ").map((pair) => pair.split("="));
    const env = Object.fromEntries(pairs.map(([name, it]) => [name, proxies[it]?.at ?? it]));
    await project.exec("curl", ["--disable", "--silent", url], { env });
    expect(used(), `curl with ${variables}`).toBe(expected);
    const told = await project.fails("whoami", 2, { env: { ...env, SKILLPIN_REGISTRY: url } });
    expect([used(), told], variables).toEqual([expected, expect.stringContaining("418")]);
  }
});
