import init, {
  byteSize,
  Comparison,
  hosts,
  isLitter,
  isSkillMd,
  leftOutLabel,
  type Settings,
  type Skill,
  SkillSet,
  visible,
} from "#bindings";
import type { Finding, HostId, SkillReport } from "#report";
import { freeing } from "../library/input.ts";
import type { Listed } from "../library/loose.ts";
import { type CheckOptions, reportIn, settings } from "../library/options.ts";
import { Drop } from "./drop.ts";
import { type Excerpt, excerpts } from "./excerpt.ts";

export interface Host {
  id: HostId;
  label: string;
  /** Whether it is widely used. */
  common: boolean;
}

/** How much of a skill's description a model gets. */
export type Shown = "whole" | "cut" | "name" | "nothing";

/** What one host would tell its model of all the dropped skills. */
export interface SkillList {
  host: HostId;
  budget: { unit: string; limit: number; needed: number; bundled: number } | null;
  skills: { name: string; shown: Shown; reason: string | null }[];
  advice: string[];
  caveats: string[];
}

/** Everything that the screen shows of one skill. */
export interface Detail {
  report: SkillReport;
  /** One for each finding. */
  excerpts: (Excerpt | null)[];
  /** Paths and sizes, formatted for display. */
  files: { path: string; size: string }[];
  leftOut: { path: string; reason: string }[];
  /** Whether it was dropped as a folder, from which the browser may have hidden files. */
  listed: boolean;
  size: string;
  file: File | null;
  /** `null` unless `SKILL.md` exists, is within its size limit, and is UTF-8. */
  skillMd: { path: string; text: string } | null;
  edited: boolean;
  /** Whether there are undone changes to restore. */
  undone: boolean;
}

/** A batch of reports ends at either limit, so that progress is visible and messages stay small. */
const BATCH = { milliseconds: 100, skills: 25 };

export class Checker {
  readonly #listed: Listed = [];
  #drop!: Drop;
  #options!: Settings;
  #set!: SkillSet;
  #comparison!: Comparison;
  /** The skills that have been changed, by index. */
  readonly #edited = new Map<number, Skill>();
  /** The changes that were undone, kept until that skill is changed again. */
  readonly #undone = new Map<number, Skill>();
  /** The last skill that was shown, as it was dropped. */
  #original?: { index: number; skill: Skill };

  async start(wasm: string): Promise<Host[]> {
    await init({ module_or_path: wasm });
    this.#options = settings({});
    this.#set = new SkillSet();
    this.#comparison = new Comparison();
    return JSON.parse(hosts()) as Host[];
  }

  configure(options: CheckOptions): void {
    this.#options.free();
    this.#options = settings(options);
  }

  areLitter(names: string[]): boolean[] {
    return names.map(isLitter);
  }

  add(entries: Listed): void {
    this.#listed.push(...entries);
  }

  /** Finds the skills in what has been added, and counts them. */
  async open(): Promise<{ skills: number; hasFolder: boolean }> {
    this.#drop = await Drop.open(this.#listed);
    return { skills: this.#drop.size, hasFolder: this.#drop.isListed(0) };
  }

  /** The reports of the next few skills. */
  async checkFrom(first: number): Promise<SkillReport[]> {
    const deadline = performance.now() + BATCH.milliseconds;
    const end = Math.min(first + BATCH.skills, this.#drop.size);
    const reports: SkillReport[] = [];
    for (let index = first; index < end && performance.now() < deadline; index++) {
      const check = (skill: Skill): SkillReport => this.#check(index, skill);
      const edited = this.#edited.get(index);
      reports.push(
        edited
          ? check(edited)
          : await freeing(await this.#drop.read(index, { inTurn: true }), check),
      );
    }
    return reports;
  }

  /** Each measured host's list, for the skills as they were last checked. */
  lists(): SkillList[] {
    return JSON.parse(this.#set.lists()) as SkillList[];
  }

  async show(index: number): Promise<Detail> {
    const skill = await this.#skill(index);
    const report = this.#check(index, skill);
    const bytes = skill.gitIgnored().length > 0 ? undefined : skill.package();
    const name = `${report.valid ? report.name : "skill"}.zip`;
    return {
      report,
      excerpts: excerpts(skill, report.findings),
      files: report.files.map(({ path, size }) => ({ path: visible(path), size: byteSize(size) })),
      leftOut: report.left_out.map((path) => ({
        path: visible(path),
        reason: leftOutLabel(report.left_out_reasons[path]!)!,
      })),
      listed: this.#drop.isListed(index),
      size: byteSize(report.files.reduce((total, file) => total + file.size, 0)),
      file: bytes ? new File([bytes], name, { type: "application/zip" }) : null,
      skillMd: editable(skill, report),
      edited: this.#edited.has(index),
      undone: this.#undone.has(index),
    };
  }

  async edit(index: number, text: string): Promise<void> {
    this.#replace(index, (await this.#skill(index)).withSkillMd(text));
  }

  /** Applies the fixes, and returns the findings that were repaired. */
  async fix(index: number): Promise<Finding[]> {
    const fix = (await this.#skill(index)).fix(this.#options);
    return freeing(fix, ({ skill, repaired }) => {
      this.#replace(index, skill);
      return JSON.parse(repaired) as Finding[];
    });
  }

  revert(index: number): void {
    move(index, this.#edited, this.#undone);
  }

  restore(index: number): void {
    move(index, this.#undone, this.#edited);
  }

  #check(index: number, skill: Skill): SkillReport {
    if (this.#drop.size > 1) this.#set.put(index, skill);
    return reportIn(this.#comparison, index, skill, this.#options);
  }

  #replace(index: number, skill: Skill): void {
    // At most one of the two has it.
    (this.#edited.get(index) ?? this.#undone.get(index))?.free();
    this.#undone.delete(index);
    this.#edited.set(index, skill);
  }

  async #skill(index: number): Promise<Skill> {
    const edited = this.#edited.get(index);
    if (edited) return edited;
    if (this.#original?.index !== index) {
      const skill = await this.#drop.read(index);
      this.#original?.skill.free();
      this.#original = { index, skill };
    }
    return this.#original.skill;
  }
}

function move(index: number, from: Map<number, Skill>, to: Map<number, Skill>): void {
  const skill = from.get(index);
  if (skill) to.set(index, skill);
  from.delete(index);
}

function editable(skill: Skill, report: SkillReport): Detail["skillMd"] {
  const path = report.files.find((file) => isSkillMd(file.path))?.path;
  const text = path && skill.text(path);
  return path === undefined || text === undefined ? null : { path, text };
}
