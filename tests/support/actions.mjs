// As much of a GitHub runner as it takes to run our action's and our recipe's own steps.
import fs from "node:fs";
import path from "node:path";
import YAML from "yaml";
import { repo, scratch, writeFile } from "./disk.mjs";

export const readYaml = (file) => YAML.parse(fs.readFileSync(repo(file), "utf8"));

const lookUp = (context, name) => name.split(".").reduce((it, key) => it?.[key], context) ?? "";
const expand = (context, text) =>
  String(text).replace(/\$\{\{ (.*?) \}\}/g, (_, name) => lookUp(context, name));

/** One job, with `project` as its workspace. */
export class Job {
  constructor(project) {
    this.project = project;
    this.context = { github: { action_repository: "acme/skillpin", token: "job" }, steps: {} };
    Object.assign(project.env, {
      RUNNER_OS: "Linux",
      RUNNER_ARCH: process.arch.toUpperCase(),
      RUNNER_TEMP: scratch(),
      GITHUB_ACTION_PATH: repo(""),
      GITHUB_REF_NAME: "main",
    });
  }

  /** Runs the action. The result is that of the first step to fail, or else of the last. */
  action(given) {
    const { inputs, runs } = readYaml("action.yml");
    for (const name in given) if (!inputs[name]) throw new Error(`no input is called ${name}`);
    const values = Object.entries(inputs).map(([name, it]) => [name, given[name] ?? it.default]);
    return this.steps(runs.steps, { ...this.context, inputs: Object.fromEntries(values) });
  }

  /** Runs steps that have `run`. */
  async steps(steps, context = this.context) {
    let run;
    for (const step of steps) {
      if (step.if && !lookUp(context, step.if)) continue;
      const files = { GITHUB_PATH: writeFile("path", ""), GITHUB_OUTPUT: writeFile("output", "") };
      const own = Object.entries(step.env ?? {}).map(([name, it]) => [name, expand(context, it)]);
      run = await this.project.exec("bash", ["-e", "-c", expand(context, step.run)], {
        env: { ...files, ...Object.fromEntries(own) },
        cwd: expand(context, step["working-directory"] ?? ""),
        exits: null,
      });
      if (run.code !== 0) break;
      const lines = (file) => fs.readFileSync(file, "utf8").split("\n").filter(Boolean);
      const { env } = this.project;
      env.PATH = [...lines(files.GITHUB_PATH), env.PATH].join(path.delimiter);
      const outputs = lines(files.GITHUB_OUTPUT).map((line) => line.split("="));
      context.steps[step.id] = { outputs: Object.fromEntries(outputs) };
    }
    return run;
  }
}
