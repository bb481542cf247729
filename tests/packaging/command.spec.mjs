// The command as its users install it, run far from the checkout.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { output, repo, scratch } from "../support/disk.mjs";
import { expect, SHARED, test, version } from "../support/pins.mjs";

test.describe.configure({ timeout: 1_800_000 });

/** A folder of its own, so that no other test's command is replaced while it runs. */
const BUILD = ["--target-dir", repo("target/installed")];

function install(source) {
  const root = scratch();
  output("cargo", ["install", "--quiet", "--debug", "--root", root, ...BUILD, ...source], {
    cwd: root,
  });
  return path.join(root, "bin/skillpin");
}

async function expectWorking(program, project, acme) {
  await project.exec(program, "new fresh --procedure");
  await project.exec(program, "check fresh");
  expect((await project.exec(program, "explain bom")).stdout).toContain("byte order mark");
  await project.exec(program, `add ${acme.notes} --host codex`);
  await project.exec(program, "verify");
  expect(project.files(SHARED)).toEqual(version(1));
}

test("it installs from its crates", async ({ project, acme }) => {
  const [folder, crates] = [
    scratch(),
    ["skillpin-core", "skillpin-api", "skillpin-log", "skillpin"],
  ];
  const flags = ["--quiet", "--no-verify", "--allow-dirty", "--target-dir", folder];
  output("cargo", ["package", ...flags, ...crates.flatMap((name) => ["-p", name])], {
    cwd: repo(""),
  });
  const archives = fs.readdirSync(`${folder}/package`).filter((file) => file.endsWith(".crate"));
  for (const archive of archives) output("tar", ["-xzf", `package/${archive}`], { cwd: folder });
  const unpacked = (name) =>
    path.join(
      folder,
      fs.readdirSync(folder).find((it) => new RegExp(`^${name}-\\d`).test(it)),
    );
  const patches = crates
    .slice(0, -1)
    .flatMap((name) => ["--config", `patch.crates-io.${name}.path="${unpacked(name)}"`]);
  await expectWorking(install(["--path", unpacked("skillpin"), ...patches]), project, acme);
});

test("it installs from the repository's last commit", async ({ project, acme }) => {
  const source = ["--locked", "--git", pathToFileURL(repo("")).href, "skillpin"];
  await expectWorking(install(source), project, acme);
});
