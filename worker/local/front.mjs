// Runs inside workerd, and stands in for Cloudflare's asset router: a static file is served before
// the Worker is asked. Miniflare's own router would cost every request three quarters of its speed.
import worker from "./index.js";

/** @typedef {{LOCAL_ASSETS: {fetch: typeof fetch}, LOCAL_ASSET_ROOTS: string[]}} Env */

export default {
  ...worker,

  /**
   * @param {Request} request
   * @param {Env} env
   * @param {unknown} context
   * @returns {Promise<Response>}
   */
  async fetch(request, env, context) {
    const root = request.url.split(/[/?]/, 4)[3] ?? "";
    if (env.LOCAL_ASSET_ROOTS.includes(root) && ["GET", "HEAD"].includes(request.method)) {
      const asset = await env.LOCAL_ASSETS.fetch(request);
      if (asset.status !== 404) return asset;
    }
    return worker.fetch(request, env, context);
  },
};
