import type { HostId, HostReport, SkillReport } from "#report";
import type { Host } from "../worker/checker.ts";

/** The hosts that the screen shows, and whether a skill must load in them. */
export interface HostChoice {
  shown: Host[];
  required: boolean;
}

export function loadsIntact({ verdict }: HostReport): boolean {
  return verdict === "loads" || verdict === "warns";
}

/** The shown hosts that have a verdict on the skill. */
export function judged(skill: SkillReport, hosts: HostChoice): (Host & HostReport)[] {
  return hosts.shown.flatMap((host) => {
    const report = skill.hosts[host.id];
    return report ? { ...host, ...report } : [];
  });
}

/** The first required host that rejects or damages the skill. */
export function failingHost(
  skill: SkillReport,
  hosts: HostChoice,
): (Host & HostReport) | undefined {
  return hosts.required ? judged(skill, hosts).find((host) => !loadsIntact(host)) : undefined;
}

/** Why a form may not submit this skill. */
export function obstacle(skill: SkillReport, hosts: HostChoice): string | null {
  const error = skill.findings.find((finding) => finding.severity === "error");
  if (error) return `The skill is not valid: ${error.message}`;
  const ignored = skill.findings.find((finding) => finding.rule === "git-ignored");
  if (ignored) return `The skill is not packed, since ${ignored.message}: ${ignored.help}.`;
  const host = failingHost(skill, hosts);
  const reason = host?.reasons.find((reason) => reason.verdict === host.verdict);
  return host ? `The skill does not load intact in ${host.label}: ${reason?.message}` : null;
}

export function chooseHosts(all: Host[], ids: HostId[]): HostChoice {
  const required = ids.length > 0;
  return { shown: required ? all.filter((host) => ids.includes(host.id)) : all, required };
}
