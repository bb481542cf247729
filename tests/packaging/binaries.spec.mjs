// The prebuilt command from each of its packages, far from the checkout and with no Rust.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { output, python, repo, scratch } from "../support/disk.mjs";
import { expect, test } from "../support/pins.mjs";
import { DIST, expectMainJob, HERE, newcomer, tool, VERSION } from "../support/release.mjs";
import { skillFiles } from "../support/skills.mjs";

test.describe.configure({ timeout: 600_000 });

const interpreter = () => python(["-c", "import sys; print(sys.executable)"]);

/** Unpacks a platform's archive, and gives the program's path. */
function unpack(platform) {
  const [name, folder] = [`skillpin-${VERSION}-${platform}`, scratch()];
  const [ending, module, program] = platform.startsWith("win32")
    ? ["zip", "zipfile", "skillpin.exe"]
    : ["tar.gz", "tarfile", "skillpin"];
  python(["-m", module, "--extract", `${DIST}/${name}.${ending}`, folder]);
  return path.join(folder, name, program);
}

test("this machine's archive does the main job", () => expectMainJob(newcomer(), [unpack(HERE)]));

// QEMU is given no ARM libraries, so only a static program starts.
test("the ARM archive does the main job under QEMU", () =>
  expectMainJob(newcomer(), [process.env.SKILLPIN_QEMU, unpack("linux-arm64")]));

/** How each platform's program starts, in hex, and tags that its pip would ask for. */
const PLATFORMS = {
  "linux-x64": [/^7f454c46.{28}3e00/, "manylinux2014_x86_64", "musllinux_1_1_x86_64"],
  "linux-arm64": [/^7f454c46.{28}b700/, "manylinux2014_aarch64", "musllinux_1_1_aarch64"],
  "darwin-x64": [/^cffaedfe07000001/, "macosx_15_0_x86_64"],
  "darwin-arm64": [/^cffaedfe0c000001/, "macosx_15_0_arm64"],
  "win32-x64": [/^4d5a(..)*504500006486/, "win_amd64"],
};

for (const [platform, [header, ...tags]] of Object.entries(PLATFORMS)) {
  test(`every package for ${platform} has that platform's program`, () => {
    const file = unpack(platform);
    const [name, program] = [path.basename(file), fs.readFileSync(file)];
    const expectSame = (copy) => expect(fs.readFileSync(copy).equals(program), copy).toBe(true);
    expect(program.toString("hex", 0, 512)).toMatch(header);
    expect(fs.readFileSync(`${path.dirname(file)}/THIRD-PARTY-LICENSES`, "utf8")).toMatch(/rustls/);
    const listed = output("sha256sum", ["--check", "SHA256SUMS"], { cwd: DIST });
    expect(listed).toContain(`skillpin-${VERSION}-${platform}.`);

    const cwd = scratch();
    output("tar", ["-xzf", `${DIST}/skillpin-cli-${platform}-${VERSION}.tgz`], { cwd });
    expectSame(`${cwd}/package/${name}`);
    for (const tag of tags) {
      const from = ["--no-index", "--find-links", DIST, "--only-binary=:all:", "--platform", tag];
      const flags = ["--quiet", "--disable-pip-version-check", "--root-user-action=ignore"];
      python(["-m", "pip", "install", ...flags, ...from, "--target", tag, "skillpin"], { cwd });
      expectSame(`${cwd}/${tag}/bin/${name}`);
    }
  });
}

test("pip installs it", async () => {
  const [project, venv] = [newcomer(), scratch()];
  await project.exec(interpreter(), ["-m", "venv", venv]);
  const words = ["install", "--no-index", "--find-links", DIST, "skillpin"];
  await project.exec(`${venv}/bin/pip`, words);
  await expectMainJob(project, [`${venv}/bin/skillpin`]);
});

test("uvx runs it", async () => {
  const project = newcomer({ UV_PYTHON: interpreter(), UV_OFFLINE: "1" });
  await expectMainJob(project, [tool("uvx"), "--no-index", "--find-links", DIST, "skillpin"]);
});

test("the pre-commit hooks install it, and stop a bad commit", async () => {
  const hooks = newcomer();
  for (const file of [".pre-commit-hooks.yaml", "pyproject.toml"])
    hooks.write({ [file]: fs.readFileSync(repo(file)) });
  await hooks.commit();
  const rev = (await hooks.git("rev-parse HEAD")).stdout.trim();
  const ids = [{ id: "skillpin-check-wheel" }, { id: "skillpin-verify-wheel" }];
  const project = newcomer({
    PYTHONPATH: repo("target/packaging"),
    VIRTUALENV_NO_PERIODIC_UPDATE: "1",
    PIP_NO_INDEX: "1",
    // virtualenv has a wheel of setuptools, which pip would otherwise download.
    PIP_FIND_LINKS: `${DIST} ${repo("target/packaging/virtualenv/seed/wheels/embed")}`,
  });
  project.write({
    ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo: hooks.folder, rev, hooks: ids }] }),
    "skills-lock.json": '{ "version": 1, "skills": {} }',
    "notes/SKILL.md": skillFiles({ name: "notes" })["SKILL.md"],
  });
  await project.git("init -b main");
  await project.exec(tool("pre-commit"), "install");
  await project.commit();

  project.write({ "notes/SKILL.md": "---\nname: notes\ndescription: Use when: ever\n---\n" });
  const { stderr } = await project.git("commit -a -m broken", { exits: 1 });
  expect(stderr).toMatch(/skillpin check\.+Failed.*unquoted-colon.*skillpin verify\.+Passed/s);
});

