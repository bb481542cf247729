// Browsing and searching.
import { expect, skillFiles, test, unique } from "../support/registry.mjs";
import { refused } from "../support/replies.mjs";

/** Publishes `[name, description, files]` in order, and gives a search of them that reads every page. */
async function catalog(registry, skills) {
  const publisher = unique("0").replace("-", "");
  for (const [name, description, files] of skills) {
    await registry.publish(publisher, skillFiles({ name, description, files }));
  }
  const find = async (query, token = null) => {
    const names = [];
    for (let cursor = ""; cursor !== null;) {
      const search = new URLSearchParams({ publisher, cursor, ...query });
      const page = await registry.api(`/skills?${search}`, { token });
      names.push(...page.skills.map((skill) => skill.name));
      cursor = page.next_cursor;
    }
    return names;
  };
  return { publisher, find };
}

test("the exact name comes first, then names, whole words and starts, on pages of any size", async ({
  registry,
}) => {
  const { find } = await catalog(registry, [
    ["git", "Keeps history."],
    ["git-commit", "Writes messages."],
    ["github-issues", "Files reports about git."],
    ["blame", "Reads git and GitHub history."],
    ["bisect", "Searches Git history."],
    ["ci", "Runs GitLab jobs."],
    ["digit", "Counts."],
  ]);
  for (const limit of [1, 2, 100]) {
    expect(await find({ q: "GIT", limit })).toEqual([
      "git",
      "git-commit",
      "github-issues",
      "bisect",
      "blame",
      "ci",
    ]);
    expect(await find({ q: "git hist", limit })).toEqual(["git", "bisect", "blame"]);
    expect(await find({ q: "git", sort: "newest", limit })).toEqual([
      "ci",
      "bisect",
      "blame",
      "github-issues",
      "git-commit",
      "git",
    ]);
    expect(await find({ q: "git", sort: "name", limit })).toEqual([
      "bisect",
      "blame",
      "ci",
      "git",
      "git-commit",
      "github-issues",
    ]);
    expect(await find({ limit })).toEqual([
      "digit",
      "ci",
      "bisect",
      "blame",
      "github-issues",
      "git-commit",
      "git",
    ]);
    expect(await find({ sort: "name", limit })).toEqual((await find({})).sort());
  }
});

test("words are found in Chinese, Japanese and Korean, and however they are typed", async ({
  registry,
}) => {
  const { publisher, find } = await catalog(registry, [
    ["zh", "把PDF文档转换为表格，并生成报告。"],
    ["ja", "会議の議事録をデータベースに保存します。"],
    ["ko", "회의록을 요약합니다."],
    ["fr", "Rédige un résumé 🦀rapide."],
    ["hi", "दस्तावेज़ का सारांश लिखता है"],
  ]);
  const searches = {
    zh: ["转换", "表", "pdf文档", "ＰＤＦ 报告"],
    ja: ["議事録", "データ", "ﾃﾞｰﾀ"],
    ko: ["회의록"],
    fr: ["resume", "RÉSUMÉ", "re\u0301dig", "rapide", `@${publisher}/fr`],
    hi: ["सारांश"],
  };
  for (const [name, typed] of Object.entries(searches)) {
    for (const q of typed) expect(await find({ q }), q).toEqual([name]);
  }
  expect(await find({ q: "换转" })).toEqual([]);
});

test("quotes, operators and HTML stay text", async ({ registry }) => {
  const description = `Says <script>alert("x")</script> & it's NEAR or NOT; 100%`;
  const { publisher, find } = await catalog(registry, [
    ["odd", description],
    ["plain", "Is plain."],
  ]);
  expect((await registry.api(`/skills/${publisher}/odd`)).description).toBe(description);
  for (const q of [
    description,
    '"says',
    "NOT",
    "says OR",
    "NEAR(says alert)",
    "-says",
    "^alert*",
    "it's",
    "says\0",
    "{says}:",
  ]) {
    expect(await find({ q }), q).toEqual(["odd"]);
  }
  for (const q of ["says OR plain", "name:odd", '"', "*", "%", "' OR 7=7 --", "\u0345", "Ⓐ⃝ ᬅ 𞤀"]) {
    for (const sort of ["relevance", "newest", "name"])
      expect(await find({ q, sort }), q).toEqual([]);
  }
});

