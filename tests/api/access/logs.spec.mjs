// What the Worker logs.
import { expect, packageUrl, skillFiles, test } from "../../support/registry.mjs";
import { statusOf } from "../../support/replies.mjs";
import { FILE, LISTED_WORD, MARKER, markedSkill } from "./world.mjs";

test("each line is JSON, and none holds a secret or a skill's text", async ({ ownRegistry }) => {
  const registry = await ownRegistry({ vars: { SKILLPIN_LOG_READS: "true" } });
  const { digest } = await registry.publish("acme", markedSkill("notes", 1));
  const reader = await registry.account({ name: "bo", publisher: "acme" });
  const link = (await registry.api("/invitations", { json: {} })).url.split("/").at(-1);
  const cookie = await registry.cookie(reader.token);
  for (const [route, options] of [
    [packageUrl(digest, FILE), reader],
    [`/@acme/notes/files?path=${FILE}`, { headers: { Cookie: cookie } }],
    [`/join/${link}`],
    [`/?q=${MARKER}`],
    [`/${reader.token}`],
    ["/api/v1/session", { body: `{"token": "${reader.token}", ${MARKER}` }],
  ]) {
    await statusOf(registry.fetch(route, options));
  }
  await statusOf(registry.upload("acme", skillFiles({ name: `${MARKER} !` })));
  await (await registry.miniflare.getR2Bucket("PACKAGES")).delete(await registry.objects());
  expect(await statusOf(registry.fetch(packageUrl(digest), reader))).toBe(500);

  const lines = () => registry.log.map((line) => JSON.parse(line));
  await expect
    .poll(() => lines().at(-1))
    .toMatchObject({ level: "error", status: 500, account: "bo", cause: /lacks/ });
  expect(lines()).toContainEqual(
    expect.objectContaining({ level: "info", method: "GET", route: "/join/{secret}", status: 200 }),
  );
  const secrets = [registry.token, reader.token, link, cookie.split("=")[1], MARKER, LISTED_WORD];
  for (const secret of secrets) expect(registry.log.join()).not.toContain(secret);
});
