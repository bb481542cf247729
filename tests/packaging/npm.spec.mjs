// The npm tarball, installed outside the checkout and run in each supported runtime.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import * as esbuild from "esbuild";
import { Miniflare } from "miniflare";
import * as vite from "vite";
import { oracleDigest, output, repo, writeFolder } from "../support/disk.mjs";
import { newProject } from "../support/dist.mjs";
import { htmlPage, serveSite } from "../support/site.mjs";
import { skillFiles, tarGz } from "../support/skills.mjs";
import { complaints, drop, dropOn } from "../support/validator.mjs";

const FILES = skillFiles({ name: "notes", files: { "a/b.md": "B", "node_modules/x/y.js": "" } });

const project = (files) => writeFolder("", files, newProject());

/** A page with its own drop zone, and the element. */
const site = (library, element) => ({
  "index.html": htmlPage(
    '<p id="zone">Drop</p><skill-validator></skill-validator><script type="module" src="/main.js"></script>',
  ),
  "main.js": `
    import { check, readDataTransfer } from "${library}";
    import "${element}";
    const zone = document.querySelector("#zone");
    zone.ondragover = (event) => event.preventDefault();
    zone.ondrop = async (event) => {
      event.preventDefault();
      const [skill] = (await check(await readDataTransfer(event.dataTransfer))).skills;
      zone.textContent = skill.digest + " " + skill.left_out;
    };`,
});

async function expectWorking(page, url) {
  const heard = complaints(page);
  const folder = writeFolder("notes", FILES);
  const digest = oracleDigest(folder);
  await page.goto(url);
  expect((await drop(page, folder)).skills).toMatchObject([{ digest }]);
  await dropOn(page.locator("#zone"), folder);
  await expect(page.locator("#zone")).toHaveText(`${digest} node_modules`);
  expect(heard).toEqual([]);
}

test("the README's example runs in Node", () => {
  const cwd = newProject();
  const readme = readFileSync(path.join(cwd, "node_modules/skillpin/README.md"), "utf8");
  const input = /```js\n(.*?)```/s.exec(readme)[1];
  const printed = output("node", ["--input-type=module"], {
    cwd,
    input,
    env: { ...process.env, FORCE_COLOR: "0" },
  });
  expect(printed).toMatch(/^true .*<name>draft-notes<\/name>.*List the changes\.$/s);
});

test("it works from a plain module script", async ({ page }) => {
  const from = "/node_modules/skillpin";
  const { url } = await serveSite(project(site(`${from}/index.js`, `${from}/skill-validator.js`)));
  await expectWorking(page, url);
});

test("it works in a Vite build", async ({ page }) => {
  const root = project(site("skillpin", "skillpin/skill-validator"));
  await vite.build({ root, logLevel: "error" });
  await expectWorking(page, (await serveSite(path.join(root, "dist"))).url);
});

test("it works in Vite's development server", async ({ page }) => {
  const root = project(site("skillpin", "skillpin/skill-validator"));
  const server = await vite.createServer({
    root,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  await server.listen();
  await expectWorking(page, server.resolvedUrls.local[0]).finally(() => server.close());
});

test("it works in a Cloudflare Worker", async () => {
  const root = project({
    "worker.js": `
      import { checkArchive } from "skillpin";
      export default { fetch: async (request) => Response.json(await checkArchive(await request.blob())) };`,
  });
  // Bundle as Wrangler does.
  await esbuild.build({
    entryPoints: [path.join(root, "worker.js")],
    outdir: path.join(root, "out"),
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    loader: { ".wasm": "copy" },
  });
  const miniflare = new Miniflare({
    cf: false,
    host: "127.0.0.1",
    compatibilityDate: "2026-04-01",
    modules: true,
    modulesRoot: root,
    modulesRules: [{ type: "CompiledWasm", include: ["**/*.wasm"] }],
    scriptPath: path.join(root, "out/worker.js"),
  });
  try {
    const response = await fetch(await miniflare.ready, { method: "POST", body: tarGz(FILES) });
    const digest = oracleDigest(writeFolder("notes", FILES));
    expect((await response.json()).skills).toMatchObject([{ valid: true, digest }]);
  } finally {
    await miniflare.dispose();
  }
});

const LIBRARY_CONSUMER = `
  import { catalogPrompt, check, fix, loadSkill, pack, SkillpinError } from "skillpin";
  import type { Digest, Report, Verdict } from "skillpin";

  const files = [{ path: "SKILL.md", bytes: new Uint8Array() }];
  const report: Report = await check(files, { hosts: ["codex"], rules: { bom: "off" } });
  export const verdict: Verdict | undefined = report.skills[0]?.hosts.codex?.verdict;
  export const digest: Digest = (await pack(files)).digest;
  export const line: number | null | undefined = (await fix(files)).repaired[0]?.line;
  const skill = await loadSkill("notes", { digest, host: "ziggs" });
  export const text: string = catalogPrompt([skill]) + skill.readResource("a.md", "utf8");
  export const blamed = (error: unknown) => error instanceof SkillpinError && error.path;

  // @ts-expect-error There is no such host.
  report.skills[0]?.hosts.codx;
  // @ts-expect-error A digest may be null.
  export const always: string = report.skills[0]!.digest;
  // @ts-expect-error A file needs its bytes.
  await check([{ path: "SKILL.md" }]);`;

const PAGE_CONSUMER = `
  import { check, readDataTransfer, type SkillReport } from "skillpin";
  import "skillpin/skill-validator";

  const element = document.querySelector("skill-validator")!;
  export const file: File = await element.package();
  export const shown: SkillReport | null = element.selected;
  element.addEventListener("skill-report", (event) => event.detail.skills[0]?.valid);
  document.ondrop = async (event) => check(await readDataTransfer(event.dataTransfer!));`;

for (const [where, files, options] of [
  [
    "a browser",
    ["library.ts", "page.ts"],
    { module: "preserve", lib: ["es2022", "dom"], types: [] },
  ],
  ["Node", ["library.ts"], { module: "nodenext", lib: ["es2022"], types: ["node"] }],
]) {
  test(`a strict TypeScript project for ${where} compiles`, () => {
    const strict = {
      strict: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
    };
    const typeRoots = [repo("node_modules/@types")];
    const compilerOptions = { ...strict, ...options, target: "es2022", noEmit: true, typeRoots };
    const cwd = project({
      "tsconfig.json": JSON.stringify({ files, compilerOptions }),
      "library.ts": LIBRARY_CONSUMER,
      "page.ts": PAGE_CONSUMER,
    });
    const { stdout, status } = spawnSync("node", [repo("node_modules/typescript/bin/tsc")], {
      cwd,
    });
    expect([String(stdout), status]).toEqual(["", 0]);
  });
}
