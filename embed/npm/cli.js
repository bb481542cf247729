#!/usr/bin/env node
// `npx skillpin`: runs the binary from the optional dependency for this platform.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const require = createRequire(import.meta.url);
const PLATFORM = `${process.platform}-${process.arch}`;
const WINDOWS = process.platform === "win32";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** Exits as the command does for a usage error. */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function findBinary() {
  const { version, optionalDependencies } = require("./package.json");
  const name = `@skillpin/cli-${PLATFORM}`;
  if (!(name in optionalDependencies)) {
    const built = Object.keys(optionalDependencies).map((it) => it.replace("@skillpin/cli-", ""));
    fail(
      `skillpin has no binary for ${PLATFORM}, only for ${built.join(", ")}. ` +
        "Build it with Rust: `cargo install --locked --path cli` in its repository.",
    );
  }
  try {
    return require.resolve(`${name}/skillpin${WINDOWS ? ".exe" : ""}`);
  } catch {
    fail(
      `the skillpin command is in ${name}@${version}, which is not installed. ` +
        "Install skillpin again on this machine, without --omit=optional.",
    );
  }
}

const binary = findBinary();
// On Windows the console signals both processes, and kill() would end the command with no warning.
const forward = (signal) => WINDOWS || child.kill(signal);
for (const signal of SIGNALS) process.on(signal, forward);

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.code}`));
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 128 + constants.signals[signal];
  // A shell stops its script only if the program really died of the signal.
  if (SIGNALS.includes(signal)) process.off(signal, forward).kill(process.pid, signal);
});