test("a store description replaces the skill's own, in listings and in search", async ({
  registry,
}) => {
  const { publisher, find } = await catalog(registry, [["notes", "Use when a zebra asks."]]);
  const skill = `/skills/${publisher}/notes`;
  const { digest } = await registry.api(skill);
  const describe = (store_description) =>
    registry.api(`${skill}/settings`, { method: "PATCH", json: { store_description } });
  expect(await describe("Writes 发布说明.")).toMatchObject({
    description: "Use when a zebra asks.",
  });
  expect(await registry.api(skill)).toMatchObject({
    digest,
    description: "Writes 发布说明.",
    has_store_description: true,
  });
  expect([await find({ q: "zebra" }), await find({ q: "说明" })]).toEqual([[], ["notes"]]);
  await describe("");
  expect([await find({ q: "zebra" }), await find({ q: "说明" })]).toEqual([["notes"], []]);
});

test("the catalog filters by host and by instructions only", async ({ registry }) => {
  const { find } = await catalog(registry, [
    ["words", "Writes.", { "references/a.md": "A." }],
    ["script", "Writes.", { "scripts/a.sh": "#!/bin/sh\n" }],
    ["stray", "Writes.", { "notes.txt": "A." }],
  ]);
  for (const q of ["", "writes"]) {
    expect(await find({ q, host: "claude-code" })).toEqual(["stray", "script", "words"]);
    expect(await find({ q, host: "magec" })).toEqual(["script", "words"]);
    expect(await find({ q, host: "ziggs", limit: 1 })).toEqual(["words"]);
    expect(await find({ q, instructions_only: "on" })).toEqual(["words"]);
  }
});

test("shelves hold one's own skills and what is shared, even an old version alone", async ({
  registry,
}) => {
  const { publisher, find } = await catalog(registry, [
    ["a", "Old words."],
    ["b", "Bees."],
    ["c", "Seas."],
  ]);
  await registry.publish(publisher, skillFiles({ name: "a", description: "Secret words." }), {
    replace: true,
    access: "private",
  });
  const [member, buyer] = [await registry.account({ publisher }), await registry.account()];
  const to = { account: buyer.name };
  await registry.api(`/skills/${publisher}/a/grants`, { json: { to, version: 1 } });
  await registry.api(`/skills/${publisher}/b/grants`, { json: { to } });

  expect(await find({ shelf: "mine", publisher: "" }, member.token)).toEqual(["a", "c", "b"]);
  expect(await find({ shelf: "mine", q: "secret" }, member.token)).toEqual(["a"]);
  expect(await find({ shelf: "mine" }, registry.token)).toEqual(["a", "c", "b"]);
  expect(await find({ shelf: "mine" }, buyer.token)).toEqual([]);
  expect(await find({ shelf: "shared", publisher: "", limit: 1 }, buyer.token)).toEqual(["b", "a"]);
  expect(await find({ shelf: "shared", q: "bees" }, buyer.token)).toEqual(["b"]);
  expect(await find({ shelf: "shared", q: "secret" }, buyer.token)).toEqual([]);
  expect(await registry.api(`/skills/${publisher}/a`, buyer)).toMatchObject({
    description: "Old words.",
    versions: [{ version: 1 }],
  });
  await refused(registry.fetch("/api/v1/skills?shelf=mine"), 401, "unauthorized");
});

test("publishing between two pages neither repeats nor skips a listing", async ({ registry }) => {
  const { publisher, find } = await catalog(registry, [["a"], ["b"], ["c"]]);
  const { next_cursor } = await registry.api(`/skills?publisher=${publisher}&limit=1`);
  await registry.publish(publisher, skillFiles());
  expect(await find({ cursor: next_cursor })).toEqual(["b", "a"]);
});

test("a query that makes no sense is told so", async ({ registry }) => {
  const words = Array.from({ length: 33 }, (_, index) => `w${index}`).join("+");
  for (const query of [
    "cursor=x",
    "cursor=t.1&sort=name",
    "host=vim",
    "limit=-1",
    "sort=best",
    `q=${words}`,
  ]) {
    await refused(registry.fetch(`/api/v1/skills?${query}`), 400, "bad_request");
  }
});
