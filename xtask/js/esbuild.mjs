// Shared esbuild helpers. They return their output and write no files.
import { readFile } from "node:fs/promises";
import path from "node:path";
import * as esbuild from "esbuild";

/** @typedef {import("./output.mjs").Output} Output */

export const BROWSERS = { target: ["chrome111", "firefox121", "safari16.4"], minify: true };

/**
 * @param {esbuild.BuildOptions} options
 * @returns {Promise<Output[]>}
 */
export async function bundle(options) {
  const { outputFiles } = await esbuild.build({
    bundle: true,
    format: "esm",
    logLevel: "warning",
    ...options,
    write: false,
  });
  return outputFiles;
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {Promise<Output>}
 */
export async function copy(from, to) {
  return { path: path.resolve(to), contents: await readFile(from) };
}

/**
 * Imports a style sheet as minified text, for a shadow root to adopt.
 * @type {esbuild.Plugin}
 */
export const cssAsText = {
  name: "css-as-text",
  setup(build) {
    build.onLoad({ filter: /\.css$/ }, async (file) => {
      const css = await readFile(file.path);
      const { code } = await esbuild.transform(css, { ...BROWSERS, loader: "css" });
      return { contents: code, loader: "text" };
    });
  },
};
