// Warm downloads, beside a bare Worker.
import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";
import { packageUrl, skillFiles, startRegistry } from "../../support/registry.mjs";
import { bytesOf } from "../../support/replies.mjs";
import { rates } from "./load.mjs";

/** Publishes an open and a private package of 20 KB, and returns how a reader asks for each. */
export async function warmPackages(registry) {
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
  return [open, { ...closed, headers: { Authorization: `Bearer ${buyer.token}` } }];
}

export async function rows() {
  const registry = await startRegistry();
  const bare = await startRegistry({
    wrapper: fileURLToPath(new URL("bare.worker.mjs", import.meta.url)),
  });
  const [open, closed] = await warmPackages(registry);
  await bare.writeObject("package", await bytesOf(fetch(open.url)));
  const [peer, ...ours] = await rates([{ url: `${bare.url}/package` }, open, closed]);
  await Promise.all([registry.stop(), bare.stop()]);
  const row = { unit: "requests/s", peer: { name: "a bare Worker", value: peer } };
  return [
    { ...row, work: "A warm open package of 20 KB", value: ours[0], minRatio: 2 },
    { ...row, work: "A warm private one, for a grantee", value: ours[1], minRatio: 0.9 },
  ];
}
