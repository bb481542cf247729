// What is inside a package stays out of the store, and what is in a listing stays text.
import { expect, packageUrl, skillFiles, test, unique } from "../../support/registry.mjs";
import { refused, transcript } from "../../support/replies.mjs";
import { LISTED_WORD, MARKER, markedSkill } from "./world.mjs";

test("no link that a visitor can follow, and no search, leads to a word of the package", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  await registry.publish("acme", markedSkill("notes", 1));
  const { digest } = await registry.publish("acme", markedSkill("notes", 2), { replace: true });
  expect(await transcript(registry.fetch(packageUrl(digest), { token: registry.token }))).toContain(
    MARKER,
  );
  await refused(registry.fetch(packageUrl(digest)), 401, "unauthorized");

  const routes = new Set(["/", `/?q=${LISTED_WORD}`, "/@acme/notes/files?path=SKILL.md"]);
  for (const route of routes) {
    const reply = await transcript(registry.fetch(route));
    expect(reply, route).not.toContain(MARKER);
    for (const [, link] of reply.matchAll(/href="(\/@[^"#]*)/g))
      routes.add(link.replaceAll("&amp;", "&"));
  }
  expect([...routes]).toContain("/@acme/notes@1");

  for (const token of [null, registry.token]) {
    const found = async (q) => (await registry.api(`/skills?q=${q}`, { token })).skills;
    expect([(await found(MARKER)).length, (await found(LISTED_WORD)).length]).toEqual([0, 1]);
  }
  expect(await transcript(registry.fetch(`/?q=${MARKER}`))).not.toContain(LISTED_WORD);
  expect(registry.log.join()).not.toContain(MARKER);
});

test("a private skill is found by its readers alone, in any order", async ({ registry }) => {
  const [publisher, word] = [unique("acme"), unique("word")];
  await registry.publish(publisher, skillFiles({ name: word }), { access: "private" });
  const callers = [
    { token: null },
    await registry.account(),
    await registry.account({ publisher }),
  ];
  for (const sort of ["relevance", "newest", "name"]) {
    const count = async (caller) =>
      (await registry.api(`/skills?q=${word}&sort=${sort}`, caller)).skills.length;
    expect(await Promise.all(callers.map(count))).toEqual([0, 0, 1]);
  }
});

test("HTML in a description, a licence, a reason or a search is escaped in every page", async ({
  registry,
}) => {
  const html = `"></title></script><img src=x onerror=alert(1)>`;
  const files = skillFiles({ name: "notes", description: html, more: `license: '${html}'` });
  const { publisher } = await registry.publish(unique("acme"), files);
  await registry.publish(publisher, { ...files, more: "" }, { replace: true });
  await registry.api(`/skills/${publisher}/notes/versions/1/yank`, {
    method: "PUT",
    json: { reason: html },
  });
  for (const route of [
    `/?q=${encodeURIComponent(html)}`,
    `/@${publisher}`,
    `/@${publisher}/notes`,
    `/@${publisher}/notes@1`,
  ]) {
    const page = await (await registry.fetch(route)).text();
    expect(page, route).toContain("&lt;img src=x");
    expect(page, route).not.toContain('"></title>');
    expect(page.replaceAll(/="[^"]*"/g, ""), route).not.toContain("<img src=x");
  }
});
