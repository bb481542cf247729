/** What was dropped: the entry of each folder or file, or the file itself if it has no entry. */
export type Dropped = (FileSystemEntry | File)[];

/** A browser empties `transfer` when the drop's handler returns, so this must not wait. */
export function droppedItems(transfer: DataTransfer): Dropped {
  return Array.from(transfer.items).flatMap<FileSystemEntry | File>((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? entry : (item.getAsFile() ?? []);
  });
}
