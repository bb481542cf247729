import type { Dropped } from "./dropped.ts";
import { unreadable } from "./error.ts";
import type { InputEntry, InputFile } from "./source.ts";

export interface Walker {
  /** For each name, whether a folder of that name is listed without its contents. */
  areLitter(names: string[]): boolean[] | Promise<boolean[]>;
  /** Receives the next batch of entries. */
  take(entries: (InputFile | InputEntry)[]): void | Promise<void>;
}

/** Something that is still to be listed, and the path of its folder with a slash. */
interface Waiting<Item = Dropped[number]> {
  item: Item;
  within: string;
}

/** How many are asked of the browser at once. More would make the main thread's tasks too long. */
const BATCH = 32;

/** Lists everything in `items`, at any depth, without reading a file. */
export async function walk(items: Dropped, walker: Walker): Promise<void> {
  const waiting: Waiting[] = items.map((item) => ({ item, within: "" })).reverse();
  while (waiting.length > 0) {
    const batch = waiting.splice(-BATCH).reverse();
    const folders = batch.filter((it): it is Waiting<FileSystemDirectoryEntry> =>
      isFolder(it.item),
    );
    const litter = folders.length ? await walker.areLitter(folders.map((it) => it.item.name)) : [];
    const open = async (
      { item, within }: (typeof folders)[number],
      at: number,
    ): Promise<InputEntry[]> => {
      const path = within + item.name;
      if (litter[at]) return [{ path, kind: "folder" }];
      const children = await childrenOf(item, path);
      for (const child of children) waiting.push({ item: child, within: `${path}/` });
      return children.length > 0 ? [] : [{ path, kind: "empty" }];
    };
    const files = batch.filter(({ item }) => !isFolder(item));
    const found = await Promise.all([...files.map(listed), ...folders.map(open)]);
    const entries = found.flat();
    if (entries.length > 0) await walker.take(entries);
  }
}

async function childrenOf(folder: FileSystemDirectoryEntry, path: string): Promise<Dropped> {
  // `readEntries` returns a folder in portions, and ends with an empty one.
  const [reader, portions] = [folder.createReader(), [] as FileSystemEntry[][]];
  do portions.push(await promisified(path, reader.readEntries.bind(reader)));
  while (portions.at(-1)!.length > 0);
  return portions.flat();
}

function isFolder(item: FileSystemEntry | File): item is FileSystemDirectoryEntry {
  return !(item instanceof File) && item.isDirectory;
}

async function listed({ item, within }: Waiting): Promise<InputFile> {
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
