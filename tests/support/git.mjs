// A real `git http-backend` on loopback.
import { spawn } from "node:child_process";
import http from "node:http";

export const LOGIN = "ada:s3cret-w0rd";

/** Serves the repositories under `root`. With `login`, every request needs that password. */
export async function gitServer(root, { login } = {}) {
  const fetches = [];
  const server = http.createServer((request, response) => {
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { "WWW-Authenticate": 'Basic realm="git"' }).end();
    }
    const { pathname, search } = new URL(request.url, "http://localhost");
    if (pathname.endsWith("/info/refs")) fetches.push(pathname);
    const backend = spawn("git", ["http-backend"], {
      stdio: ["pipe", "pipe", "ignore"],
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: request.headers["git-protocol"],
        // A working repository answers to NAME.git too.
        PATH_INFO: decodeURIComponent(pathname).replace(".git/", "/"),
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      },
    });
    request.pipe(backend.stdin.on("error", () => {}));
    backend.stdout.toArray().then((chunks) => {
      const reply = Buffer.concat(chunks);
      const end = reply.indexOf("\r\n\r\n");
      const lines = `${reply.subarray(0, end)}`.split("\r\n").map((line) => line.split(": "));
      const { Status = "200", ...headers } = Object.fromEntries(lines);
      response.writeHead(parseInt(Status), headers).end(reply.subarray(end + 4));
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, fetches, stop: () => server.close().closeAllConnections() };
}
