import { type Remote, wrap } from "comlink";
import type { Checker, Started } from "../worker/checker.ts";

export interface Connection {
  checker: Remote<Checker>;
  /** Resolves when the wasm has loaded, and rejects if it cannot. */
  started: Promise<Started>;
  close(): void;
}

/** Starts the Web Worker that checks skills. */
export function connect(): Connection {
  // Bundlers recognise `new URL(..., import.meta.url)`, and copy the files that it names.
  const script = new URL(WORKER_FILE, import.meta.url);
  const wasm = new URL(WASM_FILE, import.meta.url);
  // A worker's entry script must be same-origin, but its imports need not be. So a cross-origin
  // script is imported from a blob.
  const address =
    script.origin === self.origin
      ? script.href
      : URL.createObjectURL(
          new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" }),
        );
  const worker = new Worker(address, { type: "module", name: "skill-validator" });
  const checker = wrap<Checker>(worker);
  const started = new Promise<Started>((resolve, reject) => {
    const fail = (cause: unknown): void => {
      const advice = "Check your connection, and the page's Content-Security-Policy.";
      reject(new Error(`The validator could not start. ${advice}`, { cause }));
    };
    worker.addEventListener("error", fail);
    checker.start(wasm.href).then(resolve, fail);
  });
  const close = (): void => {
    worker.terminate();
    URL.revokeObjectURL(address);
  };
  return { checker, started, close };
}
