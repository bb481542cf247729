// How much memory the Worker's isolate holds.
import { repo } from "./disk.mjs";
import { inspect } from "./inspector.mjs";

/** Options for a registry, which the functions here need. */
export const MEASURED = { wrapper: repo("tests/support/measured.worker.mjs"), inspectorPort: 0 };

/** In MB. A wasm memory never shrinks, so this is also its peak. */
export const wasmMemory = async (registry) =>
  (await (await registry.fetch("/__wasm")).json()) / 1e6;

/** In MB: JavaScript's heap and its buffers, garbage included. */
export async function scriptMemory(inspector) {
  const { totalSize, backingStorageSize } = await inspector.call("Runtime.getHeapUsage");
  return (totalSize + backingStorageSize) / 1e6;
}

/** The most MB that the isolate holds during `work`: the peak of its wasm plus that of its scripts. */
export async function peakMemory(registry, work) {
  const inspector = await inspect(registry);
  let [peak, working] = [0, true];
  const sample = async () => {
    while (working) peak = Math.max(peak, await scriptMemory(inspector));
  };
  await Promise.all([sample(), work().finally(() => (working = false))]);
  inspector.close();
  return peak + (await wasmMemory(registry));
}
