// Types for the bundled Worker, which front.mjs imports as ./index.js inside workerd.
declare const worker: {
  fetch(request: Request, env: object, context: unknown): Promise<Response>;
};
export default worker;
