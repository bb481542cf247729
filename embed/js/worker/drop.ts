import { isLitter, isSkillMd, type Skill } from "#bindings";
import { Input } from "../library/input.ts";
import {
  contentsOf,
  type InputEntry,
  type InputFile,
  type MemorySource,
} from "../library/source.ts";

export type Listed = (InputFile | InputEntry)[];

/** The skills of everything that was dropped. One archive at a time is unpacked in memory. */
export class Drop {
  readonly #places: { source: MemorySource; index: number }[] = [];
  #open?: { source: MemorySource; input: Input };

  static async open(listed: Listed): Promise<Drop> {
    const drop = new Drop();
    for (const source of sourcesOf(listed)) {
      const { paths } = await drop.#input(source);
      for (const index of paths.keys()) drop.#places.push({ source, index });
    }
    return drop;
  }

  get size(): number {
    return this.#places.length;
  }

  async read(skill: number): Promise<Skill> {
    const { source, index } = this.#places[skill]!;
    return (await this.#input(source)).read(index);
  }

  async #input(source: MemorySource): Promise<Input> {
    if (this.#open?.source !== source) {
      this.#open?.input.free();
      this.#open = { source, input: await Input.open(contentsOf(source)) };
    }
    return this.#open.input;
  }
}

/** Loose files are checked one by one, unless a `SKILL.md` among them makes them a folder. */
function sourcesOf(listed: Listed): MemorySource[] {
  const kept = listed.filter(({ path }) => !isLitter(path));
  const loose = kept.flatMap((entry) =>
    "bytes" in entry && entry.bytes instanceof File && !entry.path.includes("/") ? entry.bytes : [],
  );
  const isFolder = loose.length < kept.length || loose.some(({ name }) => isSkillMd(name));
  const alone = loose.length === 1 && listed.length === 1;
  return alone || (loose.length > 0 && !isFolder) ? loose : [listed];
}
