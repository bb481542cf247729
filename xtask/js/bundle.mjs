// Bundles one part of the site from its sources and target/bindings. xtask runs it from the
// repository's root.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import path from "node:path";
import { element } from "./element.mjs";
import { BROWSERS, bundle, copy } from "./esbuild.mjs";
import { replaceOutput } from "./output.mjs";

/** @typedef {import("./output.mjs").Output} Output */

const ASSETS = "target/site/assets";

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
 * Each part lists dependencies first, so that a file is never written before those that it loads.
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
        inject: ["worker/js/supervisor.ts"],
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
        entryPoints: {
          islands: "web/js/islands.ts",
          copy: "web/js/copy.ts",
          site: "web/style/site.css",
        },
        outdir: `${ASSETS}/assets`,
        alias: { "#bindings": "./target/bindings/islands/islands.js" },
        // Style sheets refer to these in web/public, so they are not bundled.
        external: ["*.svg", "*.png", "*.woff2"],
      })),
    ];
  },

  async embed() {
    return (await element(`${ASSETS}/embed/v1`)).outputs;
  },
};

const part = process.argv[2] ?? "";
const build = PARTS[part];
if (!build) throw new Error(`name one of: ${Object.keys(PARTS).join(", ")}`);
await replaceOutput(`target/bindings/${part}/.outputs.json`, await build());
