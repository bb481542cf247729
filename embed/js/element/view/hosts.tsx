import type { VNode } from "preact";
import type { Evidence, HostReport, Reason, SkillReport, Verdict } from "#report";
import type { Host } from "../../worker/checker.ts";
import { type HostChoice, judged, loadsIntact } from "../verdict.ts";
import { Message, usePage } from "./parts.tsx";
import { type Opener, PlaceLink } from "./place.tsx";

/** From worst to best, which is the order of the tiles that have reasons. */
const VERDICTS: Record<Verdict, { label: string; tone: string }> = {
  rejects: { label: "Rejects it", tone: "error" },
  damaged: { label: "Damages it", tone: "error" },
  warns: { label: "Loads, and warns", tone: "warning" },
  loads: { label: "Loads", tone: "ok" },
};

const EVIDENCE: Record<Evidence, string> = {
  run: "tested against it",
  source: "from its source",
  docs: "from its docs",
};

export function Hosts(props: {
  skill: SkillReport;
  hosts: HostChoice;
  opener: Opener;
}): VNode | null {
  const hosts = judged(props.skill, props.hosts);
  if (hosts.length === 0) return null;
  const ordered = Object.keys(VERDICTS).flatMap((verdict) =>
    hosts.filter((host) => host.verdict === verdict),
  );
  const explained = ordered.filter((host) => host.reasons.length > 0);
  // Unless hosts were chosen, what a rare one objects to comes after the widely used ones.
  const leads = (host: Host): boolean => props.hosts.required || host.common;
  const grid = (kind: string, members: typeof hosts): VNode | false =>
    members.length > 0 && (
      <ul class={`hosts ${kind}`}>
        {members.map((host) => (
          <Tile key={host.id} host={host} opener={props.opener} />
        ))}
      </ul>
    );
  return (
    <section class="card" part="hosts" aria-labelledby="hosts">
      <header>
        <h3 id="hosts">Agent hosts</h3>
        <span class="muted">
          Loads intact in {hosts.filter(loadsIntact).length} of {hosts.length}
        </span>
      </header>
      {grid("explained", explained.filter(leads))}
      {grid(
        "plain",
        ordered.filter((host) => host.reasons.length === 0),
      )}
      {grid(
        "explained",
        explained.filter((host) => !leads(host)),
      )}
    </section>
  );
}

function Tile({ host, opener }: { host: Host & HostReport; opener: Opener }): VNode {
  const [reasons, more] = usePage(host.reasons, 2, 25);
  const { label, tone } = VERDICTS[host.verdict];
  return (
    <li class={tone} part={`host ${host.verdict}`} data-host={host.id}>
      <p class="name">{host.label}</p>
      <p class="label">
        <strong>{label}</strong>
        <span>{EVIDENCE[host.evidence]}</span>
      </p>
      {reasons.map((reason) => (
        <p class="reason">
          <Message text={reason.message} />{" "}
          {!namesItsPlace(reason) && <PlaceLink place={reason} opener={opener} />}
        </p>
      ))}
      {more}
    </li>
  );
}

function namesItsPlace({ message, file, line }: Reason): boolean {
  return line === null && message.includes(`\`${file}\``);
}
