// Watches every call into the Rust module, to tell when the module must be replaced.
//
// A call that does not return leaves the module in an unknown state. A trap ends a call with an
// exception. Cloudflare's CPU limit ends it with none, runs no `finally`, and keeps the isolate in
// service. So calls are counted in and out, and the count is checked whenever none can be running.
//
// The bundler puts the last two exports in place of the globals that the generated bindings use.

/** What a call gives when the module is replaced before it has finished. */
export class Interrupted extends Error {}

const { Instance } = WebAssembly;

/** Calls that have begun and not returned. */
let running = 0;
/** Turns of Rust's executor that are queued. It asks for no other until these have run. */
let queued = 0;
/** For each promise that the module has yet to settle, how to reject it. */
const promised = new Set<(reason: Interrupted) => void>();
/** How many times the module has been replaced. */
let generation = 0;
let instantiate = (): void => {};

/** Says how a new instance is made. */
export function replaceWith(reset: () => void): void {
  instantiate = reset;
}

/** Replaces the module, and interrupts all that it was doing. No call may be running. */
export function replace(cause: string): void {
  console.error(JSON.stringify({ level: "error", event: "restart", cause }));
  // This too can be cut off, so it counts as a call until it is done.
  running = 1;
  generation++;
  instantiate();
  for (const reject of promised) reject(new Interrupted(cause));
  promised.clear();
  running = queued = 0;
}

/** To be called as an event begins, when no call is running and no microtask is waiting. */
export function recover(): void {
  if (running > 0 || queued > 0) replace("a call was cut off");
}

/** Requests, the hourly job and the pulls of a stream all wait on a promise that passes here. */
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
      // The trap is still unwinding, so the module is replaced once that is over.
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

/** A request that wakes after another was cut off must not go on in the same module. */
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
