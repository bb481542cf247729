import type { VNode } from "preact";
import type { Capability, CapabilityKind, SkillReport } from "#report";
import { usePage } from "./parts.tsx";
import { type Opener, PlaceLink } from "./place.tsx";

const LABELS: Record<CapabilityKind, string> = {
  shell: "Shell command",
  file: "Attached file",
  hook: "Hook",
  "mcp-server": "MCP server",
  plugin: "Plugin",
  "allowed-tools": "Allowed tool",
  script: "Script",
  network: "Network host",
};

/** What the skill can run. */
export function Capabilities(props: { skill: SkillReport; opener: Opener }): VNode | null {
  const { capabilities } = props.skill;
  if (capabilities.length === 0) return null;
  const group = (automatic: boolean): Capability[] =>
    capabilities.filter((capability) => capability.automatic === automatic);
  return (
    <section class="card" part="capabilities" aria-labelledby="capabilities">
      <header>
        <h3 id="capabilities">What it can run</h3>
      </header>
      <Group title="By itself" tone="warning" all={group(true)} opener={props.opener} />
      <Group title="If the model chooses" tone="note" all={group(false)} opener={props.opener} />
    </section>
  );
}

function Group(props: {
  title: string;
  tone: string;
  all: Capability[];
  opener: Opener;
}): VNode | null {
  const [page, more] = usePage(props.all, 8, 100);
  if (page.length === 0) return null;
  return (
    <>
      <h4>{props.title}</h4>
      <ul class={`capabilities ${props.tone}`} aria-label={props.title}>
        {page.map((capability) => (
          <li>
            <strong>{LABELS[capability.kind]}</strong>
            <code>{capability.detail}</code>
            {capability.file !== capability.detail && (
              <PlaceLink place={capability} opener={props.opener} />
            )}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
