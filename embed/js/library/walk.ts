import type { Dropped } from "./dropped.ts";
import { unreadable } from "./error.ts";
import type { Listed } from "./loose.ts";
import type { InputFile } from "./source.ts";

/** Something that is still to be listed, and the path of its folder with a slash. */
interface Waiting {
  item: Dropped[number];
  within: string;
}

/** How many are asked of the browser at once. More would make the main thread's tasks too long. */
const BATCH = 32;

/**
 * Lists everything in `items`, at any depth, without reading a file. A folder that `litter` names
 * is listed without its contents.
 *
 * A folder's own files come first, and then each of its folders whole, in the order of a report. So
 * a skill can be checked as soon as a later one has been reached.
 */
export async function* walk(items: Dropped, litter: string[]): AsyncGenerator<Listed> {
  const isOpened = (item: Waiting["item"]): item is FileSystemDirectoryEntry =>
    isFolder(item) && !litter.includes(item.name);
  const inOrder = (items: Dropped, within: string): Waiting[] =>
    items
      .map((item) => ({ item, within, key: isOpened(item) ? `${item.name.normalize()}/` : "" }))
      .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  const advance = async (next: Waiting | Listed[number]): Promise<(Waiting | Listed[number])[]> => {
    if ("path" in next) return [next];
    const path = next.within + next.item.name;
    if (!isFolder(next.item)) return [await listed(next)];
    if (!isOpened(next.item)) return [{ path, kind: "folder" }];
    const children = await childrenOf(next.item, path);
    return children.length > 0 ? inOrder(children, `${path}/`) : [{ path, kind: "empty" }];
  };

  // The next in order is on top. An entry that is ready stays until all before it are.
  const stack: (Waiting | Listed[number])[] = inOrder(items, "").reverse();
  while (stack.length > 0) {
    const advanced = await Promise.all(stack.splice(-BATCH).map(advance));
    for (const some of advanced) for (const next of some.reverse()) stack.push(next);
    const ready = stack.splice(stack.findLastIndex((next) => "item" in next) + 1);
    if (ready.length > 0) yield ready.reverse() as Listed;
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
