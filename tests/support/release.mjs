// The command's packages in dist, and a user who has no Rust.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { Project } from "./cli.mjs";
import { repo } from "./disk.mjs";
import { skillFiles } from "./skills.mjs";

export const DIST = repo("dist");
export const VERSION = /^version = "(.*)"/m.exec(fs.readFileSync(repo("Cargo.toml"), "utf8"))[1];
export const HERE = `${process.platform}-${process.arch}`;

/** A program from tests/packaging/requirements.txt. */
export const tool = (name) => repo(`target/packaging/bin/${name}`);

/** An empty project whose PATH has neither Rust nor an earlier skillpin. */
export function newcomer(env) {
  const project = new Project();
  const has = (folder) => (name) => fs.existsSync(path.join(folder, name));
  const isPlain = (folder) => !["cargo", "rustc", "skillpin"].some(has(folder));
  project.env.PATH = project.env.PATH.split(path.delimiter).filter(isPlain).join(path.delimiter);
  Object.assign(project.env, env);
  return project;
}

/** A git repository that has the skill `notes`. `release` commits another body. */
export async function upstream() {
  const source = new Project();
  const release = async (body) => {
    const files = skillFiles({ name: "notes", body, files: { "references/a.md": "A.\n" } });
    for (const [file, text] of Object.entries(files))
      source.write({ [`skills/notes/${file}`]: text });
    await source.commit();
    return files;
  };
  return { url: pathToFileURL(source.folder).href, first: await release("One.\n"), release };
}

/** Checks a skill, pins one from git, restores it after the branch has moved, and finds an edit. */
export async function expectMainJob(project, [program, ...before]) {
  const run = (words, options) => project.exec(program, [...before, ...words.split(" ")], options);
  expect((await run("--version")).stdout).toBe(`skillpin ${VERSION}\n`);
  await run("new fresh --procedure");
  await run("check fresh");

  const source = await upstream();
  await run(`add ${source.url} --skill notes --host codex`);
  await source.release("Two.\n");
  project.remove(".agents");
  await run("install", { env: { SKILLPIN_CACHE: project.path("empty-cache") } });
  expect(project.files(".agents/skills/notes")).toEqual(source.first);
  await run("verify");
  project.write({ ".agents/skills/notes/references/a.md": "Edited.\n" });
  expect((await run("verify", { exits: 1 })).stdout).toContain("modified: references/a.md");
}
