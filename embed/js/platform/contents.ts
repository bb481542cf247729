// The forms of input that a platform or a caller hands to the library.

/** A file whose size is known before it is read. */
export interface Lazy {
  /** The name to use in error messages. */
  name: string;
  size: number;
  read: () => Uint8Array | Promise<Uint8Array>;
}

export interface Entry {
  path: string;
  kind: string;
  target?: string;
  file?: Lazy;
}

/** A folder on disk, which the core walks through callbacks. */
export interface FolderOnDisk {
  start: Uint8Array;
  /** Each file that the core has asked about. */
  files: Lazy[];
  errorAt(path: Uint8Array): unknown;
}

/**
 * A list of entries, a folder on disk named `folder`, or one file. `label` is its name in reports.
 */
export type Contents =
  | { entries: Entry[] }
  | { label: string; folder: string; disk: FolderOnDisk }
  | ({ label?: string } & Lazy);
