import init, { type Skill } from "#bindings";
import { platform } from "#platform";
import type { Contents } from "../platform/contents.ts";
import { SkillpinError, unreadable } from "./error.ts";
import { freeing, Input } from "./input.ts";
import { contentsOf, type Source } from "./source.ts";

let loading: Promise<unknown> | undefined;

/** Loads the wasm on first use. A load that fails is tried again by the next call. */
export async function ready(): Promise<void> {
  try {
    await (loading ??= init({ module_or_path: platform.wasm() }));
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

/** Maps `use` over the skills of `source`, reading one at a time. Call `ready` first. */
export async function eachSkill<Result>(
  source: Source,
  use: (skill: Skill) => Result,
  name?: string,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const contents of await inputsOf(source, name)) {
    await freeing(await Input.open(contents), async (input) => {
      for (const index of input.paths.keys()) {
        results.push(await freeing(await input.read(index, { inTurn: true }), use));
      }
    });
  }
  return results;
}

/** Like `eachSkill`, but throws if the source has more than one top-level skill. */
export async function onlySkill<Result>(
  source: Source,
  use: (skill: Skill) => Result,
  asItStands = false,
): Promise<Result> {
  const [first, ...others] = await inputsOf(source);
  return freeing(await Input.open(first!, asItStands), async (input) => {
    const paths = [
      ...input.outermost.map((index) => input.paths[index]),
      ...others.map((file) => ("label" in file ? file.label : ".")),
    ];
    if (paths.length > 1) {
      const some = paths.slice(0, 2).map((path) => JSON.stringify(path));
      const message = `expected one skill and found ${paths.length}, such as ${some.join(" and ")}`;
      throw new SkillpinError("several-skills", message);
    }
    return freeing(await input.read(0), use);
  });
}

async function inputsOf(source: Source, name?: string): Promise<Contents[]> {
  const isPath = typeof source === "string" || source instanceof URL;
  return isPath ? [await contentsAt(source)] : contentsOf(source, name);
}

async function contentsAt(path: string | URL): Promise<Contents> {
  if (!platform.open) throw new TypeError("only Node can read a path: give files or bytes instead");
  return platform.open(path).catch((cause: { path?: string }) => {
    // Node's error names the entry that failed, which may be deep in the folder.
    throw unreadable(cause.path ?? String(path), cause);
  });
}
