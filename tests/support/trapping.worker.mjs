// Runs inside workerd in front of the Worker, and breaks its wasm in the middle of a call. A POST to
// /__break says `how`, and `at` which of the wasm's imports, after `skip` calls of it.
let plan = null;
let instances = 0;
let exports;
/** The execution context of the latest request. */
let latest;

const WAYS = {
  // Freeing what lies outside the memory is a real trap.
  trap: () => exports.__wbindgen_free(0xfffffff0, 8, 1),
  // This terminates the script as a CPU limit does: no `catch` and no `finally` runs.
  terminate: () => latest.abort(),
};

function breakable(name, real) {
  return (...values) => {
    if (plan && name.startsWith(`__wbg_${plan.at}_`) && plan.skip-- === 0) WAYS[plan.how]();
    return real(...values);
  };
}

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, [module, imports]) {
    for (const group of Object.values(imports)) {
      for (const [name, real] of Object.entries(group)) {
        if (typeof real === "function") group[name] = breakable(name, real);
      }
    }
    const instance = new Instance(module, imports);
    instances++;
    exports = instance.exports;
    return instance;
  },
});
const { default: front } = await import("./front.mjs");

export default {
  ...front,

  async fetch(request, env, context) {
    if (request.url.endsWith("/__break")) {
      if (request.method === "POST") plan = { skip: 0, ...(await request.json()) };
      return Response.json({ instances });
    }
    latest = context;
    return front.fetch(request, env, context);
  },
};
