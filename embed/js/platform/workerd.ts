import compiled from "#wasm";
import type { Platform } from "./platform.ts";

// A Cloudflare Worker may not compile wasm, so it imports a module that is already compiled.
export const platform: Platform = { wasm: () => compiled };
