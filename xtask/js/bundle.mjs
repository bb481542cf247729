// Bundles one part of the site from its sources and target/bindings. xtask runs it at the root.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import * as esbuild from "esbuild";
import { replaceOutput } from "./output.mjs";

/** @typedef {import("./output.mjs").Output} Output */

const ASSETS = "target/site/assets";
const BROWSERS = { target: ["chrome111", "firefox121", "safari16.4"], minify: true };

/**
 * @param {esbuild.BuildOptions} options
 * @returns {Promise<Output[]>}
 */
async function bundle(options) {
  const common = {
    bundle: true,
    format: /** @type {const} */ ("esm"),
    logLevel: /** @type {const} */ ("warning"),
  };
  const { outputFiles } = await esbuild.build({ ...common, ...options, write: false });
  return outputFiles;
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {Promise<Output>}
 */
async function copy(from, to) {
  return { path: path.resolve(to), contents: await readFile(from) };
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {Promise<Output[]>}
 */
async function copyFolder(from, to) {
  if (!existsSync(from)) return [];
  const entries = await readdir(from, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  return Promise.all(files.map((file) => copy(file, path.join(to, path.relative(from, file)))));
}

/**
 * Each part lists a file after the files that it loads.
 * @type {Record<string, () => Promise<Output[]>>}
 */
const PARTS = {
  async worker() {
    const wasm = "skillpin_worker_bg.wasm";
    return [
      await copy(`target/bindings/worker/${wasm}`, `target/site/worker/${wasm}`),
      ...(await bundle({
        entryPoints: ["worker/js/entry.ts"],
        outfile: "target/site/worker/index.js",
        alias: { "#bindings": "./target/bindings/worker/skillpin_worker.js" },
        external: [`./${wasm}`, "cloudflare:*"],
      })),
    ];
  },

  async islands() {
    return [
      ...(await copyFolder("web/public", ASSETS)),
      await copy("target/bindings/islands/islands_bg.wasm", `${ASSETS}/assets/islands_bg.wasm`),
      ...(await bundle({
        ...BROWSERS,
        entryPoints: { islands: "web/js/islands.ts", site: "web/style/site.css" },
        outdir: `${ASSETS}/assets`,
        alias: { "#bindings": "./target/bindings/islands/islands.js" },
        // In a style sheet, these are the files of web/public.
        external: ["*.svg", "*.png", "*.woff2"],
      })),
    ];
  },

  // Every name but the element's holds a hash, so a cache cannot mix the files of two releases.
  async embed() {
    const outdir = `${ASSETS}/embed/v1`;
    const worker = await bundle({
      ...BROWSERS,
      entryPoints: { worker: "embed/js/worker/main.ts" },
      entryNames: "[name]-[hash]",
      outdir,
      alias: {
        "#bindings": "./target/bindings/embed/skillpin.js",
        "#wasm": "./target/bindings/embed/skillpin_bg.wasm",
      },
      loader: { ".wasm": "file" },
    });
    const script = worker
      .map((file) => path.basename(file.path))
      .find((name) => name.endsWith(".js"));
    const element = await bundle({
      ...BROWSERS,
      entryPoints: ["embed/js/skill-validator.ts"],
      outdir,
      splitting: true,
      define: { WORKER_SCRIPT: JSON.stringify(script) },
      plugins: [cssAsText],
    });
    return [...worker, ...element.reverse()];
  },
};

/**
 * Imports a style sheet as minified text, for a shadow root to adopt.
 * @type {esbuild.Plugin}
 */
const cssAsText = {
  name: "css-as-text",
  setup(build) {
    build.onLoad({ filter: /\.css$/ }, async (file) => {
      const { code } = await esbuild.transform(await readFile(file.path), {
        ...BROWSERS,
        loader: "css",
      });
      return { contents: code, loader: "text" };
    });
  },
};

const part = process.argv[2] ?? "";
const build = PARTS[part];
if (!build) throw new Error(`name one of: ${Object.keys(PARTS).join(", ")}`);
await replaceOutput(`target/bindings/${part}/.outputs.json`, await build());
