// Runs inside workerd in place of Cloudflare's edge: it serves static files, and passes other
// requests to the Worker. Miniflare's own router would cut throughput by three quarters.
import worker from "./index.js";

/** @typedef {{LOCAL_ASSETS: {fetch: typeof fetch}, LOCAL_ASSET_ROOTS: string[]}} Env */

const DISCARDED_BYTES = 256 * 2 ** 20;
const PIECE_BYTES = 64 * 2 ** 10;
const STALL_MS = 750;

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
    const response = await worker.fetch(request, env, context);
    if (response.status >= 400 && request.body?.locked === false) await discard(request.body);
    return response;
  },
};

/**
 * Drains the body of a rejected request, until it ends or stalls. Otherwise workerd would close the
 * connection, and a client that is still sending would never see the response.
 * @param {ReadableStream} body
 * @returns {Promise<void>}
 */
async function discard(body) {
  // Reuse one buffer, since garbage would count against the Worker's memory.
  const reader = body.getReader({ mode: "byob" });
  let buffer = new ArrayBuffer(PIECE_BYTES);
  for (let left = DISCARDED_BYTES; left > 0;) {
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const stalled = new Promise((resolve) => (timer = setTimeout(resolve, STALL_MS)));
    const piece = await Promise.race([reader.read(new Uint8Array(buffer)), stalled]).catch(
      () => null,
    );
    clearTimeout(timer);
    if (!piece?.value?.byteLength) return;
    buffer = piece.value.buffer;
    left -= piece.value.byteLength;
  }
}
