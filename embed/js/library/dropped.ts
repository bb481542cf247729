/** What was dropped: the entry of each folder or file, or the file itself if it has no entry. */
export type Dropped = (FileSystemEntry | File)[];

/** Must be synchronous: the browser empties `transfer` when the drop handler returns. */
export function droppedItems(transfer: DataTransfer): Dropped {
  return Array.from(transfer.items).flatMap<FileSystemEntry | File>((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? entry : (item.getAsFile() ?? []);
  });
}