test.describe("npm", () => {
  /** A user whose npm registry has just the tarballs in dist. `fetched` lists those it sent. */
  async function npmUser(serve) {
    const fetched = [];
    const url = await serve((request, response) => {
      const name = decodeURIComponent(request.url.slice(1));
      if (name.endsWith(".tgz")) {
        fetched.push(name);
        return response.end(fs.readFileSync(`${DIST}/${name}`));
      }
      const file = `${name.replace("@", "").replace("/", "-")}-${VERSION}.tgz`;
      if (!fs.existsSync(`${DIST}/${file}`)) return response.writeHead(404).end();
      const manifest = JSON.parse(
        output("tar", ["-xzOf", `${DIST}/${file}`, "package/package.json"]),
      );
      expect(manifest.scripts, "nothing runs on install").toBeUndefined();
      const hash = createHash("sha512").update(fs.readFileSync(`${DIST}/${file}`));
      const dist = { tarball: `${url}/${file}`, integrity: `sha512-${hash.digest("base64")}` };
      const versions = { [VERSION]: { ...manifest, dist } };
      response.end(JSON.stringify({ name, "dist-tags": { latest: VERSION }, versions }));
    });
    const quiet = { npm_config_audit: "false", npm_config_update_notifier: "false" };
    const project = newcomer({ npm_config_registry: url, ...quiet });
    return { project: project.write({ "package.json": "{}" }), fetched };
  }

  test("npx fetches one binary, and does the main job", async ({ serve }) => {
    const { project, fetched } = await npmUser(serve);
    await expectMainJob(project, ["npx", "--yes", "skillpin"]);
    expect(fetched.sort()).toEqual([
      `skillpin-${VERSION}.tgz`,
      `skillpin-cli-${HERE}-${VERSION}.tgz`,
    ]);
  });

  test("the library needs no binary, and the command says what it lacks", async ({ serve }) => {
    const { project, fetched } = await npmUser(serve);
    await project.exec("npm", "install --omit=optional skillpin");
    expect(fetched).toEqual([`skillpin-${VERSION}.tgz`]);
    const input = 'import { check } from "skillpin"; console.log((await check([])).skills.length)';
    expect((await project.exec("node", "--input-type=module", { input })).stdout).toMatch(/^\d/);

    const launcher = "node_modules/.bin/skillpin";
    const { stderr } = await project.exec("node", [launcher], { exits: 2 });
    expect(stderr).toContain(`@skillpin/cli-${HERE}@${VERSION}, which is not installed`);
    project.write({ "riscv.cjs": 'Object.defineProperty(process, "arch", { value: "riscv64" })' });
    const other = await project.exec("node", ["-r", "./riscv.cjs", launcher], { exits: 2 });
    expect(other.stderr).toContain("no binary for linux-riscv64, only for linux-x64");
  });

  test("signals, input and the terminal reach the command", async () => {
    const project = newcomer({ TERM: "xterm" }).write({ "package.json": "{}" });
    const tarballs = ["skillpin", `skillpin-cli-${HERE}`].map(
      (it) => `${DIST}/${it}-${VERSION}.tgz`,
    );
    await project.exec("npm", ["install", "--offline", ...tarballs]);
    const launcher = project.path("node_modules/.bin/skillpin");

    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      const { child, done } = project.start(launcher, ["check", "-"]);
      const children = () =>
        fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8");
      await expect.poll(children).not.toBe("");
      const command = children().trim();
      child.kill(signal);
      expect((await done).signal).toBe(signal);
      expect(fs.existsSync(`/proc/${command}`)).toBe(false);
    }

    const input = "---\nname: notes\ndescription: Use when: ever\n---\n";
    const piped = await project.exec(launcher, "check -", { input, exits: 1 });
    expect(piped.stdout).toContain("error[unquoted-colon]");
    project.write({ "notes/SKILL.md": input });
    const script = "import pty, sys; pty.spawn(sys.argv[1:])";
    const shown = await project.exec(interpreter(), ["-c", script, launcher, "check", "notes"]);
    expect(shown.stdout, "colour").toContain("\x1b[");
  });
});
