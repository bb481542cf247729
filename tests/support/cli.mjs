// The `skillpin` command and the real `skills` CLI, in a project of their own.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { repo, scratch, SKILLPIN, writeFolder } from "./disk.mjs";

const RECENT_NODE = process.env.SKILLPIN_RECENT_NODE;

/** Skips a test, or a file's tests, if `cargo xtask test` has found no Node for the `skills` CLI. */
export const needsSkillsCli = () => test.skip(!RECENT_NODE, "the skills CLI needs Node 22.20");

export const needsRecentNode = () => test.skip(!RECENT_NODE, "it needs Node 22.20");

/** A working folder, and a home folder that nothing else uses. */
export class Project {
  /** `registry` and `token` become SKILLPIN_REGISTRY and SKILLPIN_TOKEN. */
  constructor({ registry, token, home = scratch(), folder = scratch() } = {}) {
    Object.assign(this, { home, folder });
    this.env = {
      PATH: process.env.PATH,
      HOME: home,
      DO_NOT_TRACK: "1",
      DISABLE_TELEMETRY: "1",
      SKILLPIN_REGISTRY: registry?.url,
      SKILLPIN_TOKEN: token,
    };
  }

  /** Starts a program. The result's `done` gives `{code, signal, stdout, stderr, json}`. */
  start(program, args, { env, cwd = "" } = {}) {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    const run = { child, stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (run.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (run.stderr += text));
    run.done = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) => {
        resolve(Object.assign(run, { code, signal, json: () => JSON.parse(run.stdout) }));
      });
    });
    return run;
  }

  /** Runs a program, which must end with the status `exits` unless that is null. */
  async exec(program, words, { exits = 0, input = "", ...options } = {}) {
    const run = this.start(program, Array.isArray(words) ? words : words.split(" "), options);
    run.child.stdin.on("error", () => {}).end(input);
    await run.done;
    if (exits !== null) expect(run.code, `${words}\n${run.stdout}\n${run.stderr}`).toBe(exits);
    return run;
  }

  run(words, options) {
    return this.exec(SKILLPIN, words, options);
  }

  /** Runs the command with `--format json`, and gives its result. */
  async json(words, options) {
    return (await this.run(`${words} --format json`, options)).json();
  }

  /** Runs the command, which must fail with this status, and gives all that it printed. */
  async fails(words, exits = 1, options = {}) {
    const { stdout, stderr } = await this.run(words, { exits, ...options });
    return stdout + stderr;
  }

  /** Runs the real `skills` CLI. */
  skills(words, options) {
    const program = repo("node_modules/skills/bin/cli.mjs");
    return this.exec(RECENT_NODE, [program, ...words.split(" ")], options);
  }

  git(words, options) {
    return this.exec("git", `-c user.name=test -c user.email=test@localhost ${words}`, options);
  }

  /** Commits everything, in a new repository if there is none. */
  async commit() {
    for (const words of ["init -b main", "add -A", "commit -m change"]) await this.git(words);
  }

  path(relative) {
    return path.resolve(this.folder, relative);
  }

  read(relative) {
    return fs.readFileSync(this.path(relative), "utf8");
  }

  /** Writes an object of path to content. */
  write(files) {
    writeFolder("", files, this.folder);
    return this;
  }

  /** Like `write`, in the home folder. */
  writeHome(files) {
    writeFolder("", files, this.home);
    return this;
  }

  link(relative, target) {
    fs.mkdirSync(path.dirname(this.path(relative)), { recursive: true });
    fs.symlinkSync(target, this.path(relative));
  }

  remove(relative) {
    fs.rmSync(this.path(relative), { recursive: true });
  }

  has(relative) {
    return fs.existsSync(this.path(relative));
  }

  /** Everything below a folder but `.git`, as an object of path to content or a link's target. */
  files(relative = "", prefix = "") {
    const files = {};
    for (const entry of fs.readdirSync(this.path(relative), { withFileTypes: true })) {
      const [inner, name] = [path.join(relative, entry.name), prefix + entry.name];
      if (entry.isSymbolicLink()) files[name] = `-> ${fs.readlinkSync(this.path(inner))}`;
      else if (entry.isFile()) files[name] = this.read(inner);
      else if (entry.name !== ".git") Object.assign(files, this.files(inner, `${name}/`));
    }
    return files;
  }

  lock() {
    return JSON.parse(this.read("skills-lock.json"));
  }

  /** From `status`: each skill's state for each host. */
  async states(words = "status") {
    const { skills } = await this.json(words);
    const states = ({ hosts }) => Object.entries(hosts).map(([host, { state }]) => [host, state]);
    return Object.fromEntries(skills.map((it) => [it.name, Object.fromEntries(states(it))]));
  }
}
