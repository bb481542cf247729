import type { InitInput } from "#bindings";
import type { Contents } from "./contents.ts";

/** What differs between runtimes. The package's `exports` choose a bundle for each. */
export interface Platform {
  wasm(): InitInput | Promise<InitInput>;
  /** Lists a folder, or opens a file. Only a runtime with a file system has it. */
  open?(path: string | URL): Promise<Contents>;
}
