// Skills for tests, as objects of path to content, and the archives that carry them.
import { createHash, randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";

/** A name that no other test uses. */
export const unique = (stem) => `${stem}-${randomBytes(4).toString("hex")}`;

export const digestOf = (bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

export const packageUrl = (digest, file) =>
  `/packages/${digest.slice("sha256:".length)}${file === undefined ? ".zip" : `/${file}`}`;

/** `more` is further lines of frontmatter, and `files` is everything beside SKILL.md. */
export function skillFiles({
  name = unique("skill"),
  description = "Drafts release notes from merged changes.",
  more = "",
  body = "List the changes.\n",
  files = {},
} = {}) {
  const frontmatter = `name: ${name}\ndescription: ${JSON.stringify(description)}\n${more}`;
  return { "SKILL.md": `---\n${frontmatter.trimEnd()}\n---\n\n${body}`, ...files };
}

export function tarGz(files, options) {
  const entries = Object.entries(files).flatMap(([name, content]) => [
    tarEntry("L", Buffer.from(`${name}\0`)),
    tarEntry("0", Buffer.from(content)),
  ]);
  return gzipSync(Buffer.concat([...entries, Buffer.alloc(1024)]), options);
}

/** In GNU's format, where an entry of type L holds the name of the next. */
function tarEntry(type, content) {
  const entry = Buffer.alloc(512 + Math.ceil(content.length / 512) * 512);
  entry.write("entry");
  entry.write("0000644", 100);
  entry.write(content.length.toString(8).padStart(11, "0"), 124);
  entry.write(`        ${type}`, 148);
  entry.write("ustar  ", 257);
  const checksum = entry.subarray(0, 512).reduce((sum, byte) => sum + byte);
  entry.write(`${checksum.toString(8).padStart(6, "0")}\0`, 148);
  content.copy(entry, 512);
  return entry;
}
