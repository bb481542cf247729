import type { Contents, Entry, Lazy } from "../platform/contents.ts";

/** Bytes. A `Blob` is read only if it is needed and within the limits. */
export type Bytes = Uint8Array | ArrayBuffer | Blob;

/** One file of a folder. */
export interface InputFile {
  /** With `/` between its parts: `SKILL.md`, or `draft-notes/SKILL.md` to give the folder too. */
  path: string;
  /** A string is taken as UTF-8. */
  bytes: Bytes | string;
  /** Check this archive or `SKILL.md` as a separate input, not as part of the folder. */
  alone?: boolean;
}

/** Something in a folder that is not a regular file. */
export interface InputEntry {
  path: string;
  /**
   * `empty` is a folder that a browser listed as empty. A skill with a `special` file cannot be
   * packed.
   */
  kind: "folder" | "empty" | "link" | "special";
  /** A symlink's unresolved target. */
  target?: string;
}

/** A folder's files, or the bytes of one `.zip`, `.skill`, `.tar.gz`, `.tgz` or `SKILL.md`. */
export type MemorySource = Iterable<InputFile | InputEntry> | Bytes;

/** An input that contains skills. In Node it may also be the path of a folder or a file. */
export type Source = MemorySource | string | URL;

const NOT_FILES: InputEntry["kind"][] = ["folder", "empty", "link", "special"];
const encoder = new TextEncoder();

/**
 * Splits `source` into inputs. `name` is an archive's name in reports; a `File` supplies its own.
 */
export function contentsOf(source: MemorySource, name?: string): Contents[] {
  if (isBytes(source)) {
    const label = name ?? (source instanceof File ? source.name : undefined);
    return [{ label, ...lazy(source, label ?? "the file") }];
  }
  if (!(Symbol.iterator in Object(source))) {
    throw new TypeError("expected a list of {path, bytes}, or the bytes of an archive");
  }
  const [entries, files]: [Entry[], Contents[]] = [[], []];
  for (const [index, item] of Array.from(source).entries()) {
    const entry = entryOf(item, index);
    if (entry.file && (item as InputFile).alone) files.push({ label: entry.path, ...entry.file });
    else entries.push(entry);
  }
  return entries.length > 0 || files.length === 0 ? [{ entries }, ...files] : files;
}

function entryOf(item: InputFile | InputEntry, index: number): Entry {
  if (typeof item?.path !== "string") throw new TypeError(`file ${index} has no \`path\``);
  const { path } = item;
  if ("kind" in item && NOT_FILES.includes(item.kind)) {
    return { kind: item.kind, path, target: String(item.target ?? "") };
  }
  const given = "bytes" in item ? item.bytes : undefined;
  const bytes = typeof given === "string" ? encoder.encode(given) : given;
  if (!isBytes(bytes)) {
    throw new TypeError(
      `the \`bytes\` of ${JSON.stringify(item.path)} must be a Uint8Array, ArrayBuffer, Blob or string`,
    );
  }
  return { kind: "file", path, file: lazy(bytes, path) };
}

function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof Blob;
}

function lazy(bytes: Bytes, name: string): Lazy {
  if (bytes instanceof Blob) {
    return { name, size: bytes.size, read: async () => new Uint8Array(await bytes.arrayBuffer()) };
  }
  const view = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
  return { name, size: view.length, read: () => view };
}
