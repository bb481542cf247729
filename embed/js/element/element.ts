import type { Report, SkillReport } from "#report";
import { button, element, styleSheet } from "./dom.ts";
import css from "./element.css";
import type { PublicState, Session } from "./session.ts";
import { type Choice, dropZone, sayWhereItGoes, takeDrops } from "./zone.ts";

/** Both events bubble, and cross shadow roots. */
export interface SkillValidatorEvents {
  /** After every check, edits and fixes included. */
  "skill-report": CustomEvent<Report>;
  /** Whenever the skill on screen changes. `null` when there is none. */
  "skill-select": CustomEvent<SkillReport | null>;
}

declare global {
  interface HTMLElementTagNameMap {
    "skill-validator": SkillValidatorElement;
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- it merges the events in
  interface GlobalEventHandlersEventMap extends SkillValidatorEvents {}
}

const EMPTY_STATE: PublicState = {
  report: null,
  selected: null,
  file: null,
  obstacle: null,
  caveat: null,
  accepted: false,
};
const SETTINGS = ["hosts", "ruleDocs", "history", "name", "required", "disabled"] as const;
const DISCARD = "Discard your changes? They are not in your files, and have not been downloaded.";
const NO_FILES = "The browser gave this page a link, and no file. Use “Choose a file” instead.";
const sheet = styleSheet(css);

/**
 * `<skill-validator>`: checks a dropped skill in the browser, and submits its package with a form.
 * Everything but the drop zone is loaded on first use.
 */
export class SkillValidatorElement extends HTMLElement {
  static readonly formAssociated = true;
  static readonly observedAttributes = ["hosts", "name", "required"];

  readonly #internals = this.attachInternals();
  readonly #zone = dropZone((choice) => this.#choose(choice));
  readonly #alert = element("div", { role: "alert", part: "alert" });
  readonly #results = element("div", {});
  readonly #frame = element("fieldset", { "aria-label": "Skill validator" });
  #choice: Choice | null = null;
  #session: Session | null = null;
  #publicState = EMPTY_STATE;

  readonly #guardEdits = (event: Event): void => {
    if (this.#session?.hasEdits) event.preventDefault();
  };

  readonly #noteSubmission = (event: Event): void => {
    const { file } = this.#publicState;
    if (file && this.name && event.target === this.form && !event.defaultPrevented)
      this.saved(file);
  };

  constructor() {
    super();
    this.#frame.append(this.#zone, this.#alert, this.#results);
    takeDrops(this.#frame, (choice) => {
      if (choice.items.length > 0) this.#choose(choice);
      else this.#warn(NO_FILES);
    });
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#frame);
  }

  /** The last complete report. */
  get report(): Report | null {
    return this.#publicState.report;
  }

  /** The report of the skill on screen. */
  get selected(): SkillReport | null {
    return this.#publicState.selected;
  }

  /**
   * A warning about files that this browser may have hidden from that skill. `null` unless it was
   * dropped as a folder.
   */
  get caveat(): string | null {
    return this.#publicState.caveat;
  }

  /** Whether the skill on screen has a package, no error, and loads intact in each of `hosts`. */
  get accepted(): boolean {
    return this.#publicState.accepted;
  }

  /** The ids of the hosts that must load the skill, separated by spaces or commas. */
  get hosts(): string {
    return this.getAttribute("hosts") ?? "";
  }
  set hosts(ids: string) {
    this.setAttribute("hosts", ids);
  }

  /** A URL prefix. Each finding links to this prefix followed by its rule's name. */
  get ruleDocs(): string {
    return this.getAttribute("rule-docs") ?? "";
  }
  set ruleDocs(prefix: string) {
    this.setAttribute("rule-docs", prefix);
  }

  /** Whether opening a repository's skill adds an entry to the browser's history. */
  get history(): boolean {
    return this.hasAttribute("history");
  }
  set history(history: boolean) {
    this.toggleAttribute("history", history);
  }

  /** The form field that gets the package. */
  get name(): string {
    return this.getAttribute("name") ?? "";
  }
  set name(name: string) {
    this.setAttribute("name", name);
  }

  get required(): boolean {
    return this.hasAttribute("required");
  }
  set required(required: boolean) {
    this.toggleAttribute("required", required);
  }

  get disabled(): boolean {
    return this.hasAttribute("disabled");
  }
  set disabled(disabled: boolean) {
    this.toggleAttribute("disabled", disabled);
  }

  get form(): HTMLFormElement | null {
    return this.#internals.form;
  }

  get labels(): NodeList {
    return this.#internals.labels;
  }

  get willValidate(): boolean {
    return this.#internals.willValidate;
  }

  get validity(): ValidityState {
    return this.#internals.validity;
  }

  get validationMessage(): string {
    return this.#internals.validationMessage;
  }

  checkValidity(): boolean {
    return this.#internals.checkValidity();
  }

  reportValidity(): boolean {
    return this.#internals.reportValidity();
  }

  /** The canonical ZIP of the skill on screen, with every edit so far. Rejects if there is none. */
  async package(): Promise<File> {
    await this.#session?.settled();
    const { file, obstacle } = this.#publicState;
    if (!file) throw new Error(obstacle ?? "No skill has been chosen.");
    return file;
  }

  /** Marks this package as saved, so that leaving the page no longer asks for confirmation. */
  saved(file: File): void {
    this.#session?.saved(file);
  }

  /** Checks files as if they had been dropped. */
  async check(files: Iterable<File>): Promise<Report | null> {
    await this.#check({ items: [...files] });
    return this.report;
  }

  /** Clears the skill, and cancels any running check. */
  clear(): void {
    this.#session?.end();
    this.#choice = this.#session = null;
    this.#alert.textContent = "";
    this.#frame.classList.remove("in-use");
    this.#take(EMPTY_STATE);
  }

  connectedCallback(): void {
    // Listen on `window` to run after the page's own listeners, which may cancel the submission.
    addEventListener("submit", this.#noteSubmission);
    addEventListener("beforeunload", this.#guardEdits);
    // A property that was set before the element was upgraded shadows its accessor, so set it
    // again.
    for (const key of SETTINGS.filter((key) => Object.hasOwn(this, key))) {
      const value = this[key];
      Reflect.deleteProperty(this, key);
      Reflect.set(this, key, value);
    }
  }

  disconnectedCallback(): void {
    removeEventListener("submit", this.#noteSubmission);
    removeEventListener("beforeunload", this.#guardEdits);
    // Wait a microtask: an element that is only being moved will be connected again by then.
    queueMicrotask(() => this.isConnected || this.clear());
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (name === "hosts" && before !== now) this.#session?.requireHosts(this.#hostIds());
    this.#tellForm();
  }

  formAssociatedCallback(): void {
    this.#tellForm();
  }

  formResetCallback(): void {
    this.clear();
  }

  formDisabledCallback(disabled: boolean): void {
    this.#frame.disabled = this.#results.inert = disabled;
  }

  #choose(choice: Choice): void {
    if (this.#mayDiscard()) void this.#check(choice);
  }

  #mayDiscard(): boolean {
    return !this.#session?.hasEdits || confirm(DISCARD);
  }

  async #check(choice: Choice): Promise<void> {
    this.clear();
    this.#choice = choice;
    this.#take({ ...EMPTY_STATE, obstacle: "The skill is still being checked." });
    const screen = await import("./session.ts").catch(() => null);
    if (this.#choice !== choice) return;
    if (!screen) return this.#fail("The validator could not be loaded. Reload the page.");

    this.#frame.classList.add("in-use");
    this.#session = new screen.Session(choice, this.#hostIds(), {
      container: this.#results,
      history: this.history,
      ruleUrl: (rule) => (this.ruleDocs ? this.ruleDocs + rule : null),
      take: (publicState) => this.#take(publicState),
      fail: (message) => this.#fail(message),
      clear: () => this.#mayDiscard() && this.#startOver(),
    });
    await this.#session.settled();
  }

  /** Clears the element and moves the focus, because the pressed button disappears. */
  #startOver(): void {
    this.clear();
    this.#firstButton()?.focus();
  }

  #fail(message: string): void {
    this.clear();
    // Offer "Dismiss", or a failure would block a form in which the skill is optional.
    this.#warn(message);
    this.#take({ ...EMPTY_STATE, obstacle: message });
  }

  #warn(message: string): void {
    this.#alert.replaceChildren(
      element("p", {}, message),
      button("Dismiss", () => this.#dismiss()),
    );
  }

  /** Removes the alert, and keeps any skill that is on screen. */
  #dismiss(): void {
    if (!this.#choice) return this.#startOver();
    this.#alert.textContent = "";
    this.#firstButton()?.focus();
  }

  #take(publicState: PublicState): void {
    const before = this.#publicState;
    this.#publicState = publicState;
    this.#tellForm();
    if (publicState.report && publicState.report !== before.report) {
      this.#emit("skill-report", publicState.report);
    }
    // A `skill-report` listener may have cleared the element, which has already sent
    // `skill-select`.
    if (this.#publicState === publicState && publicState.selected !== before.selected) {
      this.#emit("skill-select", publicState.selected);
    }
  }

  #tellForm(): void {
    const { file, obstacle } = this.#publicState;
    const missing = this.required && !file && !obstacle;
    sayWhereItGoes(this.#zone, Boolean(this.form && this.name));
    this.#internals.setFormValue(obstacle ? null : file);
    this.#internals.setValidity(
      { customError: Boolean(obstacle), valueMissing: missing },
      obstacle ?? "Choose a skill.",
      this.#firstButton(),
    );
  }

  #emit<Type extends keyof SkillValidatorEvents>(
    type: Type,
    detail: SkillValidatorEvents[Type]["detail"],
  ): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #firstButton(): HTMLElement | undefined {
    return this.#zone.querySelector("button") ?? undefined;
  }

  #hostIds(): string[] {
    return this.hosts.match(/[^\s,]+/g) ?? [];
  }
}
