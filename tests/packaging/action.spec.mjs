// The GitHub Action and the recipe for updates, with their steps run as a runner would run them.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import path from "node:path";
import { Job, readYaml } from "../support/actions.mjs";
import { repo, scratch, writeFolder } from "../support/disk.mjs";
import { expect, SHARED, test, version } from "../support/pins.mjs";
import { certificates } from "../support/programs.mjs";
import { DIST, HERE, newcomer, tool, upstream, VERSION } from "../support/release.mjs";

const RECIPE = "examples/github/update-skills.yml";
const ARCHIVE = `skillpin-${VERSION}-${HERE}.tar.gz`;
const passed = { code: 0 };

test("actionlint, zizmor and shellcheck find nothing", () => {
  const { SKILLPIN_ACTIONLINT, SKILLPIN_SHELLCHECK } = process.env;
  const workflows = [".github/workflows/release.yml", RECIPE];
  const options = { cwd: repo(""), stdio: "inherit" };
  const lint = (program, ...words) => execFileSync(program, words, options);
  lint(SKILLPIN_ACTIONLINT, "-shellcheck", SKILLPIN_SHELLCHECK, ...workflows);
  lint(tool("zizmor"), "--offline", "--quiet", "--pedantic", "action.yml", ...workflows);
  lint(SKILLPIN_SHELLCHECK, "action/install.sh", "action/run.sh");
});

test("it fetches its own release, and annotates a finding", async () => {
  const { ca, certificate, key } = certificates();
  const keys = { cert: fs.readFileSync(certificate), key: fs.readFileSync(key) };
  const server = https.createServer(keys, ({ url }, response) => {
    const isOurs = path.dirname(url) === `/acme/skillpin/releases/download/v${VERSION}`;
    if (isOurs) response.end(fs.readFileSync(path.join(DIST, path.basename(url))));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const GITHUB_SERVER_URL = `https://localhost:${server.address().port}`;
  const project = newcomer({ GITHUB_SERVER_URL, CURL_CA_BUNDLE: ca });
  project.write({ "notes/SKILL.md": "---\nname: notes\ndescription: Use when: ever\n---\n" });
  const job = new Job(project);
  expect(await job.action({})).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("::error file=notes/SKILL.md,line=3"),
  });
  expect((await job.action({ archives: `${GITHUB_SERVER_URL}/x` })).stdout).toMatch(/cannot get/);
});

test("it refuses a changed archive, another platform and another command", async () => {
  const job = new Job(newcomer());
  const told = async (inputs) => (await job.action({ archives: DIST, ...inputs })).stdout;
  const files = { [ARCHIVE]: "changed", SHA256SUMS: fs.readFileSync(`${DIST}/SHA256SUMS`) };
  expect(await told({ archives: writeFolder("", files) })).toContain("does not match SHA256SUMS");
  expect(await told({ command: "delete" })).toContain("'command' must be");
  job.project.env.RUNNER_ARCH = "X86";
  expect(await told({})).toContain("no binary for Linux on X86");
});

test("it publishes, installs and verifies, and no shell reads an input", async ({
  registry,
  acme,
}) => {
  const project = newcomer();
  const job = new Job(project);
  const login = { archives: DIST, registry: registry.url, token: registry.token };
  const folder = "my skills; $(touch ran) `touch ran` *";
  writeFolder(`${folder}/notes`, version(2), project.folder);
  const args = `${folder}\r\n\n  --publisher=${acme.name}\n--replace\n`;
  expect(await job.action({ ...login, command: "publish", args })).toMatchObject(passed);
  expect(project.has("ran")).toBe(false);

  project.write({ "app/README.md": "" });
  const env = { SKILLPIN_REGISTRY: registry.url, SKILLPIN_TOKEN: registry.token };
  await project.exec("skillpin", `add ${acme.notes} --host codex`, { env, cwd: "app" });
  project.remove("app/.agents");
  const inApp = (command) => job.action({ ...login, command, "working-directory": "app" });
  expect(await inApp("verify")).toMatchObject({ code: 1 });
  expect(await inApp("install")).toMatchObject(passed);
  expect(await inApp("verify")).toMatchObject(passed);
  expect(project.files(`app/${SHARED}`)).toEqual(version(2));
});

/** Stands in for `gh`: it keeps each pull request's text, and counts them. */
const GH = `#!/bin/sh
case "$1 $2" in
  "pr list") ls "$PULLS" | grep -cx "\${4#*/}" || true ;;
  "pr create") for last; do :; done; cp "$last" "$PULLS/\${4#*/}" ;;
  *) exit 1 ;;
esac`;

for (const [kept, ignored] of [
  ["committed", ""],
  ["ignored", ".agents\n"],
]) {
  test(`the recipe opens one pull request for a preview, with the folders ${kept}`, async () => {
    const [source, origin, pulls, bin] = [await upstream(), scratch(), scratch(), scratch()];
    fs.writeFileSync(`${bin}/gh`, GH, { mode: 0o755 });
    const project = newcomer({ PULLS: pulls });
    project.env.PATH = bin + path.delimiter + project.env.PATH;
    const job = new Job(project);
    const [, install, ...steps] = readYaml(RECIPE).jobs.update.steps;
    expect(await job.action({ ...install.with, archives: DIST })).toMatchObject(passed);
    await project.exec("skillpin", `add ${source.url} --skill notes --host codex`);
    await project.write({ ".gitignore": ignored }).commit();
    await project.git(`clone --bare . ${origin}`);
    /** Runs the workflow in a fresh clone. */
    const week = async () => {
      project.folder = scratch();
      await project.git(`clone ${origin} .`);
      expect(await job.steps(steps)).toMatchObject(passed);
      return fs.readdirSync(pulls);
    };
    expect(await week()).toEqual([]);

    const body = `\`\`\`\n@everyone $(touch ran)\nPreview 000000000000: x\n${"A long line.\n".repeat(6000)}`;
    const second = await source.release(body);
    const [pull] = await week();
    expect(await week()).toEqual([pull]);
    const text = fs.readFileSync(path.join(pulls, pull), "utf8");
    expect(text).toContain("    +@everyone $(touch ran)\n");
    expect(text.length).toBeLessThan(65_536);
    expect(text.split("\n").filter((line) => /^ {0,3}\S/.test(line))).toEqual([
      expect.stringContaining("cut short"),
    ]);

    await project.git(`switch --force skillpin/${pull}`);
    await project.exec("skillpin", "install");
    expect(project.files(SHARED)).toEqual(second);
  });
}
