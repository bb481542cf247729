import init, {
  byteSize,
  Comparison,
  hosts,
  isSkillMd,
  leftOutLabel,
  litter,
  type Settings,
  type Skill,
  SkillSet,
  visible,
} from "#bindings";
import type { Finding, HostId, SkillReport } from "#report";
import { freeing } from "../library/input.ts";
import type { Listed } from "../library/loose.ts";
import { type CheckOptions, settings } from "../library/options.ts";
import { Drop } from "./drop.ts";
import { type Excerpt, excerpts } from "./excerpt.ts";

export interface Host {
  id: HostId;
  label: string;
  /** Whether it is widely used. */
  common: boolean;
}

/** What the page needs to know from the core. */
export interface Started {
  hosts: Host[];
  /** The names of the folders that are not worth listing. */
  litter: string[];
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

/** The reports of a few skills, which replace any from `first` on. */
export interface Batch {
  first: number;
  /** Each is JSON, which reaches the page faster than an object would. */
  reports: string[];
  /** The number of skills in the drop, once that is known. */
  total: number | null;
  /** Whether a folder was dropped, and not only archives. */
  hasFolder: boolean;
}

/** A batch of reports ends at either limit, so that progress is visible and messages stay small. */
const BATCH = { milliseconds: 100, skills: 50 };

export class Checker {
  readonly #drop = new Drop();
  #options!: Settings;
  #together?: { set: SkillSet; comparison: Comparison };
  /** The skills that have been changed, by index. */
  readonly #edited = new Map<number, Skill>();
  /** The changes that were undone, kept until that skill is changed again. */
  readonly #undone = new Map<number, Skill>();
  /** The last skill that was shown, as it was dropped. */
  #original?: { index: number; skill: Skill };

  async start(wasm: string): Promise<Started> {
    await init({ module_or_path: wasm });
    this.#options = settings({});
    return { hosts: JSON.parse(hosts()) as Host[], litter: litter() };
  }

  configure(options: CheckOptions): void {
    this.#options.free();
    this.#options = settings(options);
  }

  add(entries: Listed): void {
    this.#drop.add(entries);
  }

  endListing(): void {
    this.#drop.end();
  }

  /** Checks the next few skills, as soon as any has been listed. A lone skill is left to `show`. */
  async checkFrom(next: number): Promise<Batch> {
    const drop = this.#drop;
    let first = next;
    while (first === drop.size && !drop.isWhole) if (!(await drop.grow())) first = 0;
    if (first === 0) this.#startOver();
    const total = drop.isWhole ? drop.size : null;
    const deadline = performance.now() + BATCH.milliseconds;
    const end = total === 1 ? 0 : Math.min(first + BATCH.skills, drop.size);
    const reports: string[] = [];
    for (let index = first; index < end && performance.now() < deadline; index++) {
      const check = (skill: Skill): string => this.#check(index, skill);
      const edited = this.#edited.get(index);
      reports.push(
        edited ? check(edited) : await freeing(await drop.read(index, { inTurn: true }), check),
      );
    }
    return { first, reports, total, hasFolder: drop.isListed(0) };
  }

  /** Each measured host's list, for the skills as they were last checked. */
  lists(): SkillList[] {
    return JSON.parse(this.#together!.set.lists()) as SkillList[];
  }

  async show(index: number): Promise<Detail> {
    const skill = await this.#skill(index);
    const report = JSON.parse(this.#check(index, skill)) as SkillReport;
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

  #startOver(): void {
    this.#together?.set.free();
    this.#together?.comparison.free();
    this.#together = { set: new SkillSet(), comparison: new Comparison() };
  }

  #check(index: number, skill: Skill): string {
    const { set, comparison } = this.#together!;
    if (this.#drop.size > 1 || !this.#drop.isWhole) set.put(index, skill);
    return comparison.check(index, skill, this.#options);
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
