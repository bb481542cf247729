// workerd's isolates, as the debugger sees them.
import { fetch as upgrade } from "miniflare";

async function targetsOf(registry) {
  const { host } = await registry.miniflare.getInspectorURL();
  return (await fetch(`http://${host}/json`)).json();
}

const isWorker = ({ id }) => id.startsWith("core:user:");

/** The Worker's own isolate, without the simulators of R2 and D1. */
export const inspect = async (registry) => connect((await targetsOf(registry)).find(isWorker));

/** The isolates of the simulators, and of Miniflare's own plumbing. */
export async function inspectOthers(registry) {
  // An id with `#` cannot stand in a WebSocket's address.
  const others = (await targetsOf(registry)).filter((it) => !isWorker(it) && !it.id.includes("#"));
  return Promise.all(others.map(connect));
}

async function connect(target) {
  const url = target.webSocketDebuggerUrl.replace("ws:", "http:");
  const { webSocket } = await upgrade(url, { headers: { Upgrade: "websocket" } });
  webSocket.accept();

  const waiting = [];
  webSocket.addEventListener("message", ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    if (error) waiting[id].reject(new Error(error.message));
    else waiting[id]?.resolve(result);
  });
  const call = (method, params) =>
    new Promise((resolve, reject) => {
      webSocket.send(JSON.stringify({ id: waiting.push({ resolve, reject }) - 1, method, params }));
    });
  return { call, close: () => webSocket.close() };
}

/** How many milliseconds the isolate runs during `work`. It is sampled only while it runs. */
export async function sampledTime({ call }, work) {
  await call("Profiler.enable");
  await call("Profiler.setSamplingInterval", { interval: 200 });
  await call("Profiler.start");
  await work();
  const { nodes, samples, timeDeltas } = (await call("Profiler.stop")).profile;
  const idle = nodes.find((node) => node.callFrame.functionName === "(idle)")?.id;
  // If the isolate runs in short bursts, most gaps between samples include a wait.
  const interval = timeDeltas.toSorted((a, b) => a - b)[timeDeltas.length >> 3];
  return (samples.filter((id) => id !== idle).length * interval) / 1000;
}
