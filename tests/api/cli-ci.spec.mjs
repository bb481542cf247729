// The command in a CI job that holds no secret.
import { Project } from "../support/cli.mjs";
import { startCiSystem } from "../support/provider.mjs";
import { expect, skillFiles, test } from "../support/registry.mjs";

const COMMIT = "5".repeat(40);
const checkout = (registry, env) => {
  const project = new Project({ registry }).write({
    "notes/SKILL.md": skillFiles({ name: "notes" })["SKILL.md"],
  });
  Object.assign(project.env, env);
  return project;
};

test("a job at GitHub publishes by itself, and is told why if it may not", async ({
  ownRegistry,
}) => {
  const github = await startCiSystem({
    repository: "acme/skills",
    repository_owner_id: "7",
    workflow_ref: "acme/skills/.github/workflows/release.yml@refs/heads/main",
    ref: "refs/heads/main",
    event_name: "push",
    sha: COMMIT,
    run_id: "12",
  });
  const registry = await ownRegistry({ vars: { SKILLPIN_GITHUB_ACTIONS_ISSUER: github.url } });
  const owner = new Project({ registry, token: registry.token });
  await owner.run("publisher create acme");
  await owner.run("publisher ci add acme tests --repository acme/skills --workflow test.yml");

  const job = checkout(registry, github.actions);
  expect(await job.fails("publish notes", 2)).toContain(
    "needs the workflow `.github/workflows/test.yml`",
  );
  expect(await checkout(registry, { GITHUB_ACTIONS: "true" }).fails("publish notes", 2)).toContain(
    "id-token: write",
  );
  await job.run("search notes");

  await owner.run(
    "publisher ci add acme release --repository acme/skills --workflow release.yml --ref main",
  );
  await job.run("publish notes");
  await job.run("add @acme/notes --host codex");
  const { items } = await owner.json("publisher ci list acme");
  expect(items[0]).toMatchObject({
    name: "release",
    owner_id: "7",
    last_used_at: expect.any(String),
  });

  await owner.run("publisher ci remove acme release");
  expect(await job.fails("publish notes --replace", 2)).toContain("was not accepted");
  github.stop();
});

test("a job at GitLab uses its one token for several commands, and nobody else can", async ({
  ownRegistry,
}) => {
  const gitlab = await startCiSystem({
    project_path: "group/tools/skills",
    namespace_id: "7",
    ref_path: "refs/heads/main",
    pipeline_source: "push",
    sha: COMMIT,
  });
  const registry = await ownRegistry({ vars: { SKILLPIN_GITLAB_URL: gitlab.url } });
  await registry.api("/publishers", { json: { name: "acme" } });
  const repository = `${gitlab.url}/group/tools/skills`;
  await registry.api("/publishers/acme/ci", { json: { name: "main", repository } });
  const ci_config_ref_uri = `${repository.split("://")[1]}//.gitlab-ci.yml@refs/heads/main`;
  const env = {
    SKILLPIN_ID_TOKEN: gitlab.token(registry.url, { ci_config_ref_uri }),
    SKILLPIN_PUBLISHER: "acme",
  };

  const job = checkout(registry, env);
  await job.run("publish notes --dry-run");
  await job.run("publish notes");
  await job.run("info @acme/notes");
  expect(JSON.stringify(job.files(job.home))).not.toContain("skp_");
  expect(await checkout(registry, env).fails("publish notes --replace", 2)).toContain(
    "used before",
  );
  gitlab.stop();
});
