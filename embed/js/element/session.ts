import { h, render } from "preact";
import type { HostId, Report, SkillReport } from "#report";
import { messageOf } from "../library/error.ts";
import type { Host } from "../worker/checker.ts";
import { connect } from "./connect.ts";
import { styleSheet } from "./dom.ts";
import { arePicked, receiveReports, sendEntries } from "./feed.ts";
import { Gaps } from "./gaps.ts";
import { Trail } from "./trail.ts";
import { chooseHosts, obstacle } from "./verdict.ts";
import { download } from "./view/parts.tsx";
import css from "./view/screen.css";
import { Screen } from "./view/screen.tsx";
import type { Actions, State } from "./view/state.ts";
import type { Choice } from "./zone.ts";

/** The state that the element exposes to its page and its form. */
export interface PublicState {
  report: Report | null;
  selected: SkillReport | null;
  file: File | null;
  /** Why a form may not be submitted. */
  obstacle: string | null;
  /** A warning about files that the browser may have hidden from the skill on screen. */
  caveat: string | null;
  /** Whether nothing about the skill on screen would block a form. */
  accepted: boolean;
}

/** The callbacks through which a session talks to its element. */
export interface Owner {
  container: HTMLElement;
  /** Whether the session may add entries to the browser's history. */
  history: boolean;
  ruleUrl(rule: string): string | null;
  take(publicState: PublicState): void;
  fail(message: string): void;
  clear(): void;
}

/** The debounce delay for checking typed edits, in milliseconds. */
const TYPING_PAUSE = 150;
/** The least time between two drawings of progress, in milliseconds. */
const PROGRESS_PAUSE = 150;
const sheet = styleSheet(css);

/**
 * Handles one drop, from listing its files to the last edit. Steps run one at a time, in a Web
 * Worker of its own.
 */
export class Session implements Actions {
  readonly #owner: Owner;
  readonly #connection = connect();
  readonly #checker = this.#connection.checker;
  readonly #trail: Trail | null;
  readonly #gaps = new Gaps();
  #allHosts: Host[] = [];
  #listed = 0;
  /** When the screen was last drawn. */
  #drawn = 0;
  #state: State;
  #report: Report | null = null;
  #queue = Promise.resolve();
  #waiting = 0;
  #typed: (() => string) | null = null;
  /** The indices of the skills with unsaved edits. */
  readonly #unsaved = new Set<number>();
  /** For each skill, the package files that contain its current edits. */
  readonly #packages = new Map<number, WeakSet<File>>();
  #ended = false;
  #interrupt = (): void => {};

