import type { Skill } from "#bindings";
import { Input, type Reading } from "../library/input.ts";
import { type Listed, markLoose } from "../library/loose.ts";
import { contentsOf } from "../library/source.ts";
import type { Contents } from "../platform/contents.ts";

/** The skills of everything that was dropped. One archive at a time is unpacked in memory. */
export class Drop {
  readonly #places: { contents: Contents; index: number }[] = [];
  #open?: { contents: Contents; input: Input };

  static async open(listed: Listed): Promise<Drop> {
    const drop = new Drop();
    for (const contents of contentsOf(markLoose(listed))) {
      const { paths } = await drop.#input(contents);
      for (const index of paths.keys()) drop.#places.push({ contents, index });
    }
    return drop;
  }

  get size(): number {
    return this.#places.length;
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
