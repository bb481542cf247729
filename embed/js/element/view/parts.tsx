// Small pieces that several parts of the screen use.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Severity, SkillReport } from "#report";
import { type HostChoice, failingHost } from "../verdict.ts";

export function number(value: number): string {
  // `toLocaleString` would load a locale's data, which is a long task.
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(value: number, noun: string, plural = `${noun}s`): string {
  return `${number(value)} ${value === 1 ? noun : plural}`;
}

/** A summary such as `1 error, 2 warnings`. Empty if there are no findings. */
export function tally({ findings }: SkillReport): string {
  const severities: Severity[] = ["error", "warning", "note"];
  return severities
    .flatMap((severity) => {
      const found = findings.filter((finding) => finding.severity === severity).length;
      return found ? count(found, severity) : [];
    })
    .join(", ");
}

export function title(skill: SkillReport): string {
  return skill.name || (skill.path === "." ? "No name" : skill.path);
}

export function Button(props: {
  press: () => void;
  primary?: boolean;
  children: ComponentChildren;
}): VNode {
  const kind = props.primary ? "primary" : undefined;
  return (
    <button type="button" part="button" class={kind} onClick={props.press}>
      {props.children}
    </button>
  );
}

export function statusOf(skill: SkillReport, hosts: HostChoice): { ok: boolean; text: string } {
  if (!skill.valid) return { ok: false, text: "Not valid" };
  const host = failingHost(skill, hosts);
  return host ? { ok: false, text: `Not for ${host.label}` } : { ok: true, text: "Valid" };
}

export function Badge(props: { skill: SkillReport; hosts: HostChoice }): VNode {
  const { ok, text } = statusOf(props.skill, props.hosts);
  return (
    <span part="status" class={`badge ${ok ? "ok" : "error"}`}>
      {text}
    </span>
  );
}

/** Renders a message from the core, in which backticks mark code. */
export function Message({ text }: { text: string }): VNode {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** The first `size` items and a button for more, so that a long list never stalls the page. */
export function usePage<Item>(items: Item[], size: number, step = size): [Item[], VNode | null] {
  const [shown, setShown] = useState(size);
  const rest = items.length - shown;
  const more = (
    <button type="button" class="link more" onClick={() => setShown(shown + step)}>
      Show {number(Math.min(rest, step))} more{rest > step && ` of ${number(rest)}`}
    </button>
  );
  return [items.slice(0, shown), rest > 0 ? more : null];
}

/** Starts a download of `file`. */
export function download(file: File): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  // No event signals that the browser has read the URL, so revoke it after a delay.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
