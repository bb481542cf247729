// The real `gh`, talking to a stand-in for GitHub's API that answers from a local repository.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import path from "node:path";
import { scratch } from "./disk.mjs";

/** Runs `gh` in `project`, where every repository on GitHub is the one in `folder`. */
export async function gh(project, folder, words) {
  const git = (...args) => execFileSync("git", args, { cwd: folder });
  const text = (...args) => `${git(...args)}`.trim();
  const tree = (id) =>
    text("ls-tree", "-rtl", id)
      .split("\n")
      .map((line) => line.split(/\s+/))
      .map(([mode, type, sha, size, path]) => ({ mode, type, sha, size: Number(size) || 0, path }));
  const routes = [
    [/^$/, () => ({ default_branch: "main", visibility: "public" })],
    [/^\/git\/ref\/heads\/main$/, () => ({ object: { sha: text("rev-parse", "HEAD") } })],
    [/^\/git\/trees\/(\w+)$/, (sha) => ({ sha, tree: tree(sha) })],
    [
      /^\/git\/blobs\/(\w+)$/,
      (sha) => ({
        sha,
        encoding: "base64",
        content: git("cat-file", "blob", sha).toString("base64"),
      }),
    ],
  ];
  const answer = (request, response) => {
    const rest = decodeURIComponent(request.url.split("?")[0]).replace(
      /^\/repos\/[^/]+\/[^/]+/,
      "",
    );
    const [pattern, body] = routes.find(([pattern]) => pattern.test(rest)) ?? [];
    response.writeHead(body ? 200 : 404, { "Content-Type": "application/json" });
    response.end(JSON.stringify(body?.(pattern.exec(rest)[1]) ?? { message: "Not Found" }));
  };
  // The stand-in is gh's proxy, and ends each tunnel itself.
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => path.join(scratch(), name));
  const made = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in";
  const names = ["-addext", "subjectAltName=DNS:api.github.com", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...made.split(" "), ...names], { stdio: "ignore" });
  const api = https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, answer);
  const server = http.createServer().on("connect", (_, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    api.emit("connection", socket);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const env = {
    HTTPS_PROXY: `http://127.0.0.1:${server.address().port}`,
    SSL_CERT_FILE: cert,
    GH_TOKEN: "stand-in",
    GH_TELEMETRY: "false",
    GH_NO_UPDATE_NOTIFIER: "1",
  };
  try {
    return await project.exec(process.env.SKILLPIN_GH, words, { env });
  } finally {
    server.close().closeAllConnections();
  }
}
