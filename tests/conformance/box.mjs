// Runs the agent hosts that tests/oracles/hosts.py installs, each with an empty home and project.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { output, repo, scratch, writeFolder } from "../support/disk.mjs";

const PROGRAMS = {
  claude: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  codex: `@openai/codex-linux-${process.arch}/vendor/*/bin/codex`,
  copilot: `@github/copilot-linux-${process.arch}/copilot`,
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
};

/** Reads from hosts.py the install folder, and the settings that disable telemetry and updates. */
const SETTINGS =
  "import hosts, json; print(json.dumps([str(hosts.CACHE), hosts.ENV, hosts.CODEX_CONFIG]))";
const [CACHE, QUIET, CODEX_CONFIG] = JSON.parse(
  output("python3", ["-B", "-c", SETTINGS], { cwd: repo("tests/oracles") }),
);

const IN_TERMINAL =
  "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

export class Box {
  home = scratch();
  project = scratch();
  #files = {};

  constructor(env = {}) {
    if (Object.keys(os.networkInterfaces()).some((name) => name !== "lo")) {
      throw new Error("the hosts are run with loopback alone: use `cargo xtask conformance`");
    }
    this.env = { ...QUIET, PATH: process.env.PATH, HOME: this.home, ...env };
    this.append("~/.codex/config.toml", CODEX_CONFIG);
  }

  /** Appends to a file in the project or, if it starts with `~/`, in the home folder. */
  append(file, content) {
    const whole = (this.#files[file] = (this.#files[file] ?? "") + content);
    const atHome = file.startsWith("~/");
    writeFolder("", { [file.replace("~/", "")]: whole }, atHome ? this.home : this.project);
    return this;
  }

  #start(line, wrapper = []) {
    const [name, ...args] = line.split(" ");
    const [program] = globSync(path.join(CACHE, "node_modules", PROGRAMS[name]));
    const [first, ...rest] = [...wrapper, program, ...args];
    return spawn(first, rest, { cwd: this.project, env: this.env, timeout: 120_000 });
  }

  async run(line) {
    const host = this.#start(line);
    host.stdin.end();
    const ended = [text(host.stdout), text(host.stderr), once(host, "close")];
    const [stdout, stderr, [status]] = await Promise.all(ended);
    return { stdout, stderr, status };
  }

  /** Runs a command in a terminal, and calls `act` with the first match of `pattern` that it prints. */
  async watch(line, pattern, act) {
    const host = this.#start(line, ["python3", "-c", IN_TERMINAL]);
    let [printed, acting] = ["", undefined];
    host.stdout.on("data", (more) => {
      const match = pattern.exec((printed += more));
      if (match) acting ??= act(match);
    });
    const [status] = await once(host, "close");
    await acting;
    return { printed, status };
  }

  /**
   * Runs a command, and passes `dialogue` a `send(request, isAnswer)` function. That writes a line
   * of JSON and, given `isAnswer`, waits for the matching reply.
   */
  async talk(line, dialogue) {
    const host = this.#start(line);
    const [stderr, closed] = [text(host.stderr), once(host, "close")];
    const lines = createInterface(host.stdout)[Symbol.asyncIterator]();
    const send = async (request, isAnswer) => {
      host.stdin.write(`${JSON.stringify(request)}\n`);
      while (isAnswer) {
        const { done, value } = await lines.next();
        if (done) throw new Error(`${line} gave no answer:\n${await stderr}`);
        if (isAnswer(JSON.parse(value))) return JSON.parse(value);
      }
    };
    try {
      await dialogue(send);
    } finally {
      host.kill();
      await closed;
    }
  }
}
