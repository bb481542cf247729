import { archiveLimit, Listing, type Skill, Skills } from "#bindings";
import { unreadable } from "./error.ts";
import type { InputEntry } from "./source.ts";

/** A file whose size is known before it is read. */
export interface Lazy {
  size: number;
  read: () => Uint8Array | Promise<Uint8Array>;
}

export type Entry = { path: Uint8Array } & (
  ({ kind: "file" | "executable" } & Lazy) | Pick<InputEntry, "kind">
);

/** A listed folder or one file. Reports call it `label`; `folder` is a real folder's own name. */
export type Contents = { label?: string } & ({ entries: Entry[]; folder?: string } | Lazy);

/** Enough to hide a disk's latency, and far below any limit on open files. */
const READS_AT_ONCE = 32;

/** Runs `use`, and then gives the wasm memory behind `handle` back. */
export async function freeing<Handle extends { free(): void }, Result>(
  handle: Handle,
  use: (handle: Handle) => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await use(handle);
  } finally {
    handle.free();
  }
}

/** The skills of one source. A folder's files are read one skill at a time, on request. */
export class Input {
  /** Where each skill is. There is always one: a source without any has one that reports so. */
  readonly paths: string[];
  readonly #skills: Skills;
  readonly #entries: Entry[];

  private constructor(skills: Skills, entries: Entry[] = []) {
    this.paths = skills.paths();
    this.#skills = skills;
    this.#entries = entries;
  }

  static async open(contents: Contents): Promise<Input> {
    const { label } = contents;
    if ("entries" in contents) {
      return freeing(new Listing(), (listing) => {
        for (const entry of contents.entries) {
          listing.add(entry.path, entry.kind, "size" in entry ? entry.size : 0);
        }
        return new Input(listing.find(label, contents.folder), contents.entries);
      });
    }
    if (contents.size > archiveLimit()) return new Input(Skills.tooLarge(label));
    return new Input(Skills.unpack(label, await readWhole(contents, () => label ?? "the file")));
  }

  async read(index: number): Promise<Skill> {
    const wanted = Array.from(
      this.#skills.wanted(index),
      (at) => this.#entries[at] as Entry & Lazy,
    );
    const contents: Uint8Array[] = [];
    for (let first = 0; first < wanted.length; first += READS_AT_ONCE) {
      const reads = wanted
        .slice(first, first + READS_AT_ONCE)
        .map((file) => readWhole(file, () => new TextDecoder().decode(file.path)));
      contents.push(...(await Promise.all(reads)));
    }
    return this.#skills.read(index, contents);
  }

  free(): void {
    this.#skills.free();
  }
}

async function readWhole(file: Lazy, name: () => string): Promise<Uint8Array> {
  try {
    const bytes = await file.read();
    if (bytes.length !== file.size) throw new Error("it changed while it was being read");
    return bytes;
  } catch (cause) {
    throw unreadable(name(), cause);
  }
}
