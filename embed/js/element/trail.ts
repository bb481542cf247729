/** What an entry of the browser's history says that one session shows. */
interface Mark {
  session: number;
  /** The index of a skill, or `null` for the table. */
  skill: number | null;
}

/** The element's key in `history.state`. The page's own keys are kept. */
const KEY = "skillValidator";

/** Gives a repository's opened skill an entry in the history, so that Back returns to the table. */
export class Trail {
  readonly #session = Math.random();
  readonly #show: (skill: number | null) => void;
  #goingBack = false;

  // An entry without this session's mark is the page's own, such as a link to a section.
  readonly #follow = (): void => {
    this.#goingBack = false;
    const mark = this.#mark();
    if (mark) this.#show(mark.skill);
  };

  constructor(show: (skill: number | null) => void) {
    this.#show = show;
    addEventListener("popstate", this.#follow);
  }

  go(skill: number | null): void {
    // A second click must not go back again, which would leave the page.
    if (this.#goingBack) return;
    const isOpen = typeof this.#mark()?.skill === "number";
    if (skill === null && isOpen) {
      this.#goingBack = true;
      return history.back();
    }
    if (skill !== null) {
      history.replaceState(this.#state(isOpen ? skill : null), "");
      if (!isOpen) history.pushState(this.#state(skill), "");
    }
    this.#show(skill);
  }

  end(): void {
    removeEventListener("popstate", this.#follow);
  }

  #mark(): Mark | null {
    const mark = (history.state as { [KEY]?: Mark } | null)?.[KEY];
    return mark?.session === this.#session ? mark : null;
  }

  #state(skill: number | null): object {
    return { ...(history.state as object | null), [KEY]: { session: this.#session, skill } };
  }
}
