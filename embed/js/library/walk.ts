import type { Dropped } from "./dropped.ts";
import { unreadable } from "./error.ts";
import type { InputEntry, InputFile } from "./source.ts";

export interface Walker {
  /** Whether a folder of this name is listed without its contents. */
  isLitter(name: string): boolean | Promise<boolean>;
  /** Receives the next batch of entries. */
  take(entries: (InputFile | InputEntry)[]): void | Promise<void>;
}

/** Small enough that posting a batch to the worker does not block the main thread for long. */
const BATCH = 20;

/** Lists everything in `items`, at any depth, without reading a file. */
export async function walk(items: Dropped, walker: Walker, within = ""): Promise<void> {
  const files = items.filter((item) => !isFolder(item));
  for (let first = 0; first < files.length; first += BATCH) {
    const batch = files.slice(first, first + BATCH).map((file) => listed(file, within));
    await walker.take(await Promise.all(batch));
  }
  for (const folder of items.filter(isFolder)) {
    const path = within + folder.name;
    if (await walker.isLitter(folder.name)) {
      await walker.take([{ path, kind: "folder" }]);
      continue;
    }
    // `readEntries` returns a folder in batches, and ends with an empty one.
    const reader = folder.createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      promisified(path, reader.readEntries.bind(reader));
    let portion = await next();
    if (portion.length === 0) await walker.take([{ path, kind: "empty" }]);
    for (; portion.length; portion = await next()) await walk(portion, walker, `${path}/`);
  }
}

function isFolder(item: FileSystemEntry | File): item is FileSystemDirectoryEntry {
  return !(item instanceof File) && item.isDirectory;
}

async function listed(item: FileSystemEntry | File, within: string): Promise<InputFile> {
  if (item instanceof File) return { path: item.webkitRelativePath || item.name, bytes: item };
  const path = within + item.name;
  const entry = item as FileSystemFileEntry;
  return { path, bytes: await promisified<File>(path, entry.file.bind(entry)) };
}

function promisified<Result>(
  path: string,
  method: (done: (result: Result) => void, failed: (cause: DOMException) => void) => void,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    method(resolve, (cause) => reject(unreadable(path, cause)));
  });
}
