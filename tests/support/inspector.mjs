// The Worker's own isolate, as the debugger sees it: without the simulators of R2 and D1.
import { fetch as upgrade } from "miniflare";

export async function inspect(registry) {
  const { host } = await registry.miniflare.getInspectorURL();
  const targets = await (await fetch(`http://${host}/json`)).json();
  const target = targets.find(({ id }) => id.startsWith("core:user:"));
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
  const interval = timeDeltas.toSorted((a, b) => a - b)[timeDeltas.length >> 1];
  return (samples.filter((id) => id !== idle).length * interval) / 1000;
}
