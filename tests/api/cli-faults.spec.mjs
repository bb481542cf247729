// Pins under bad servers, kills, races and links.
import fs from "node:fs";
import { Project } from "../support/cli.mjs";
import { output, repo, scratch } from "../support/disk.mjs";
import { CLAUDE, expect, packageUrl, SHARED, skillFiles, test, version } from "../support/pins.mjs";

/** Passes a request on to the registry as the operator, and gives the reply's body. */
async function forward(registry, url) {
  const reply = await registry.fetch(url, { token: registry.token });
  return Buffer.from(await reply.arrayBuffer());
}

test("other bytes, or half of them, install nothing", async ({ pinned, acme, registry, serve }) => {
  const other = await forward(registry, packageUrl((await acme.publish(version(2))).digest));
  const lock = pinned.read("skills-lock.json");
  const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
  for (const [exits, send] of [
    [1, (response) => response.end(other)],
    [1, (response, bytes) => response.end(half(bytes))],
    [1, (response, bytes) => response.end(Buffer.concat([bytes, Buffer.from("x")]))],
    [
      2,
      (response, bytes) => {
        response.writeHead(200, { "Content-Length": bytes.length });
        response.write(half(bytes), () => response.destroy());
      },
    ],
  ]) {
    const url = await serve(async ({ url }, response) => {
      const bytes = await forward(registry, url);
      return url.startsWith("/packages/") ? send(response, bytes) : response.end(bytes);
    });
    const project = new Project();
    await project.fails(`add ${url}/${acme.notes}@1 --host codex`, exits);
    expect(fs.readdirSync(project.folder)).toEqual([]);
    await project.write({ "skills-lock.json": lock }).fails(`install --registry ${url}`, exits);
    expect(fs.readdirSync(project.folder)).toEqual(["skills-lock.json"]);
    expect(fs.readdirSync(project.home)).toEqual([]);
  }
});

test("a lock cannot install one skill under another's name", async ({ pinned, acme }) => {
  const { digest } = await acme.publish(skillFiles({ name: "other" }));
  const lock = pinned.read("skills-lock.json").replace(acme.first.digest, digest);
  const before = pinned.write({ "skills-lock.json": lock }).files();
  expect(await pinned.fails("install --force")).toContain("is of the skill `other`");
  expect(pinned.files()).toEqual(before);
});

test("retries are bounded and honour Retry-After, and a lock's server gets no token", async ({
  pinned,
  registry,
  serve,
}) => {
  let [requests, refusals] = [[], []];
  const url = await serve(async (request, response) => {
    requests.push({ at: performance.now(), token: request.headers.authorization });
    if (refusals.length) response.writeHead(...refusals.shift()).end();
    else response.end(await forward(registry, request.url));
  });
  const lock = pinned.read("skills-lock.json").replace(registry.url, url);
  const project = new Project({ registry, token: registry.token });
  project.write({ "skills-lock.json": lock });

  for (const [refusal, tries, told] of [
    [[503], 4, "503"],
    [[429, { "Retry-After": "3600" }], 1, "try again in 3600 s"],
    [[302, { Location: `${url}/elsewhere` }], 1, "redirects"],
  ]) {
    [requests, refusals] = [[], Array(10).fill(refusal)];
    expect(await project.fails("install", 2)).toContain(told);
    expect(requests).toHaveLength(tries);
  }
  [requests, refusals] = [[], [[429, { "Retry-After": "1" }]]];
  await project.run("install");
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(1000);
  expect(requests.map(({ token }) => token)).toEqual([undefined, undefined, undefined]);
});

