// The CPU time of a request, beside the 10 ms of Cloudflare's free plan.
import { inspect, sampledTime } from "../../support/inspector.mjs";
import { packageUrl, skillFiles, startRegistry, tarGz } from "../../support/registry.mjs";
import { bytesOf } from "../../support/replies.mjs";
import { processTime } from "../../support/workerd.mjs";

const LINE = "Read `references/a.md`, then list each change that a user of the product can see.\n";
const prose = (bytes) => LINE.repeat(bytes / LINE.length);

/** Two files and 18 KB are the median of public skills, and 54 and 870 KB the 99th percentile. */
function skillOf(count, bytes) {
  const reference = (_, n) => [`references/${n || "a"}.md`, prose(bytes / count)];
  const files = Object.fromEntries(Array.from({ length: count - 1 }, reference));
  return tarGz(skillFiles({ body: prose(bytes / count), files }));
}

export async function rows() {
  const registry = await startRegistry({ inspectorPort: 0 });
  const inspector = await inspect(registry);
  const digests = [];
  const publish = async (...size) =>
    digests.push((await registry.publish("acme", skillOf(...size))).digest);
  await publish(2, 18e3);
  const reader = await registry.account({ publisher: "acme" });
  const get = (route, caller) => bytesOf(registry.fetch(route, caller));

  const table = [];
  for (const [work, times, request] of [
    ["Publish a median skill", 100, () => publish(2, 18e3)],
    ["Fetch it for the first time", 100, () => get(packageUrl(digests.pop()), reader)],
    ["The catalog page", 100, () => get("/")],
    ["Publish one at the 99th percentile", 10, () => publish(54, 870e3)],
  ]) {
    const repeated = async () => {
      for (let done = 0; done < times; done++) await request();
    };
    await repeated();
    const whole = (await processTime(repeated)) / times;
    const value = (await sampledTime(inspector, repeated)) / times;
    const peer = { name: "with the simulators", value: whole };
    table.push({ work: `${work}: CPU time`, unit: "ms", value, peer });
  }
  inspector.close();
  await registry.stop();
  return table;
}
