import init, { byteSize, hosts, isLitter, isSkillMd, type Skill, visible } from "#bindings";
import type { HostId, SkillReport } from "#report";
import { freeing, Input } from "../library/input.ts";
import { type CheckOptions, reportOf, settings } from "../library/options.ts";
import { contentsOf, type InputEntry, type InputFile } from "../library/source.ts";
import { type Excerpt, excerpts } from "./excerpt.ts";

export interface Host {
  id: HostId;
  label: string;
}

/** Everything that the screen shows of one skill. */
export interface Detail {
  report: SkillReport;
  /** One for each finding. */
  excerpts: (Excerpt | null)[];
  /** Paths and sizes, written for people. */
  files: { path: string; size: string }[];
  leftOut: string[];
  size: string;
  file: File | null;
  /** `null` unless it is there, within its limit, and UTF-8. */
  skillMd: { path: string; text: string } | null;
  edited: boolean;
}

/** A batch of reports ends at either bound, so progress shows and each message is small. */
const BATCH = { milliseconds: 100, skills: 25 };

export class Checker {
  readonly #listed: (InputFile | InputEntry)[] = [];
  #input!: Input;
  #options = settings({});
  /** The skills that have been changed, by index. */
  readonly #edited = new Map<number, Skill>();
  /** The last skill that was shown, as it was dropped. */
  #original?: { index: number; skill: Skill };

  async start(wasm: string): Promise<Host[]> {
    await init({ module_or_path: wasm });
    return JSON.parse(hosts()) as Host[];
  }

  configure(options: CheckOptions): void {
    this.#options.free();
    this.#options = settings(options);
  }

  isLitter(name: string): boolean {
    return isLitter(name);
  }

  add(entries: (InputFile | InputEntry)[]): void {
    this.#listed.push(...entries);
  }

  /** Finds the skills in `file`, or else in what has been added, and counts them. */
  async open(file?: File): Promise<number> {
    this.#input = await Input.open(contentsOf(file ?? this.#listed));
    return this.#input.paths.length;
  }

  /** The reports of the next few skills. */
  async checkFrom(first: number): Promise<SkillReport[]> {
    const deadline = performance.now() + BATCH.milliseconds;
    const end = Math.min(first + BATCH.skills, this.#input.paths.length);
    const check = (skill: Skill): SkillReport => reportOf(skill, this.#options);
    const reports: SkillReport[] = [];
    for (let index = first; index < end && performance.now() < deadline; index++) {
      const edited = this.#edited.get(index);
      reports.push(edited ? check(edited) : await freeing(await this.#input.read(index), check));
    }
    return reports;
  }

  async show(index: number): Promise<Detail> {
    const skill = await this.#skill(index);
    const report = reportOf(skill, this.#options);
    const bytes = skill.package();
    const name = `${report.valid ? report.name : "skill"}.zip`;
    return {
      report,
      excerpts: excerpts(skill, report.findings),
      files: report.files.map(({ path, size }) => ({ path: visible(path), size: byteSize(size) })),
      leftOut: report.left_out.map(visible),
      size: byteSize(report.files.reduce((total, file) => total + file.size, 0)),
      file: bytes ? new File([bytes], name, { type: "application/zip" }) : null,
      skillMd: editable(skill, report),
      edited: this.#edited.has(index),
    };
  }

  async edit(index: number, text: string): Promise<void> {
    this.#replace(index, (await this.#skill(index)).withSkillMd(text));
  }

  async fix(index: number): Promise<void> {
    const fix = (await this.#skill(index)).fix(this.#options);
    await freeing(fix, ({ skill }) => this.#replace(index, skill));
  }

  revert(index: number): void {
    this.#edited.get(index)?.free();
    this.#edited.delete(index);
  }

  #replace(index: number, skill: Skill): void {
    this.revert(index);
    this.#edited.set(index, skill);
  }

  async #skill(index: number): Promise<Skill> {
    const edited = this.#edited.get(index);
    if (edited) return edited;
    if (this.#original?.index !== index) {
      this.#original?.skill.free();
      this.#original = { index, skill: await this.#input.read(index) };
    }
    return this.#original.skill;
  }
}

function editable(skill: Skill, report: SkillReport): Detail["skillMd"] {
  const path = report.files.find((file) => isSkillMd(file.path))?.path;
  const text = path && skill.text(path);
  return path === undefined || text === undefined ? null : { path, text };
}
