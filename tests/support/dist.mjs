// What `cargo xtask dist` wrote, used as its users use it.
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { output, repo, scratch } from "./disk.mjs";

export const COMPONENT = repo("dist/skillpin.component.wasm");
export const JCO_EXAMPLE = repo("wit/examples/javascript");

/** An empty project outside the checkout, with the tarball installed in it. */
export function newProject() {
  const { version } = JSON.parse(readFileSync(repo("target/package/package.json"), "utf8"));
  const project = scratch();
  writeFileSync(path.join(project, "package.json"), '{ "type": "module" }');
  const tarball = repo(`dist/skillpin-${version}.tgz`);
  output("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], { cwd: project });
  return project;
}

/** The installed package's exports. */
export function importPackage() {
  const entry = path.join(newProject(), "entry.js");
  writeFileSync(entry, 'export * from "skillpin";');
  return import(pathToFileURL(entry));
}

/** The component's `validator`, through jco. */
export async function importComponent() {
  const folder = scratch();
  const jco = path.join(JCO_EXAMPLE, "node_modules/.bin/jco");
  output(jco, ["transpile", COMPONENT, "--name", "skillpin", "--out-dir", folder]);
  writeFileSync(path.join(folder, "package.json"), '{ "type": "module" }');
  return (await import(pathToFileURL(path.join(folder, "skillpin.js")))).validator;
}

/** A folder or a file on disk, as the component's `input`. */
export function componentInput(input) {
  const name = path.basename(input);
  if (lstatSync(input).isFile())
    return { tag: "archive", val: { name, bytes: readFileSync(input) } };
  return { tag: "folder", val: entriesOf(input, name) };
}

function entriesOf(at, shown) {
  const found = lstatSync(at);
  if (found.isFile()) return [{ path: shown, kind: "file", bytes: readFileSync(at) }];
  if (found.isSymbolicLink())
    return [{ path: shown, kind: "link", bytes: readlinkSync(at, "buffer") }];
  return readdirSync(at).flatMap((name) => entriesOf(path.join(at, name), `${shown}/${name}`));
}

/** A value from the component, in the shape of the JSON report. No field is named or dropped. */
export function asJson(value) {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object") return value ?? null;
  if (Array.isArray(value)) return value.map(asJson);
  const { place, hosts, leftOutReasons, ...rest } = value;
  const fields = Object.entries({ ...rest, ...place }).map(([key, field]) => [
    key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    asJson(field),
  ]);
  if (leftOutReasons) fields.push(["left_out_reasons", Object.fromEntries(leftOutReasons)]);
  if (hosts) {
    const byId = hosts.map(({ host, ...report }) => [host, asJson(report)]);
    fields.push(["hosts", Object.fromEntries(byId)]);
  }
  return Object.fromEntries(fields);
}
