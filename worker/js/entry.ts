// The Worker's entry point. It replaces the Rust module if it is broken, then dispatches the event.
import {
  __wbg_reset_state,
  handle_fetch,
  handle_scheduled,
  has_stranded_lease,
  start_background_work,
} from "#bindings";
import { Interrupted, recover, replace, replaceWith } from "./supervisor.ts";

interface Context {
  waitUntil(work: Promise<unknown>): void;
}

/** Keeps the hourly job's background work well within Cloudflare's 15 minutes. */
const HOURLY_ROUNDS = 20;

replaceWith(__wbg_reset_state);

function prepare(): void {
  recover();
  if (has_stranded_lease()) replace("a request was ended while it held memory");
}

/** Returns null if another request's failure caused the module to be replaced during this one. */
async function attempt(request: Request, env: object): Promise<Response | null> {
  let trapped = false;
  try {
    return await handle_fetch(request, env, () => (trapped = true));
  } catch (error) {
    if (error instanceof Interrupted && !trapped) return null;
    return problem(500, "internal_error", "Internal error", "The fault has been logged.");
  }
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

/** Returns whether there was work. If the module was replaced, the supervisor has logged that. */
async function background(): Promise<boolean> {
  const work = start_background_work();
  await work?.catch(() => {});
  return work !== undefined;
}

export default {
  fetch(request: Request, env: object, context: Context): Promise<Response> {
    prepare();
    const response = answer(request, env);
    // Keep running if the client disconnects: a cancelled request would leak its Rust memory.
    // A Worker has no timers between requests, so background work follows a response.
    context.waitUntil(response.then(background));
    return response;
  },

  async scheduled(_event: unknown, env: object): Promise<void> {
    prepare();
    try {
      await handle_scheduled(env);
    } finally {
      for (let round = 0; round < HOURLY_ROUNDS; round++) if (!(await background())) break;
    }
  },
};
