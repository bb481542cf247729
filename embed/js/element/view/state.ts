import type { SkillReport } from "#report";
import type { Detail, SkillList } from "../../worker/checker.ts";
import type { Gaps } from "../gaps.ts";
import type { HostChoice } from "../verdict.ts";

export interface State {
  hosts: HostChoice;
  /** The number of entries listed so far, and of skills to check once that is known. */
  progress: { listed: number; total: number | null } | null;
  skills: SkillReport[];
  /** Empty until several skills have been checked. */
  lists: SkillList[];
  shown: (Detail & { index: number }) | null;
  editing: boolean;
  /** Incremented when a fix or an undo rewrites `SKILL.md`. */
  revision: number;
  /** The message about that rewrite, kept until the next change. */
  rewrite: string | null;
  /** `null` unless a folder was dropped. */
  gaps: Gaps | null;
  /** The error of the last step, if the session can continue. */
  failure: string | null;
}

export interface Actions {
  /** The URL of a rule's page in the manual, if the page has named one. */
  ruleUrl(rule: string): string | null;
  select(index: number | null): void;
  setEditing(editing: boolean): void;
  /** `text` is called once typing pauses. */
  edit(text: () => string): void;
  fix(): void;
  download(): void;
  downloadText(skillMd: string): void;
  revert(): void;
  /** Brings back the changes that `revert` undid. */
  restore(): void;
  clear(): void;
}

export type SkillProps = State & { shown: Detail; several: boolean; actions: Actions };
