import {
  constants,
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { parse, sep } from "node:path";
import type { FolderOnDisk, Lazy } from "../contents.ts";

/** File names need not be UTF-8, so paths are held as Latin-1 strings, one character per byte. */
const BYTES = "latin1";
/** Must match `resolve` in embed/src/disk.rs. */
const [DANGLES, LOOPS, LEADS_OUT] = [1, 2, 3];

/** The index into `KINDS` in embed/src/disk.rs. */
function kindOf(thing: Dirent<Buffer> | Stats): number {
  return [thing.isFile(), thing.isDirectory(), thing.isSymbolicLink(), true].indexOf(true);
}

/** The file system, as the core calls it. Paths are relative to the file system's root. */
export class Disk implements FolderOnDisk {
  readonly start: Uint8Array;
  readonly files: Lazy[] = [];
  readonly #root: string;
  readonly #errors = new Map<string, unknown>();

  constructor(folder: string) {
    const real = realpathSync.native(folder, BYTES);
    this.#root = parse(real).root;
    this.start = this.#inTree(real === this.#root ? real : real + sep);
  }

  errorAt(path: Uint8Array): unknown {
    return this.#errors.get(this.#key(path));
  }

  /** Encodes each child as a kind byte, its name and a `/`. */
  children(folder: Uint8Array): Uint8Array {
    const found = this.#try(folder, (at) =>
      readdirSync(at, { withFileTypes: true, encoding: "buffer" }),
    );
    return Buffer.concat(found.flatMap((it) => [Buffer.of(kindOf(it)), it.name, Buffer.from("/")]));
  }

  /**
   * Returns `[kind, size, executable, index in files]`, or an empty array if the path does not
   * exist.
   */
  stat(path: Uint8Array): Float64Array {
    return this.#try(path, (at) => {
      const found = lstatSync(at, { throwIfNoEntry: false });
      if (!found) return Float64Array.of();
      const index =
        this.files.push({ size: found.size, name: at.toString(), read: () => readFile(at) }) - 1;
      return Float64Array.of(kindOf(found), found.size, found.mode & constants.S_IXUSR, index);
    });
  }

  /** Returns a 0 byte followed by the target's path, or a single error code. */
  resolve(link: Uint8Array): Uint8Array {
    try {
      const real = realpathSync.native(this.#onDisk(link), BYTES);
      const isHere = real.startsWith(this.#root);
      return isHere ? Buffer.concat([Buffer.of(0), this.#inTree(real)]) : Buffer.of(LEADS_OUT);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      return Buffer.of(code === "ELOOP" ? LOOPS : code === "EACCES" ? LEADS_OUT : DANGLES);
    }
  }

  read(path: Uint8Array): Uint8Array {
    return this.#try(path, (at) => readFileSync(at));
  }

  #try<Result>(path: Uint8Array, use: (at: Buffer) => Result): Result {
    try {
      return use(this.#onDisk(path));
    } catch (error) {
      this.#errors.set(this.#key(path), error);
      throw error;
    }
  }

  #key(path: Uint8Array): string {
    return Buffer.from(path).toString(BYTES).replace(/\/$/, "");
  }

  #onDisk(path: Uint8Array): Buffer {
    return Buffer.from(this.#root + this.#key(path), BYTES);
  }

  #inTree(real: string): Uint8Array {
    return Buffer.from(real.slice(this.#root.length).replaceAll(sep, "/"), BYTES);
  }
}
