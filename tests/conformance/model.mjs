// A stand-in for a host's model, on loopback. It calls the tools that a test chooses.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const textOf = (content) =>
  typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("");

/** How each API carries the results of tools, and the events of a reply that calls one, or ends. */
const APIS = {
  "/v1/messages": {
    results: ({ messages }) =>
      messages
        .flatMap(({ content }) => content)
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => textOf(content)),
    events({ model }, call, id) {
      const usage = { input_tokens: 1, output_tokens: 1 };
      const name = call && `mcp__${call.server}__${call.name}`;
      const [block, delta] = call
        ? [
            { type: "tool_use", id, name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: "Done." },
          ];
      return [
        { type: "message_start", message: { id, role: "assistant", model, content: [], usage } },
        { type: "content_block_start", index: 0, content_block: block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
  "/v1/responses": {
    results: ({ input }) =>
      input.filter(({ type }) => type?.endsWith("call_output")).map(({ output }) => textOf(output)),
    events({ tools }, call, id) {
      const content = [{ type: "output_text", text: "Done." }];
      let item = { type: "message", role: "assistant", content };
      if (call) {
        const [namespace, inputs] = [`mcp__${call.server}`, JSON.stringify(call.input)];
        // Codex gives its newer models no `tools`. They write a script, and print the result.
        const input = `text(await tools.${namespace}__${call.name}(${inputs}))`;
        item = tools
          ? { type: "function_call", call_id: id, namespace, name: call.name, arguments: inputs }
          : { type: "custom_tool_call", call_id: id, name: "exec", input };
      }
      return [
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id } },
      ];
    },
  },
};

/**
 * Runs Claude Code or Codex in `box` for one prompt. `script` is an async generator function: it
 * yields `{server, name, input}` to call an MCP tool, and gets back the text that the host gave the model.
 * Returns the host's output and its requests.
 */
export async function converse(box, host, script = async function* () {}, options = "") {
  const [steps, requests] = [script(), []];
  let failure;
  const server = createServer(async (request, reply) => {
    const api = APIS[request.url.split("?")[0]];
    if (!api) return reply.writeHead(404).end();
    const body = await json(request);
    const { value: call } = await steps
      .next(api.results(body).at(-1))
      .catch((error) => (failure = error));
    requests.push(body);
    reply.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const event of api.events(body, call, `call_${requests.length}`))
      reply.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    reply.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  Object.assign(box.env, { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "stand-in" });
  const provider = `model_providers.local={name="local",base_url="${url}/v1",wire_api="responses"}`;
  const line = {
    "claude-code":
      "claude -p hello --model claude-sonnet-4-5 --output-format stream-json --verbose",
    codex: `codex exec hello --skip-git-repo-check -c model_provider="local" -c ${provider}`,
  }[host];
  const { stdout, stderr, status } = await box.run(`${line} ${options}`.trim());
  server.close();
  if (failure) throw failure;
  if (status !== 0 || !(await steps.next()).done)
    throw new Error(`${host} ended early:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  return { stdout, requests };
}
