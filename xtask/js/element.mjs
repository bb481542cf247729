// Bundles <skill-validator>, for both the registry's site and the npm package.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { BROWSERS, bundle, cssAsText } from "./esbuild.mjs";

/** @typedef {import("./output.mjs").Output} Output */

export const BINDINGS = "./target/bindings/embed";

/**
 * Every file name but the entry point's has a hash, so a cache cannot mix two releases.
 * @param {string} outdir
 * @param {import("esbuild").Plugin[]} plugins
 * @returns {Promise<{outputs: Output[], wasmFile: string}>}
 */
export async function element(outdir, plugins = []) {
  const wasm = await readFile(`${BINDINGS}/skillpin_bg.wasm`);
  const hash = createHash("sha256").update(wasm).digest("hex").slice(0, 8).toUpperCase();
  const wasmFile = `./skillpin-${hash}.wasm`;
  const common = { ...BROWSERS, outdir, plugins: [cssAsText, ...plugins] };

  const worker = await bundle({
    ...common,
    entryPoints: { worker: "embed/js/worker/main.ts" },
    entryNames: "[name]-[hash]",
    alias: { "#bindings": `${BINDINGS}/skillpin.js` },
  });
  const workerFile = `./${path.basename(worker[0]?.path ?? "")}`;
  const scripts = await bundle({
    ...common,
    entryPoints: ["embed/js/skill-validator.ts"],
    splitting: true,
    define: { WORKER_FILE: JSON.stringify(workerFile), WASM_FILE: JSON.stringify(wasmFile) },
  });
  const outputs = [
    { path: path.resolve(outdir, wasmFile), contents: wasm },
    ...worker,
    ...scripts.reverse(),
  ];
  return { outputs, wasmFile };
}
