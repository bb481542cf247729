// The device flow with real clients: the command, and `openid-client`.
import fs from "node:fs";
import * as openid from "openid-client";
import { Project } from "../support/cli.mjs";
import { SKILLPIN } from "../support/disk.mjs";
import { button, expect, test } from "../support/store.mjs";

const confirm = (page) => page.getByLabel("I ran skillpin login").check();

test("`skillpin login` opens the browser, where a visitor signs in and approves it", async ({
  registry,
  visitor,
}) => {
  const { name, token } = await registry.account();
  const project = new Project().write({
    browser: '#!/bin/sh\necho "$1" > opening; mv opening opened\n',
  });
  fs.chmodSync(project.path("browser"), 0o755);
  const env = { BROWSER: project.path("browser") };
  const login = project.start(SKILLPIN, ["login", registry.url, "--format", "json"], { env });
  login.child.stdin.end();
  await expect.poll(() => project.has("opened")).toBe(true);

  const page = await visitor(undefined, { javaScriptEnabled: false });
  await page.goto(project.read("opened").trim());
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
  expect(login.stderr).toContain(`Your code is ${await page.locator(".user-code").innerText()}`);
  await page.getByLabel("Publish").uncheck();
  await button(page, "Approve").click();
  await expect(page.getByRole("alert")).toContainText("tick the box");
  await confirm(page);
  await button(page, "Approve").click();
  await expect(page.getByRole("status")).toContainText("approved");

  expect((await login.done).code, login.stderr).toBe(0);
  expect(login.json()).toMatchObject({ name, scopes: ["read", "manage"] });
  expect(login.stdout + login.stderr).not.toContain("skp_");
  expect((await project.json("tokens list")).items[0].name).toMatch(/^skillpin login/);
});

test("openid-client finds the flow, gets a token for a typed code, and revokes it", async ({
  registry,
  visitor,
}) => {
  const { name, token } = await registry.account();
  const config = await openid.discovery(new URL(registry.url), "skillpin", {}, openid.None(), {
    algorithm: "oauth2",
    execute: [openid.allowInsecureRequests],
  });
  const page = await visitor(token);
  const answered = async (answer) => {
    const codes = await openid.initiateDeviceAuthorization(config, { scope: "read" });
    const polling = openid.pollDeviceAuthorizationGrant(config, codes).catch((error) => error);
    await page.goto(codes.verification_uri);
    await page.getByLabel("The code in your terminal").fill(codes.user_code.toLowerCase());
    await button(page, "Continue").click();
    await confirm(page);
    await button(page, answer).click();
    return { polling };
  };
  const [denied, approved] = [await answered("Deny"), await answered("Approve")];
  expect(await denied.polling).toMatchObject({ error: "access_denied" });

  const { access_token } = await approved.polling;
  expect(await registry.api("/me", { token: access_token })).toMatchObject({
    name,
    scopes: ["read"],
  });
  await openid.tokenRevocation(config, access_token);
  expect((await registry.fetch("/api/v1/me", { token: access_token })).status).toBe(401);
});
