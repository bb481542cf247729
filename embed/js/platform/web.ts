import type { Platform } from "./platform.ts";

export const platform: Platform = {
  // Bundlers know this form, and copy the file that it names.
  wasm: () => new URL(WASM_FILE, import.meta.url),
};
