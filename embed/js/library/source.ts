import type { Contents, Entry, Lazy } from "./input.ts";

/** Bytes. A `Blob` is read only if it is needed and within the limits. */
export type Bytes = Uint8Array | ArrayBuffer | Blob;

/** One file of a folder. */
export interface InputFile {
  /** With `/` between its parts: `SKILL.md`, or `draft-notes/SKILL.md` to give the folder too. */
  path: string;
  /** A string is taken as UTF-8. */
  bytes: Bytes | string;
}

/** Something in a folder that is not a regular file. A link or special file refuses its skill. */
export interface InputEntry {
  path: string;
  kind: "folder" | "link" | "special";
}

/** A folder's files, or the bytes of one `.zip`, `.skill`, `.tar.gz`, `.tgz` or `SKILL.md`. */
export type MemorySource = Iterable<InputFile | InputEntry> | Bytes;

/** What holds skills. In Node it may also be the path of a folder or a file. */
export type Source = MemorySource | string | URL;

const NOT_FILES: InputEntry["kind"][] = ["folder", "link", "special"];
const encoder = new TextEncoder();

/** `name` is what reports call an archive; a `File` brings its own. */
export function contentsOf(source: MemorySource, name?: string): Contents {
  if (isBytes(source)) {
    return { label: name ?? (source instanceof File ? source.name : undefined), ...lazy(source) };
  }
  if (!(Symbol.iterator in Object(source))) {
    throw new TypeError("expected a list of {path, bytes}, or the bytes of an archive");
  }
  return { entries: Array.from(source, entryOf) };
}

function entryOf(item: InputFile | InputEntry, index: number): Entry {
  if (typeof item?.path !== "string") throw new TypeError(`file ${index} has no \`path\``);
  const path = encoder.encode(item.path);
  if ("kind" in item && NOT_FILES.includes(item.kind)) return { kind: item.kind, path };
  const given = "bytes" in item ? item.bytes : undefined;
  const bytes = typeof given === "string" ? encoder.encode(given) : given;
  if (!isBytes(bytes)) {
    throw new TypeError(
      `the \`bytes\` of ${JSON.stringify(item.path)} must be a Uint8Array, ArrayBuffer, Blob or string`,
    );
  }
  return { kind: "file", path, ...lazy(bytes) };
}

function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof Blob;
}

function lazy(bytes: Bytes): Lazy {
  if (bytes instanceof Blob) {
    return { size: bytes.size, read: async () => new Uint8Array(await bytes.arrayBuffer()) };
  }
  const view = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
  return { size: view.length, read: () => view };
}
