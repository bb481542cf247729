// The transparency log as each host serves it, before Go's verifier and the command.
import path from "node:path";
import { Project } from "../support/cli.mjs";
import { output, repo, scratch } from "../support/disk.mjs";
import { addVersions } from "../support/log.mjs";
import { expect, skillFiles, test } from "../support/registry.mjs";

const GO = process.env.SKILLPIN_GO;

function buildVerifier() {
  const program = path.join(scratch(), "tlog");
  const env = {
    GO111MODULE: "off",
    GOPATH: "/usr/share/gocode",
    GOCACHE: repo("target/go-cache"),
    GOPROXY: "off",
    GOTELEMETRY: "off",
  };
  output(GO, ["build", "-o", program, repo("tests/oracles/tlog.go")], { env });
  return program;
}

test("Go's verifier accepts the checkpoints, the tiles and the proofs", async ({ ownRegistry }) => {
  test.skip(!GO, "it needs Go");
  const [registry, verifier] = [await ownRegistry(), buildVerifier()];
  const project = new Project({ registry, token: registry.token });
  const verify = async (...asked) =>
    (await project.exec(verifier, [registry.url, ...asked])).stdout;
  expect(await verify()).toBe("0 entries, 0 consistency proofs, 0 versions\n");

  await registry.publish("acme", skillFiles({ name: "notes" }), { access: "private" });
  expect(await verify("@acme/notes@1", "1")).toBe("2 entries, 2 consistency proofs, 1 versions\n");
  await addVersions(registry, "notes", 254);
  expect(await verify("@acme/notes@255")).toBe("256 entries, 1 consistency proofs, 1 versions\n");
  await addVersions(registry, "notes", 345);
  const versions = [1, 255, 256, 511, 600].map((number) => `@acme/notes@${number}`);
  expect(await verify(versions.join(), "1,3,255,300,513")).toBe(
    "601 entries, 10 consistency proofs, 5 versions\n",
  );
});

test("racing publishes, yanks and readers leave one key, and no gap or double", async ({
  ownRegistry,
}) => {
  const registry = await ownRegistry();
  const publish = (body) =>
    registry.publish("acme", skillFiles({ name: "notes", body }), { replace: true });
  await publish("First.\n");
  const answers = await Promise.all(
    Array.from({ length: 12 }, async (_, index) => {
      const { version } = await publish(`Step ${index}.\n`);
      const read = (await registry.fetch("/log/proofs")).json();
      const yank = { method: "PUT", json: { reason: "No." } };
      await registry.api(`/skills/acme/notes/versions/${version}/yank`, yank);
      return read;
    }),
  );
  const project = new Project({ registry, token: registry.token });
  const audit = await project.json("log audit -p acme --record record.txt --accept");
  expect(audit).toMatchObject({ size: 26, faults: [] });
  expect(audit.entries.map((it) => it.position)).toEqual(
    Array.from({ length: 25 }, (_, n) => n + 1),
  );
  expect(new Set(audit.entries.map((it) => `${it.action} ${it.version}`)).size).toBe(25);
  expect(new Set(answers.map((it) => it.key))).toEqual(new Set([audit.key]));
});