for (const command of ["add", "update --yes", "install --force", "remove notes"]) {
  test(`${command}, killed at each step, leaves all old or all new and recovers`, async ({
    pinned,
    acme,
    registry,
  }) => {
    test.skip(process.platform !== "linux", "it counts calls through LD_PRELOAD");
    test.slow();
    const killer = `${scratch()}/kill-at.so`;
    output("cc", ["-shared", "-fPIC", "-o", killer, repo("tests/support/kill-at.c"), "-ldl"]);
    await acme.publish(version(2));
    const words = command === "add" ? `add ${acme.notes} --host claude-code,codex` : command;
    if (command === "add") await pinned.run("remove notes");
    if (command === "install --force") pinned.write({ [`${CLAUDE}/SKILL.md`]: "Edited." });

    const copy = () => {
      const project = new Project({ registry, token: registry.token, home: pinned.home });
      fs.cpSync(pinned.folder, project.folder, { recursive: true });
      return project;
    };
    const finished = copy();
    await finished.run(words);
    const held = (project, folder) => project.has(folder) && project.files(folder);
    const outcomes = new Set();
    for (let step = 1; ; step++) {
      const project = copy();
      const env = { LD_PRELOAD: killer, KILL_AT: step };
      if ((await project.run(words, { env, exits: null })).signal !== "SIGKILL") break;
      for (const folder of [CLAUDE, SHARED]) {
        const whole = [held(pinned, folder), held(finished, folder)];
        expect(whole, `${folder} at step ${step}`).toContainEqual(held(project, folder));
      }
      // The next command that writes repairs the project, with no network and no --force.
      await project.run("install --offline", { exits: null });
      const files = project.files();
      expect([pinned.files(), finished.files()], `step ${step}`).toContainEqual(files);
      outcomes.add(JSON.stringify(files));
    }
    expect(outcomes.size).toBe(2);
  });
}

test("simultaneous runs lose no entry", async ({ project, acme }) => {
  const names = Array.from({ length: 8 }, (_, index) => `skill-${index}`);
  for (const name of names) await acme.publish(skillFiles({ name }));
  await project.run(`add ${acme.notes} --host codex`);
  const adds = names.map((name) => `add @${acme.name}/${name}`);
  const all = [...adds, "install", "verify", "remove notes", "install"];
  await Promise.all(all.map((words) => project.run(words, { env: { HOME: scratch() } })));
  expect(Object.keys(project.lock().skills)).toEqual(names);
  expect(fs.readdirSync(project.path(".agents/skills"))).toEqual(names);
  await project.run("verify --strict");
});

test("a skill's folder that is a link is replaced, and never written through", async ({
  pinned,
  acme,
}) => {
  await acme.publish(version(2));
  for (const words of ["install --force", "update --yes --force", "remove notes"]) {
    const outside = new Project().write({ "SKILL.md": "Theirs." });
    pinned.remove(CLAUDE);
    pinned.link(CLAUDE, outside.folder);
    await pinned.fails("install");
    await pinned.run(words);
    expect(outside.files()).toEqual({ "SKILL.md": "Theirs." });
    await pinned.run("verify");
  }
});

test("no link takes a write out of the project", async ({ pinned, acme, registry }) => {
  const outside = new Project().write({ "lock.json": '{"version": 1, "skills": {}}' });
  const before = outside.files();
  for (const [link, target] of [
    [".claude", outside.folder],
    [".claude/skills", outside.folder],
    [".claude/skills", outside.path("not/yet")],
    [".claude/skills", "../.git"],
    ["skills-lock.json", outside.path("lock.json")],
  ]) {
    const project = new Project({ registry, token: registry.token });
    project.write({ ".git/HEAD": "" }).link(link, target);
    expect(await project.fails(`add ${acme.notes} --host claude-code`, 2)).toContain("a link");
    if (link === "skills-lock.json") continue;
    project.write({ "skills-lock.json": pinned.read("skills-lock.json") });
    expect(await project.fails("install --force", 2)).toContain("a link");
    expect(fs.readdirSync(project.path(".git"))).toEqual(["HEAD"]);
  }
  expect(outside.files()).toEqual(before);
});

test("hosts that share a copy through a link go on sharing it", async ({ acme, registry }) => {
  await acme.publish(version(2));
  for (const [link, target] of [
    [".claude/skills", "../.agents/skills"],
    [CLAUDE, `../../${SHARED}`],
  ]) {
    const project = new Project({ registry, token: registry.token });
    project.link(link, target);
    await project.run(`add ${acme.notes}@1 --host claude-code,codex`);
    await project.run("update --yes");
    expect(project.files()[link]).toBe(`-> ${target}`);
    await project.run("remove notes --host codex");
    expect(project.files(CLAUDE)).toEqual(version(2));
    await project.run("verify --strict");
    await project.run("remove notes");
    expect([project.has(CLAUDE), project.has(SHARED)]).toEqual([false, false]);
  }
});
