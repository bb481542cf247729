// Tracks every call into the Rust module, to detect when the module must be replaced.
//
// A call that does not return leaves the module in an unknown state. A trap throws, but
// Cloudflare's CPU limit throws nothing, runs no `finally`, and keeps using the isolate. So this
// counts the calls in progress, and checks the count at points where it should be zero.
//
// The bundler substitutes the last two exports for the globals that the generated bindings use.

/** The rejection of a call that was still pending when the module was replaced. */
export class Interrupted extends Error {}

const { Instance } = WebAssembly;

/** Calls that have begun and not returned. */
let running = 0;
/** Microtasks that Rust's executor has queued. It waits for them, so a lost one hangs it. */
let queued = 0;
/** The reject function of each promise that the module has yet to settle. */
const promised = new Set<(reason: Interrupted) => void>();
/** How many times the module has been replaced. */
let generation = 0;
let instantiate = (): void => {};

/** Sets the function that instantiates a fresh module. */
export function replaceWith(reset: () => void): void {
  instantiate = reset;
}

/** Replaces the module, and rejects its pending promises. No call may be running. */
export function replace(cause: string): void {
  console.error(JSON.stringify({ level: "error", event: "restart", cause }));
  // The CPU limit can interrupt this too, so count it as a running call.
  running = 1;
  generation++;
  instantiate();
  for (const reject of promised) reject(new Interrupted(cause));
  promised.clear();
  running = queued = 0;
}

/**
 * Replaces the module if a call was cut off. Call it as an event begins, when no call or microtask
 * should be pending.
 */
export function recover(): void {
  if (running > 0 || queued > 0) replace("a call was cut off");
}

/** Lets `replace` reject the promise of a request, the hourly job or a stream's pull. */
function interruptible(promise: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    promised.add(reject);
    void promise.then(resolve, reject).then(() => promised.delete(reject));
  });
}

function watched(call: (...values: unknown[]) => unknown): typeof call {
  return (...values) => {
    running++;
    let result;
    try {
      result = call(...values);
    } catch (error) {
      // The trap is still unwinding the stack, so replace the module in a microtask.
      globalThis.queueMicrotask(() => running > 0 && replace("a call trapped"));
      throw error;
    }
    running--;
    return result instanceof Promise ? interruptible(result) : result;
  };
}

class WatchedInstance {
  readonly exports: Record<string, unknown>;

  constructor(module: WebAssembly.Module, imports: WebAssembly.Imports) {
    this.exports = { ...new Instance(module, imports).exports };
    for (const [name, value] of Object.entries(this.exports)) {
      if (typeof value === "function") this.exports[name] = watched(value as () => unknown);
    }
  }
}

/** Queues a microtask for Rust's executor, which runs only if the module is still intact. */
function queueTurn(turn: () => void): void {
  const owner = generation;
  queued++;
  globalThis.queueMicrotask(() => {
    if (owner !== generation) return;
    queued--;
    if (running > 0) replace("a call was cut off");
    else turn();
  });
}

export { WatchedInstance as "WebAssembly.Instance", queueTurn as queueMicrotask };
