import type { Skill } from "#bindings";
import { Input, type Reading } from "../library/input.ts";
import { type Listed, markLoose } from "../library/loose.ts";
import { contentsOf } from "../library/source.ts";
import type { Contents } from "../platform/contents.ts";

/** How much a listing must grow before it is searched again, which keeps the total work linear. */
const GROWTH = 1.5;

interface Place {
  contents: Contents;
  index: number;
}

/**
 * The skills of everything that was dropped, found while the browser is still listing it. One
 * archive at a time is unpacked in memory.
 */
export class Drop {
  readonly #listed: Listed = [];
  #hasEnded = false;
  #wake = (): void => {};
  /** How many entries the last search had, and whether those were all. */
  #searched = { entries: 0, isWhole: false };
  #places: Place[] = [];
  #open?: { contents: Contents; input: Input };

  add(entries: Listed): void {
    this.#listed.push(...entries);
    this.#wake();
  }

  end(): void {
    this.#hasEnded = true;
    this.#wake();
  }

  /** How many skills have been found so far. */
  get size(): number {
    return this.#places.length;
  }

  get isWhole(): boolean {
    return this.#searched.isWhole;
  }

  /**
   * Waits for more of the listing, and finds its skills. Returns `false` if that changed a skill
   * which had been found before.
   */
  async grow(): Promise<boolean> {
    while (!this.#hasEnded && this.#listed.length <= this.#searched.entries * GROWTH) {
      await new Promise<void>((wake) => (this.#wake = wake));
    }
    const searched = { entries: this.#listed.length, isWhole: this.#hasEnded };
    const earlier = this.#open?.input;
    const places: Place[] = [];
    let isUnchanged = this.size === 0;
    this.#open = undefined;
    for (const contents of contentsOf(markLoose(this.#listed))) {
      if (!searched.isWhole && !("entries" in contents)) continue;
      const input = await this.#input(contents);
      if (earlier && "entries" in contents) isUnchanged = input.startsAs(earlier, this.size);
      // The last skill of a part may have more files to come.
      const count = searched.isWhole ? input.paths.length : input.outermost.at(-1)!;
      for (let index = 0; index < count; index++) places.push({ contents, index });
    }
    earlier?.free();
    [this.#searched, this.#places] = [searched, places];
    return isUnchanged;
  }

  /** Whether the browser listed this skill's files, which it does not do for an archive. */
  isListed(skill: number): boolean {
    return "entries" in this.#places[skill]!.contents;
  }

  async read(skill: number, options?: Reading): Promise<Skill> {
    const { contents, index } = this.#places[skill]!;
    return (await this.#input(contents)).read(index, options);
  }

  async #input(contents: Contents): Promise<Input> {
    if (this.#open?.contents !== contents) {
      this.#open?.input.free();
      this.#open = undefined;
      this.#open = { contents, input: await Input.open(contents) };
    }
    return this.#open.input;
  }
}
