// Builds the npm package in target/package. xtask runs it from the repository's root, with the
// version and the command's platforms as its arguments.
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { generateDtsBundle } from "dts-bundle-generator";
import { BINDINGS, element } from "./element.mjs";
import { BROWSERS, bundle, copy } from "./esbuild.mjs";
import { replaceOutput } from "./output.mjs";

/** @typedef {import("./output.mjs").Output} Output */

const OUT = "target/package";
/** The library is bundled once for each condition in `exports`, with that platform's module. */
const PLATFORMS = { index: "web.ts", node: "node/main.ts", workerd: "workerd.ts" };
const TYPED = { index: "library/index.ts", "skill-validator": "skill-validator.ts" };

/**
 * @param {string} name
 * @param {string} contents
 * @returns {Output}
 */
function text(name, contents) {
  return { path: path.resolve(OUT, name), contents: Buffer.from(contents) };
}

/**
 * @param {string} wasmFile
 * @returns {Promise<Output[]>}
 */
async function libraries(wasmFile) {
  const bundles = Object.entries(PLATFORMS).map(([name, platform]) =>
    bundle({
      target: BROWSERS.target,
      entryPoints: { [name]: "embed/js/library/index.ts" },
      outdir: OUT,
      alias: {
        "#bindings": `${BINDINGS}/skillpin.js`,
        "#platform": `./embed/js/platform/${platform}`,
        "#wasm": wasmFile,
      },
      external: [wasmFile, "node:*"],
      define: { WASM_FILE: JSON.stringify(wasmFile) },
    }),
  );
  return (await Promise.all(bundles)).flat();
}

/** @returns {Output[]} */
function declarations() {
  const output = { noBanner: true, exportReferencedTypes: false, inlineDeclareGlobals: true };
  return Object.entries(TYPED).map(([name, source]) => {
    const entry = { filePath: `embed/js/${source}`, output };
    const types = generateDtsBundle([entry], { preferredConfigPath: "embed/js/tsconfig.json" });
    return text(`${name}.d.ts`, types.join(""));
  });
}

/**
 * Collects the bundled packages' licences, which must be distributed with their code.
 * @param {Set<string>} packages
 * @returns {Promise<Output>}
 */
async function notices(packages) {
  const licences = [...packages].sort().map(async (name) => {
    const folder = `node_modules/${name}`;
    const file = (await readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
    return `${name}\n\n${await readFile(`${folder}/${file}`, "utf8")}`;
  });
  return text("THIRD-PARTY-LICENSES", (await Promise.all(licences)).join("\n\n"));
}

/** @type {Set<string>} */
const bundled = new Set();
/** @type {import("esbuild").Plugin} */
const noteBundled = {
  name: "note-bundled",
  setup(build) {
    build.onLoad({ filter: /node_modules/ }, (file) => {
      const [first = "", second] =
        file.path.split(`node_modules${path.sep}`)[1]?.split(path.sep) ?? [];
      bundled.add(first.startsWith("@") ? `${first}/${second}` : first);
      return undefined;
    });
  },
};

const { outputs, wasmFile } = await element(OUT, [noteBundled]);
const { name, ...manifest } = JSON.parse(await readFile("embed/npm/package.json", "utf8"));
const [version, ...platforms] = process.argv.slice(2);
// A package manager downloads only the one that suits its machine.
const optionalDependencies = Object.fromEntries(
  platforms.map((platform) => [`@skillpin/cli-${platform}`, version]),
);
await replaceOutput(`${BINDINGS}/.package.json`, [
  ...outputs,
  ...(await libraries(wasmFile)),
  ...declarations(),
  await notices(bundled),
  await copy("LICENSE", `${OUT}/LICENSE`),
  await copy("embed/npm/README.md", `${OUT}/README.md`),
  await copy("embed/npm/cli.js", `${OUT}/cli.js`),
  text(
    "package.json",
    JSON.stringify({ name, version, ...manifest, optionalDependencies }, null, 2),
  ),
]);
