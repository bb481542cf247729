import { archiveLimit, Entries, type Skill, Skills } from "#bindings";
import type { Contents, Lazy } from "../platform/contents.ts";
import { unreadable } from "./error.ts";

/** Enough to hide a disk's latency, and far below any limit on open files. */
const READS_AT_ONCE = 32;
/** The most bytes of a skill that is read before its turn. */
const AHEAD_BYTES = 256 * 1024;

export interface Reading {
  /** The next skills will be asked for too, so the small ones are read while this one is used. */
  inTurn?: boolean;
}

/** Runs `use`, then frees the wasm memory behind `handle`. */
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
  /**
   * The path of each skill. Never empty: a source with no skill has one entry that reports this.
   */
  readonly paths: string[];
  readonly #skills: Skills;
  readonly #files: (Lazy | undefined)[];
  /** The contents of the skills that are being read before their turn, and how many files each has. */
  readonly #ahead = new Map<number, { contents: Promise<Uint8Array[]>; files: number }>();

  private constructor(skills: Skills, files: (Lazy | undefined)[] = []) {
    this.paths = skills.paths();
    this.#skills = skills;
    this.#files = files;
  }

  /** `asItStands` reads a package's files verbatim: only litter is excluded. */
  static async open(contents: Contents, asItStands = false): Promise<Input> {
    if ("entries" in contents) {
      const entries = new Entries();
      for (const { path, kind, file, target } of contents.entries) {
        entries.add(path, kind, file?.size ?? 0, target ?? "");
      }
      const files = contents.entries.map(({ file }) => file);
      return freeing(entries.end(), async (listing) => {
        const ignoreFiles = await readAll(files, listing.ignoreFiles());
        return new Input(listing.find(ignoreFiles, asItStands), files);
      });
    }
    if ("disk" in contents) {
      const { disk, label, folder } = contents;
      try {
        return new Input(Skills.onDisk(disk, disk.start, label, folder, asItStands), disk.files);
      } catch (thrown) {
        if (!(thrown instanceof Uint8Array)) throw thrown;
        const cause = disk.errorAt(thrown) as { path?: string } | undefined;
        throw unreadable(cause?.path ?? label, cause ?? "it changed while it was being read");
      }
    }
    if (contents.size > archiveLimit()) return new Input(Skills.tooLarge(contents.label));
    return new Input(Skills.unpack(contents.label, await readWhole(contents), asItStands));
  }

  /** The index of each skill that is not within another. */
  get outermost(): number[] {
    return [...this.paths.keys()].filter((index) => !this.#skills.isInner(index));
  }

  /** Whether the first `count` skills are exactly those of `earlier`, a part of the same listing. */
  startsAs(earlier: Input, count: number): boolean {
    return this.#skills.startsAs(earlier.#skills, count);
  }

  async read(index: number, { inTurn = false }: Reading = {}): Promise<Skill> {
    const early = this.#ahead.get(index)?.contents;
    const contents = early ?? readAll(this.#files, this.#skills.wanted(index));
    this.#ahead.delete(index);
    if (inTurn) this.#readAhead(index + 1);
    return this.#skills.read(index, await contents);
  }

  #readAhead(first: number): void {
    for (let index = first, files = 0; index < this.paths.length; index++) {
      if (!this.#ahead.has(index)) {
        const wanted = this.#skills.wanted(index);
        const bytes = Array.from(wanted).reduce((sum, file) => sum + this.#files[file]!.size, 0);
        if (bytes > AHEAD_BYTES || files + wanted.length > READS_AT_ONCE) return;
        const contents = readAll(this.#files, wanted);
        // A failure is reported in that skill's turn.
        contents.catch(() => {});
        this.#ahead.set(index, { contents, files: Math.max(1, wanted.length) });
      }
      files += this.#ahead.get(index)!.files;
    }
  }

  free(): void {
    this.#skills.free();
  }
}

async function readAll(files: (Lazy | undefined)[], wanted: Uint32Array): Promise<Uint8Array[]> {
  const contents: Uint8Array[] = [];
  for (let first = 0; first < wanted.length; first += READS_AT_ONCE) {
    const some = wanted.subarray(first, first + READS_AT_ONCE);
    contents.push(...(await Promise.all(Array.from(some, (index) => readWhole(files[index]!)))));
  }
  return contents;
}

async function readWhole(file: Lazy): Promise<Uint8Array> {
  try {
    const bytes = await file.read();
    if (bytes.length !== file.size) throw new Error("it changed while it was being read");
    return bytes;
  } catch (cause) {
    throw unreadable(file.name, cause);
  }
}
