import type { Platform } from "./platform.ts";

export const platform: Platform = {
  // Bundlers recognise `new URL(..., import.meta.url)`, and copy the file that it names.
  wasm: () => new URL(WASM_FILE, import.meta.url),
};
