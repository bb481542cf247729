// Warm downloads, beside a bare Worker.
import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";
import { packageUrl, skillFiles, startRegistry } from "../../support/registry.mjs";
import { bytesOf } from "../../support/replies.mjs";
import { rates } from "./load.mjs";

export async function rows() {
  const registry = await startRegistry();
  const bare = await startRegistry({
    wrapper: fileURLToPath(new URL("bare.worker.mjs", import.meta.url)),
  });
  const publish = async (access) => {
    const files = skillFiles({ body: randomBytes(9900).toString("hex") });
    const { name, digest } = await registry.publish("acme", files, { access });
    return { name, url: registry.url + packageUrl(digest) };
  };
  const [open, closed, buyer] = [
    await publish("open"),
    await publish("private"),
    await registry.account(),
  ];
  await registry.api(`/skills/acme/${closed.name}/grants`, {
    json: { to: { account: buyer.name } },
  });
  const bucket = await bare.miniflare.getR2Bucket("PACKAGES");
  await bucket.put("package", new Uint8Array(await bytesOf(fetch(open.url))));

  const [peer, ...ours] = await rates([
    { url: `${bare.url}/package` },
    open,
    { ...closed, headers: { Authorization: `Bearer ${buyer.token}` } },
  ]);
  await Promise.all([registry.stop(), bare.stop()]);
  const row = { unit: "requests/s", peer: { name: "a bare Worker", value: peer } };
  return [
    { ...row, work: "A warm open package of 20 KB", value: ours[0], minRatio: 2 },
    { ...row, work: "A warm private one, for a grantee", value: ours[1], minRatio: 0.6 },
  ];
}
