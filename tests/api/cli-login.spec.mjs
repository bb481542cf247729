// `skillpin login` when things go wrong. The way that goes right is in browser/oauth-device.
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { Project } from "../support/cli.mjs";
import { SKILLPIN } from "../support/disk.mjs";
import { expect, test } from "../support/registry.mjs";

const LOGINS = ".config/skillpin/logins.json";

/** A registry that starts a flow with these `codes`, and answers each poll with the next error. */
async function scripted(codes, errors = []) {
  const script = { polls: 0 };
  const server = createServer((request, response) => {
    if (!codes) return response.writeHead(404).end("<!doctype html>");
    const page = `${script.url}/device`;
    const usual = { device_code: "d", user_code: "BCDF\u001b[2J", expires_in: 60, interval: 0 };
    const pages = { verification_uri: page, verification_uri_complete: page };
    if (request.url === "/oauth/device")
      return response.end(JSON.stringify({ ...usual, ...pages, ...codes(script.url) }));
    const code = errors[script.polls++] ?? "authorization_pending";
    response.writeHead(400).end(JSON.stringify({ code, status: 400, title: "", detail: code }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(script, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A project whose browser only notes that it was started. */
function withBrowser() {
  const project = new Project().write({ browser: "#!/bin/sh\ntouch opened\n" });
  fs.chmodSync(project.path("browser"), 0o755);
  project.env.BROWSER = project.path("browser");
  return project;
}

test("a denial and an expiry are told, and nothing is opened or saved", async () => {
  const project = withBrowser();
  const outcome = async (codes, errors) =>
    project.fails(`login ${(await scripted(() => codes, errors)).url} --no-browser`, 2);
  const [denied, expired, unanswered] = await Promise.all([
    outcome({}, ["access_denied"]),
    outcome({}, ["expired_token"]),
    outcome({ expires_in: 1 }),
  ]);
  expect(denied).toMatch(/Your code is BCDF\\u\{1b\}[^]*\/device\n[^]*denied in the browser/);
  for (const told of [expired, unanswered]) expect(told).toContain("expired");
  expect([project.has("opened"), project.has(`${project.home}/${LOGINS}`)]).toEqual([false, false]);
});

test("it polls less often after slow_down @long", async () => {
  // At the first pace, there would be time for a third poll.
  const registry = await scripted(() => ({ expires_in: 4 }), ["slow_down"]);
  expect(await new Project().fails(`login ${registry.url}`, 2)).toContain("expired");
  expect(registry.polls).toBeLessThanOrEqual(2);
});

test("it opens no page but the registry's own", async () => {
  const project = withBrowser();
  for (const page of [
    () => "https://other.example/device",
    () => "http://127.0.0.1:1/device",
    () => "file:///etc/passwd",
    () => "--help",
    (own) => `blob:${own}/device`,
    (own) => `${own}@other.example/`,
  ]) {
    const { url } = await scripted((own) => ({ verification_uri_complete: page(own) }));
    expect(await project.fails(`login ${url}`, 2)).toContain("was not opened");
  }
  expect(project.has("opened")).toBe(false);
});

test("an older registry, and a job without its secret, are told to give a token", async () => {
  const { url } = await scripted();
  const project = new Project();
  expect(await project.fails(`login ${url}`, 2)).toMatch(/older registry.*standard input/);
  for (const options of [{ env: { CI: "true" } }, { input: "\n" }])
    expect(await project.fails(`login ${url}`, 2, options)).toContain("no token was given");
});

test("Ctrl-C ends the wait, and the earlier login stays", async ({ registry }) => {
  const project = new Project();
  await project.run(`login ${registry.url}`, { input: registry.token });
  const login = project.start(SKILLPIN, ["login", "--no-browser"]);
  await expect.poll(() => login.stderr).toContain("Waiting");
  login.child.kill("SIGINT");
  expect((await login.done).signal).toBe("SIGINT");
  expect((await project.json("whoami")).name).toBe("operator");
});
