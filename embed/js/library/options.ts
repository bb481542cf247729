import { Settings, type Skill } from "#bindings";
import type { HostId, Severity, SkillReport } from "#report";

/** How to check a skill. The default is what a registry uses. */
export interface CheckOptions {
  /** The hosts that the skill is meant for. `maia` turns the `procedure` rules on. */
  hosts?: HostId[];
  /** The level of a rule or a set of rules, by its name, as in `skillpin.toml`. */
  rules?: Record<string, "off" | "on" | Severity | boolean>;
}

/** Throws a `TypeError` for an option, a host or a rule that does not exist. */
export function settings({ hosts, rules, ...rest }: CheckOptions): Settings {
  const [unknown] = Object.keys(rest);
  if (unknown)
    throw new TypeError(`options: unknown field \`${unknown}\`, expected \`hosts\` or \`rules\``);
  return new Settings(JSON.stringify({ hosts, rules }));
}

export function reportOf(skill: Skill, settings: Settings): SkillReport {
  return JSON.parse(skill.check(settings)) as SkillReport;
}
