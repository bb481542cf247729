// A real registry for tests, on either host.
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";

export { expect };
export * from "./skills.mjs";

export const HOSTS = ["workerd", "server"];

/** Starts a registry on `host`, empty or on `data`. The caller stops it. */
export async function startRegistry({ host = "workerd", ...options } = {}) {
  // Loading Miniflare takes a second, so only the host that is used is loaded.
  const { WorkerdRegistry, ServerRegistry } = await import(`./hosts/${host}.mjs`);
  const data = options.data ?? (await mkdtemp(path.join(tmpdir(), "skillpin-")));
  const registry = new (WorkerdRegistry ?? ServerRegistry)(data, options);
  await registry.restart();
  return registry;
}

export const test = base.extend({
  /** Set for each project in playwright.config.mjs. */
  host: ["workerd", { scope: "worker", option: true }],

  /** Shared by the tests of one process, so each should use names of its own. */
  registry: [
    async ({ host }, use) => {
      const registry = await startRegistry({ host });
      await use(registry);
      await registry.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],

  /** Starts registries for this test alone, and stops them after it. A `wrapper` needs workerd. */
  ownRegistry: async ({ host }, use) => {
    const started = [];
    await use(async (options) => {
      const registry = await startRegistry({
        host: options?.wrapper ? "workerd" : host,
        ...options,
      });
      started.push(registry);
      return registry;
    });
    for (const registry of started) await registry.stop();
  },

  baseURL: ({ registry }, use) => use(registry.url),
});
