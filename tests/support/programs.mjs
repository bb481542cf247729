// Real nginx and SeaweedFS, on loopback. `cargo xtask test` installs both where it can.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { output, scratch } from "./disk.mjs";

export const { SKILLPIN_NGINX: NGINX, SKILLPIN_WEED: WEED } = process.env;

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Starts a program, and waits until it accepts connections on `port`. */
async function start(program, args, port, signal, options) {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"], ...options });
  const [closed, kill] = [once(child, "close"), () => child.kill(signal)];
  process.once("exit", kill);
  let stderr = "";
  child.stderr.on("data", (text) => (stderr = `${stderr}${text}`.slice(-4000)));
  for (;;) {
    if (child.exitCode !== null) throw new Error(`${program} failed: ${stderr}`);
    const socket = net.connect(port, "127.0.0.1");
    if (await once(socket, "connect").catch(() => null)) {
      socket.destroy();
      return { child, stop: () => (process.off("exit", kill), kill(), closed) };
    }
    await setTimeout(50);
  }
}

/** Starts nginx with these lines in its `http` block. They must listen on `port`. */
export function startNginx(http, port) {
  const folder = scratch();
  // Started by root, nginx's workers run as another user.
  fs.chmodSync(folder, 0o755);
  const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const temporary = kinds.map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  const config = `daemon off; pid pid; worker_processes auto; events {} http { ${temporary}\n${http} }`;
  fs.writeFileSync(path.join(folder, "nginx.conf"), config);
  return start(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, "SIGTERM");
}

/** Makes a certificate authority and a certificate for `host`, and returns their files. */
export function certificates(host = "localhost") {
  const cwd = scratch();
  const request = (name, ...more) => {
    const flags = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`;
    const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`];
    output("openssl", [...flags.split(" "), ...files, ...more], { cwd, stdio: "pipe" });
  };
  request("ca");
  const extensions = [`subjectAltName=DNS:${host}`, "basicConstraints=CA:FALSE"];
  request(
    "site",
    "-CA",
    "ca.pem",
    "-CAkey",
    "ca.key",
    ...extensions.flatMap((it) => ["-addext", it]),
  );
  return { ca: `${cwd}/ca.pem`, certificate: `${cwd}/site.pem`, key: `${cwd}/site.key` };
}

/** Starts SeaweedFS with the bucket `skills`. `env` has the AWS_* variables that reach it. */
export async function startS3() {
  const [folder, ports] = [scratch(), await freePorts(8)];
  const credentials = { accessKey: "skillpin", secretKey: "a-secret-for-this-test" };
  const identities = [{ name: "skillpin", credentials: [credentials], actions: ["Admin"] }];
  fs.writeFileSync(path.join(folder, "s3.json"), JSON.stringify({ identities }));
  const portFlags = ["s3", "master", "volume", "filer"].flatMap((part, index) => [
    `-${part}.port=${ports[2 * index]}`,
    `-${part}.port.grpc=${ports[2 * index + 1]}`,
  ]);
  const flags = `server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none
    -master.volumeSizeLimitMB=100 -volume.max=40 -s3 -s3.config=s3.json -s3.port.iceberg=0
    -filer.localSocket=filer.sock -s3.localSocket=s3.sock`;
  const options = { cwd: folder, env: { HOME: folder } };
  const weed = await start(
    WEED,
    [...flags.split(/\s+/), ...portFlags],
    ports[0],
    "SIGKILL",
    options,
  );
  const filer = `http://127.0.0.1:${ports[6]}/buckets/skills/`;
  await fetch(filer, { method: "POST" });
  const env = {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${ports[0]}`,
    AWS_ALLOW_HTTP: "true",
    AWS_ACCESS_KEY_ID: credentials.accessKey,
    AWS_SECRET_ACCESS_KEY: credentials.secretKey,
  };
  /** An object's bytes, read past the S3 interface, or null. */
  const read = async (key) => {
    const reply = await fetch(filer + key);
    return reply.ok ? Buffer.from(await reply.arrayBuffer()) : null;
  };
  const write = (key, body) => fetch(filer + key, { method: "PUT", body }).then((it) => it.text());
  return { ...weed, env, read, write };
}
