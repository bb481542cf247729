import type { SkillReport } from "#report";
import type { Detail } from "../../worker/checker.ts";
import type { Gaps } from "../gaps.ts";
import type { HostChoice } from "../verdict.ts";

export interface State {
  hosts: HostChoice;
  /** Entries listed so far, and then how many skills there are to check. */
  progress: { listed: number } | { total: number } | null;
  skills: SkillReport[];
  shown: (Detail & { index: number }) | null;
  editing: boolean;
  /** Grows when something other than typing rewrites `SKILL.md`. */
  revision: number;
  /** What that did, until the next change. */
  rewrite: string | null;
  /** `null` unless a folder was dropped. */
  gaps: Gaps | null;
  /** Why the last step failed, if the rest is still good. */
  failure: string | null;
}

export interface Actions {
  /** The address of a rule's page in the manual, if the page has named one. */
  ruleUrl(rule: string): string | null;
  select(index: number | null): void;
  setEditing(editing: boolean): void;
  /** `text` is called once typing pauses. */
  edit(text: () => string): void;
  fix(): void;
  download(): void;
  downloadText(skillMd: string): void;
  revert(): void;
  clear(): void;
}

export type SkillProps = State & { shown: Detail; several: boolean; actions: Actions };