  constructor(choice: Choice, hostIds: string[], owner: Owner) {
    this.#owner = owner;
    this.#trail = owner.history ? new Trail((index) => this.#select(index)) : null;
    this.#state = {
      hosts: chooseHosts([], []),
      progress: { listed: 0, total: null },
      skills: [],
      lists: [],
      shown: null,
      editing: choice.editing ?? false,
      revision: 0,
      rewrite: null,
      gaps: null,
      failure: null,
    };
    const sheets = (owner.container.getRootNode() as ShadowRoot).adoptedStyleSheets;
    if (!sheets.includes(sheet)) sheets.push(sheet);
    this.#run(async () => {
      this.#allHosts = (await this.#connection.started).hosts;
      await this.#configure(hostIds);
      const listing = this.#list(choice);
      if (arePicked(choice.items)) await listing;
      await this.#checkAll();
    });
  }

  /** Resolves when every step so far is done, or the session has ended. */
  async settled(): Promise<void> {
    while (this.#waiting && !this.#ended) await this.#queue;
  }

  get hasEdits(): boolean {
    return this.#unsaved.size > 0;
  }

  saved(file: File): void {
    for (const [index, files] of this.#packages) if (files.has(file)) this.#unsaved.delete(index);
  }

  download(): void {
    // Queue it, so that the download includes the last edit.
    this.#run(() => {
      const file = this.#state.shown?.file;
      if (!file) return;
      download(file);
      this.saved(file);
    });
  }

  downloadText(skillMd: string): void {
    download(new File([skillMd], "SKILL.md"));
    this.#run(() => void this.#unsaved.delete(this.#state.shown?.index ?? -1));
  }

  end(): void {
    this.#ended = true;
    this.#trail?.end();
    this.#connection.close();
    this.#interrupt();
    render(null, this.#owner.container);
  }

  requireHosts(ids: string[]): void {
    this.#run(async () => {
      await this.#configure(ids);
      await this.#checkAll();
    });
  }

  ruleUrl(rule: string): string | null {
    return this.#owner.ruleUrl(rule);
  }

  select(index: number | null): void {
    if (this.#trail) this.#trail.go(index);
    else this.#select(index);
  }

  #select(index: number | null): void {
    this.#run(async () => {
      this.#state = { ...this.#state, editing: false, shown: null, rewrite: null, failure: null };
      if (index !== null) return this.#show(index);
      // An edit may have changed what fits.
      const lists = await this.#checker.lists();
      this.#state = { ...this.#state, lists };
    });
  }

  setEditing(editing: boolean): void {
    // Queue it, so that the editor never opens on text that lacks the last edit.
    this.#run(() => this.#update({ editing }));
  }

  edit(text: () => string): void {
    const queued = this.#typed !== null;
    this.#typed = text;
    if (queued) return;
    this.#change(async (index) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      const latest = this.#typed ?? text;
      this.#typed = null;
      await this.#checker.edit(index, latest());
      return null;
    });
  }

  fix(): void {
    this.#change(async (index) => {
      const rules = new Set((await this.#checker.fix(index)).map(({ rule }) => `\`${rule}\``));
      return `Fixed ${new Intl.ListFormat("en").format(rules)}.`;
    });
  }

  revert(): void {
    this.#change(async (index) => {
      await this.#checker.revert(index);
      return "Your changes are undone.";
    });
  }

  restore(): void {
    this.#change(async (index) => {
      await this.#checker.restore(index);
      return "Your changes are back.";
    });
  }

  clear(): void {
    this.#owner.clear();
  }

  async #configure(hostIds: string[]): Promise<void> {
    const hosts = hostIds as HostId[];
    await this.#checker.configure({ hosts });
    this.#update({ hosts: chooseHosts(this.#allHosts, hosts) });
  }

  /** A listing that fails ends the session, since skills are missing. */
  async #list({ items }: Choice): Promise<void> {
    try {
      for await (const entries of sendEntries(this.#connection, items)) {
        if (this.#ended) return;
        this.#gaps.note(entries);
        this.#listed += entries.length;
        if (this.#state.progress) this.#progress(this.#state.skills, null);
      }
    } catch (thrown) {
      if (!this.#ended) this.#owner.fail(messageOf(thrown));
    }
  }

  async #checkAll(): Promise<void> {
    let skills: SkillReport[] = [];
    for await (const checked of receiveReports(this.#connection)) {
      this.#state = { ...this.#state, gaps: checked.hasFolder ? this.#gaps : null };
      if (checked.total === 1) return this.#show(0, { changed: true });
      // If one batch is all, a bar would only flash, and move the rows under the pointer.
      const isAll = skills.length === 0 && checked.skills.length === checked.total;
      skills = checked.skills;
      if (!isAll) this.#progress(skills, checked.total);
    }
    const lists = await this.#checker.lists();
    this.#state = { ...this.#state, skills, lists, progress: null };
    const isFirst = this.#report === null;
    this.#report = { skills };
    // If there is one top-level skill, open it directly. The others are nested in it.
    const only = isFirst && skills.slice(1).every(({ within }) => within !== null) ? 0 : undefined;
    const index = this.#state.shown?.index ?? only;
    if (index !== undefined) await this.#show(index);
  }

  /**
   * Queues a change to the shown skill. `apply` returns a message for the user, or `null` for
   * typing.
   */
  #change(apply: (index: number) => Promise<string | null>): void {
    const index = this.#state.shown?.index;
    if (index === undefined) return;
    this.#unsaved.add(index);
    this.#packages.delete(index);
    this.#run(async () => {
      const rewrite = await apply(index);
      await this.#show(index, { changed: true });
      if (this.#state.shown?.edited) this.#unsaved.add(index);
      else this.#unsaved.delete(index);
      const revision = this.#state.revision + (rewrite ? 1 : 0);
      this.#state = { ...this.#state, rewrite, revision };
    });
  }

  async #show(index: number, { changed = false } = {}): Promise<void> {
    const detail = await this.#checker.show(index);
    const skills = this.#state.skills.toSpliced(index, 1, detail.report);
    if (changed) this.#report = { skills };
    const files = (!changed && this.#packages.get(index)) || new WeakSet();
    if (detail.file) this.#packages.set(index, files.add(detail.file));
    this.#state = { ...this.#state, skills, progress: null, shown: { ...detail, index } };
  }

  /** Queues a step. A form cannot be submitted until it is done. */
  #run(step: () => void | Promise<void>): void {
    const attempt = (): Promise<void> =>
      new Promise((resolve, reject) => {
        // A terminated worker never replies, so `end` resolves this promise instead.
        this.#interrupt = resolve;
        Promise.resolve(this.#ended ? undefined : step()).then(resolve, reject);
      });
    const finish = (): void => {
      this.#waiting--;
      this.#publish();
    };
    this.#waiting++;
    this.#queue = this.#queue.then(attempt).then(finish, (thrown) => {
      if (this.#ended) return;
      // A file that changed on disk can no longer be read. Keep the session if it has other skills
      // or edits.
      if (this.#state.skills.length < 2 && !this.hasEdits)
        return this.#owner.fail(messageOf(thrown));
      this.#state = { ...this.#state, progress: null, failure: messageOf(thrown) };
      finish();
    });
    this.#publish();
  }

  /** Draws at once what is news, such as the first rows, and a mere count now and then. */
  #progress(skills: SkillReport[], total: number | null): void {
    const before = this.#state;
    this.#state = { ...before, skills, progress: { listed: this.#listed, total } };
    const isNews = total !== before.progress?.total || before.skills.length < 2;
    if (isNews || performance.now() > this.#drawn + PROGRESS_PAUSE) this.#update({});
  }

  #update(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    this.#drawn = performance.now();
    if (!this.#ended) render(h(Screen, { ...this.#state, actions: this }), this.#owner.container);
  }

  #publish(): void {
    if (this.#ended) return;
    this.#update({});
    const { shown, hosts, gaps } = this.#state;
    const problem = shown ? obstacle(shown.report, hosts) : "Choose one of the skills.";
    this.#owner.take({
      report: this.#report,
      selected: shown?.report ?? null,
      file: shown?.file ?? null,
      obstacle: this.#waiting ? "The skill is still being checked." : problem,
      caveat: (shown?.listed && gaps?.caveat) || null,
      accepted: !problem,
    });
  }
}
