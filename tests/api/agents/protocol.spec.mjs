// The scenarios of MCP's own conformance suite that apply to a registry.
import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { expect, test } from "../../support/agents.mjs";
import { needsRecentNode, Project } from "../../support/cli.mjs";
import { repo } from "../../support/disk.mjs";
import { approve, connectClient, register } from "../../support/oauth.mjs";

const SUITE = repo("node_modules/@modelcontextprotocol/conformance/dist/index.js");

needsRecentNode();

/** Starts the suite. `checks` waits for it, and gives each check that it made. */
function conformance(words) {
  const project = new Project();
  const args = [SUITE, ...words.split(" "), "--output-dir", "results"];
  const run = project.start(process.env.SKILLPIN_RECENT_NODE, args);
  const checks = async () => {
    expect((await run.done).code, run.stdout + run.stderr).toBe(0);
    const files = Object.entries(project.files("results"));
    return files.flatMap(([name, text]) => (name.endsWith("checks.json") ? JSON.parse(text) : []));
  };
  return Object.assign(run, { checks });
}

async function listening(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server.address().port;
}

test("the authorization scenarios pass", async ({ team, registry }) => {
  await team.publish("notes");
  const [{ name }, { client_id }] = [await team.agent(["notes"]), await register(registry)];
  const spare = createServer();
  const port = await listening(spare);
  await once(spare.close(), "close");
  const run = conformance(
    `authorization --url ${registry.url} --client-id ${client_id} --port ${port} --resource ${registry.url}/mcp`,
  );
  await expect.poll(() => run.stdout, { timeout: 60_000 }).toContain("Callback server started");
  const [, query] = /\/oauth\/authorize\?(\S+)/.exec(run.stdout);
  await fetch(await approve(registry, query, await team.member(), name));
  expect((await run.checks()).map(({ id, status }) => [id, status]).sort()).toEqual([
    ["authorization-code-grant", "SUCCESS"],
    ["authorization-server-metadata", "SUCCESS"],
    ["authorization-server-metadata-cimd", "SUCCESS"],
  ]);
});

for (const scenario of ["enumeration", "manifest", "directory"]) {
  test(`the skills scenario ${scenario} passes`, async ({ team, registry }) => {
    const files = { "references/guide.md": "The guide.\n", "references/deep/more.md": "More.\n" };
    await team.publish("notes", { files });
    const { name } = await team.agent(["notes"]);
    const { access_token } = await connectClient(registry, await team.member(), name);

    // The suite cannot send a token, so this adds one.
    const relay = createServer((request, response) => {
      const headers = { ...request.headers, authorization: `Bearer ${access_token}` };
      const onward = send(`${registry.url}/mcp`, { method: request.method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      request.pipe(onward);
    });
    const url = `http://127.0.0.1:${await listening(relay)}/mcp`;
    const run = conformance(`server --url ${url} --scenario sep-2640-skills-${scenario}`);
    const checks = await run.checks();
    expect(checks.length).toBeGreaterThan(3);
    expect(checks.filter(({ status }) => status !== "SUCCESS")).toEqual([]);
  });
}
