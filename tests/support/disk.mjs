// Skills as real folders, and the programs that read them from there.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** A path in the repository. */
export const repo = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

export const SKILLPIN = repo("target/debug/skillpin");

/** A new folder outside the checkout, which is removed when the process ends. */
export function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), "skillpin-"));
  made.push(folder);
  return folder;
}
const made = [];
process.on("exit", () =>
  made.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

/**
 * Writes an object of path to content as the folder `name`, and gives its path. Content may be
 * `{base64}`, as in the files of cases.
 */
export function writeFolder(name, files, parent = scratch()) {
  const folder = path.join(parent, name);
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    const bytes = content.base64 ? Buffer.from(content.base64, "base64") : content;
    writeFileSync(path.join(folder, file), bytes);
  }
  return folder;
}

export const writeFile = (name, content) => path.join(writeFolder("", { [name]: content }), name);

/** `files`, each under `prefix`. */
export const under = (prefix, files) =>
  Object.fromEntries(Object.entries(files).map(([file, content]) => [prefix + file, content]));

/** Runs a program that must succeed, and gives what it printed. */
export const output = (program, args, options) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: Infinity, ...options }).trim();

let interpreter;
/** Runs Python. `python3` may be a version manager's script, which is slow, so it is resolved once. */
export function python(args, options) {
  interpreter ??= output("python3", ["-c", "import sys; print(sys.executable)"]);
  return output(interpreter, args, options);
}

export const oracleDigest = (folder) => python([repo("tests/oracles/package.py"), folder]);

/** The command's report on a folder or a file, which it is given by its bare name. */
export function cliReport(input) {
  const args = ["check", "--format", "json", "--", path.basename(input)];
  const { stdout, stderr, status } = spawnSync(SKILLPIN, args, { cwd: path.dirname(input) });
  if (status !== 0 && status !== 1) throw new Error(`skillpin check ${input}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Writes out everything in tests/cases, and gives each one's name and path. */
export function writeCases() {
  const root = scratch();
  const inputs = ["inputs", "working"].flatMap((script) => {
    const folder = path.join(root, script);
    python([repo(`tests/cases/${script}.py`), folder]);
    const cases = JSON.parse(readFileSync(path.join(folder, "expected.json"), "utf8"));
    return cases.map((it) => ({ name: it.case, input: path.join(folder, it.input) }));
  });
  const hosts = readFileSync(repo("tests/cases/hosts.jsonl"), "utf8").trim().split("\n");
  return [
    ...inputs,
    ...hosts.map((line, index) => {
      const { folder, files } = JSON.parse(line);
      const input = writeFolder(folder, files, path.join(root, `host-${index}`));
      return { name: `hosts.jsonl:${index + 1}`, input };
    }),
  ];
}
