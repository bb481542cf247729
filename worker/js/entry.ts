// The Worker's entry: it hands events to the Rust module, and replaces that module after a trap.
import { __wbg_reset_state, handle_fetch, handle_scheduled } from "#bindings";

interface Context {
  waitUntil(work: Promise<unknown>): void;
}

/** For each request inside the module, how to tell it that the module is gone. */
const inFlight = new Set<() => void>();

/** Gives null if another request's trap took this one with it. */
function attempt(request: Request, env: object): Promise<Response | null> {
  return new Promise((resolve, reject) => {
    const lost = (): void => resolve(null);
    const trapped = (): void => {
      resolve(problem(500, "internal_error", "Internal error", "The fault has been logged."));
      // The trap is still unwinding, so the module is replaced once that is over.
      queueMicrotask(restart);
    };
    inFlight.add(lost);
    Promise.resolve(handle_fetch(request, env, trapped))
      .then(resolve, reject)
      .finally(() => inFlight.delete(lost));
  });
}

function restart(): void {
  __wbg_reset_state();
  for (const lost of inFlight) lost();
  inFlight.clear();
}

async function answer(request: Request, env: object): Promise<Response> {
  const repeatable = request.method === "GET" || request.method === "HEAD";
  const response =
    (await attempt(request, env)) ?? (repeatable ? await attempt(request, env) : null);
  return response ?? problem(503, "interrupted", "Interrupted", "Send the request again.");
}

function problem(status: number, code: string, title: string, detail: string): Response {
  const headers = new Headers({
    "Content-Type": "application/problem+json",
    "Cache-Control": "private, no-store",
  });
  if (status === 503) headers.set("Retry-After", "1");
  return Response.json({ code, status, title, detail }, { status, headers });
}

export default {
  fetch(request: Request, env: object, context: Context): Promise<Response> {
    const response = answer(request, env);
    // A request that is cancelled when its client leaves would never free its Rust memory.
    context.waitUntil(response);
    return response;
  },

  scheduled(_event: unknown, env: object): Promise<void> {
    return handle_scheduled(env);
  },
};
