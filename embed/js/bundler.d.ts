// Constants and modules that the bundler scripts in xtask/js provide.

/** Where the wasm and the element's worker are, relative to the scripts. */
declare const WASM_FILE: string;
declare const WORKER_FILE: string;

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "#wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}
