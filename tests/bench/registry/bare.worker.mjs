// The peer: a Worker that only passes an object from R2 on.
export default {
  async fetch(request, env) {
    const object = await env.PACKAGES.get(new URL(request.url).pathname.slice(1));
    return new Response(object.body, { headers: { "Content-Type": "application/zip" } });
  },
};
