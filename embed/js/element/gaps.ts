import type { Listed } from "../library/loose.ts";

/** Tracks signs that the browser hid files from a dropped folder. */
export class Gaps {
  /** The folders that the browser listed as empty. */
  readonly emptyFolders: string[] = [];
  // WebKit hides dot-files, and every WebKit browser reports Apple as its vendor.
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
