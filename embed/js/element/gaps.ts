import type { Listed } from "../library/loose.ts";

/** What a browser may have hidden of a dropped folder. */
export class Gaps {
  /** The folders in which it showed nothing. */
  readonly emptyFolders: string[] = [];
  // Every browser that Apple's engine runs says so here.
  #hidesDotFiles = navigator.vendor.startsWith("Apple");

  note(entries: Listed): void {
    for (const entry of entries) {
      if ("kind" in entry && entry.kind === "empty") this.emptyFolders.push(entry.path);
      if (entry.path.includes("/.")) this.#hidesDotFiles = false;
    }
  }

  get caveat(): string {
    const hidden = this.#hidesDotFiles
      ? "links and dot-files from a page. Any in a folder are missing from its package, and its .gitignore is not applied"
      : "links from a page. Any in a folder are missing from its package";
    return `This browser hides ${hidden}. An archive, such as a .tar.gz of the repository, has no such gap.`;
  }
}
