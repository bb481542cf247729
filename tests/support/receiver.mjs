// A server on loopback that takes webhooks' deliveries.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** `answer` gives the status for each request. The server ends with the test's process. */
export async function startReceiver(answer = () => 204) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const received = { headers: request.headers, body: await text(request).catch(() => "") };
    requests.push(received);
    response.writeHead(await answer(received, requests.length), { Connection: "close" }).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/hook`, requests };
}
