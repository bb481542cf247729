// The server's warm downloads and its memory, beside nginx serving the same bytes from a file.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { writeFolder, scratch } from "../support/disk.mjs";
import { RELEASE_SERVER } from "../support/hosts/server.mjs";
import { freePorts, startNginx } from "../support/programs.mjs";
import { skillFiles, startRegistry } from "../support/registry.mjs";
import { bytesOf } from "../support/replies.mjs";
import { warmPackages } from "./registry/fetch.mjs";
import { rates } from "./registry/load.mjs";
import { printTable } from "./table.mjs";

const registry = await startRegistry({ host: "server", command: [RELEASE_SERVER] });

/** In MB: `VmRSS` now, or `VmHWM` at its peak. */
function memory(field) {
  const status = fs.readFileSync(`/proc/${registry.child.pid}/status`, "utf8");
  return new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1] * 1.024e-3;
}
const atStart = memory("VmRSS");

const [open, closed] = await warmPackages(registry);
const [root, [port]] = [scratch(), await freePorts(1)];
fs.chmodSync(root, 0o755);
writeFolder("", { "package.zip": await bytesOf(fetch(open.url)) }, root);
const nginx = await startNginx(
  `access_log off; sendfile on; tcp_nopush on; open_file_cache max=10; keepalive_requests 1000000;
   server { listen 127.0.0.1:${port}; root ${root}; }`,
  port,
);
const [peer, ...ours] = await rates([
  { url: `http://127.0.0.1:${port}/package.zip` },
  open,
  closed,
]);
await nginx.stop();

const large = Array.from({ length: 8 }, () =>
  skillFiles({ files: { data: randomBytes(31 << 20) } }),
);
await Promise.all(large.map((files) => registry.publish("acme", files)));
await setTimeout(3000);
const [afterwards, peak] = [memory("VmRSS"), memory("VmHWM")];
await registry.stop();

const rate = { unit: "requests/s", peer: { name: "nginx", value: peer } };
printTable([
  { ...rate, work: "A warm open package of 20 KB", value: ours[0], minRatio: 0.5 },
  { ...rate, work: "A warm private one, for a grantee", value: ours[1], minRatio: 0.25 },
  { work: "Memory when idle, after starting", unit: "MB", value: atStart, max: 50 },
  { work: "Peak memory, with eight 31 MiB publishes at once", unit: "MB", value: peak },
  { work: "Memory when idle, after all of that", unit: "MB", value: afterwards, max: 50 },
]);
