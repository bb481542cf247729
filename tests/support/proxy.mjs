// A company's proxy, on loopback. Whatever host is asked for, it sends the request to one server.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";

/**
 * Starts it. `seen` gets each request line. With `login` it asks for that `user:password`. With
 * `tls`, a result of `certificates`, it opens tunnels and answers in them with that certificate.
 */
export async function startProxy(upstream, { login, tls } = {}) {
  const [seen, { port }] = [[], new URL(upstream)];
  const admits = ({ method, url, headers }) => {
    seen.push(`${method} ${url}`);
    return !login || headers["proxy-authorization"] === `Basic ${btoa(login)}`;
  };
  const relay = (request, response) => {
    const { pathname, search } = new URL(request.url, upstream);
    const headers = { ...request.headers, host: `127.0.0.1:${port}` };
    const options = { method: request.method, headers };
    const answer = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(http.request(upstream + pathname + search, options, answer));
  };
  const keys = tls && { cert: fs.readFileSync(tls.certificate), key: fs.readFileSync(tls.key) };
  const intercepting = tls && https.createServer(keys, relay);
  const server = http.createServer((request, response) =>
    admits(request) ? relay(request, response) : response.writeHead(407).end(),
  );
  server.on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (!admits(request)) return socket.end("HTTP/1.1 407 Who are you?\r\n\r\n");
    if (!tls) return socket.end("HTTP/1.1 403 No tunnels\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    intercepting.emit("connection", socket);
  });
  return listen(server, seen);
}

/** The same as a SOCKS5 proxy. `seen` gets each host name. */
export function startSocks(upstream) {
  const seen = [];
  const server = net.createServer(async (socket) => {
    await once(socket, "data");
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, "data");
    seen.push(request.toString("latin1", 5, 5 + request[4]));
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    const onward = net.connect(new URL(upstream).port, "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => {});
    socket.pipe(onward).pipe(socket);
  });
  return listen(server, seen);
}

async function listen(server, seen) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { at: `127.0.0.1:${server.address().port}`, seen };
}
