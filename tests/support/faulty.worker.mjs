// Runs inside workerd, around the Worker: it counts the calls to D1 and R2, and makes chosen ones
// fail or wait. faults.mjs steers it through /__faults.
import worker from "./front.mjs";

/** These statements follow a response at their own pace, and are not a request's calls. */
const BACKGROUND = /INSERT INTO fetches|"hooks:json"/;

let plan = {};
let calls = [];
let patched = false;
/** The execution context of the latest request. */
let latest;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function intercept(name, key, call) {
  const current = plan;
  const { action, at, from, every, on, message = "Network connection lost." } = current;
  const index = calls.push(name) - 1;
  const named = on && `${name} ${key}`.startsWith(on);
  if (!(named || index === at || index >= from || index % every === every - 1)) return call();
  if (action === "drop") await pause(1).then(() => latest.abort());
  // The timer keeps workerd from ending the request as one that has nothing to wait for.
  if (action === "hang") await pause(3_600_000);
  if (action === "hold") {
    current.holding = true;
    while (!current.released) await pause(2);
    return call();
  }
  if (action === "lose") await call();
  throw new Error(`${name}: ${message}`);
}

function patch({ DB, PACKAGES }) {
  const targets = [
    ["d1", DB, ["batch"]],
    ["d1", DB.prepare("SELECT 1"), ["run", "all", "first", "raw"]],
    ["r2", PACKAGES, ["head", "get", "put", "delete", "list"]],
  ];
  for (const [service, instance, methods] of targets) {
    const prototype = Object.getPrototypeOf(instance);
    for (const method of methods) {
      const real = prototype[method];
      prototype[method] = function (...args) {
        const { statement = "" } = (method === "batch" ? args[0][0] : this) ?? {};
        if (BACKGROUND.test(statement)) return real.apply(this, args);
        return intercept(`${service}.${method}`, args[0], () => real.apply(this, args));
      };
    }
  }
}

export default {
  ...worker,

  async fetch(request, env, context) {
    if (new URL(request.url).pathname !== "/__faults") {
      latest = context;
      return worker.fetch(request, env, context);
    }
    if (!patched) patch(env);
    patched = true;
    const state = { calls, holding: Boolean(plan.holding) };
    if (request.method === "POST") {
      const { release, ...next } = await request.json();
      plan.released = true;
      if (!release) [plan, calls] = [next, []];
    }
    return Response.json(state);
  },
};
