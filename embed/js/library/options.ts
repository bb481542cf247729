import { Settings, type Skill } from "#bindings";
import type { HostId, Severity, SkillReport } from "#report";

/** How to check a skill. The default is what a registry uses. */
export interface CheckOptions {
  /**
   * The hosts that the skill is meant for. What matters only to others is then a note, or is not
   * reported. `maia` turns the `procedure` rules on.
   */
  hosts?: HostId[];
  /** The level of a rule or a set of rules, by its name, as in `skillpin.toml`. */
  rules?: Record<string, "off" | "on" | Severity | boolean>;
  /** Frontmatter keys that your own tools read, which are then neither unknown nor misspelt. */
  allowedKeys?: string[];
}

/** Throws a `TypeError` for an option, a host or a rule that does not exist. */
export function settings(options: CheckOptions): Settings {
  const {
    hosts = [],
    rules = {},
    allowedKeys = [],
  } = known(options, ["hosts", "rules", "allowedKeys"]);
  if (!Array.isArray(hosts)) throw new TypeError("options: `hosts` is a list of host ids");
  if (!isRecord(rules)) throw new TypeError("options: `rules` is an object of name to level");
  if (!Array.isArray(allowedKeys)) throw new TypeError("options: `allowedKeys` is a list of keys");
  const levels = Object.values(rules).map((level) =>
    typeof level === "boolean" ? (level ? "on" : "off") : String(level),
  );
  return new Settings(hosts.map(String), Object.keys(rules), levels, allowedKeys.map(String));
}

/**
 * Returns `options`, or throws a `TypeError` if it is not an object or has a key outside `fields`.
 */
export function known<Options extends object>(
  options: Options,
  fields: (keyof Options & string)[],
): Options {
  const expected = `expected ${fields.map((field) => `\`${field}\``).join(" or ")}`;
  if (!isRecord(options)) throw new TypeError(`options: not an object, ${expected} in one`);
  const unknown = Object.keys(options).find((key) => !fields.some((field) => field === key));
  if (unknown === undefined) return options;
  throw new TypeError(`options: unknown field \`${unknown}\`, ${expected}`);
}

function isRecord(value: unknown): boolean {
  return typeof value === "object" && value !== null && !(Symbol.iterator in value);
}

export function reportOf(skill: Skill, settings: Settings): SkillReport {
  return JSON.parse(skill.check(settings)) as SkillReport;
}
