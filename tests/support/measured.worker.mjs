// Runs inside workerd in front of the Worker, and tells at /__wasm how much memory its wasm has.
let memory;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = new Instance(...args);
    memory = instance.exports.memory;
    return instance;
  },
});
const { default: front } = await import("./front.mjs");

export default {
  ...front,
  fetch: (request, env, context) =>
    request.url.endsWith("/__wasm")
      ? Response.json(memory.buffer.byteLength)
      : front.fetch(request, env, context),
};
