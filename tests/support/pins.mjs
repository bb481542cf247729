// A published skill, and a project that may pin it.
import http from "node:http";
import { Project } from "./cli.mjs";
import { test as base, skillFiles, unique } from "./registry.mjs";

export * from "./registry.mjs";

/** The folders of `notes` for Claude Code and for Codex. */
export const CLAUDE = ".claude/skills/notes";
export const SHARED = ".agents/skills/notes";

/** The files of one version of `notes`. */
export const version = (number, options) =>
  skillFiles({
    name: "notes",
    body: `Step one.\nThis is version ${number}.\n`,
    files: { "references/café 写.md": "Style.\n", [`scripts/v${number}.sh`]: "#!/bin/sh\n" },
    ...options,
  });

export const test = base.extend({
  /** Whether `acme.version` differs from every other publisher's, so that only it gives access. */
  ownBytes: [false, { option: true }],

  /** A publisher of this test's own, with version 1 of `notes`. */
  acme: async ({ registry, ownBytes }, use) => {
    const name = unique("acme");
    const files = (number) => version(number, ownBytes && { description: `Notes of ${name}.` });
    const publish = (files, options) =>
      registry.publish(name, files, { replace: true, ...options });
    const call = (route, options) => registry.api(`/skills/${name}/notes${route}`, options);
    await use({
      name,
      notes: `@${name}/notes`,
      version: files,
      first: await publish(files(1)),
      publish,
      call,
      yank: (number) =>
        call(`/versions/${number}/yank`, { method: "PUT", json: { reason: "It leaks" } }),
    });
  },

  /** An empty project, signed in as the operator. */
  project: ({ registry }, use) => use(new Project({ registry, token: registry.token })),

  /** The same project, with `notes` pinned at version 1 for Claude Code and Codex. */
  pinned: async ({ project, acme }, use) => {
    await project.run(`add ${acme.notes} --host claude-code,codex`);
    await use(project);
  },

  /** Starts a server on loopback with a request handler, and gives its URL. */
  // eslint-disable-next-line no-empty-pattern
  serve: async ({}, use) => {
    const servers = [];
    await use(async (handler) => {
      const server = http.createServer(handler);
      servers.push(server);
      await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
      return `http://127.0.0.1:${server.address().port}`;
    });
    for (const server of servers) server.close().closeAllConnections();
  },
});
