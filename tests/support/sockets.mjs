// Uploads whose bytes a test sends by hand.
import { once } from "node:events";
import net from "node:net";

/** Begins an upload that declares `length` bytes, and gives its socket. */
export async function declaring({ url, token }, length) {
  const { hostname, port, host } = new URL(url);
  const socket = net.connect(port, hostname);
  await once(socket, "connect");
  const headers = { Host: host, Authorization: `Bearer ${token}`, "Content-Length": length };
  const lines = Object.entries({ ...headers, Connection: "close" }).map((it) => it.join(": "));
  socket.write(["POST /api/v1/publishers/acme/skills HTTP/1.1", ...lines, "\r\n"].join("\r\n"));
  return socket;
}
