// The bundled Worker, which front.mjs finds beside it inside workerd.
declare const worker: {
  fetch(request: Request, env: object, context: unknown): Promise<Response>;
};
export default worker;
