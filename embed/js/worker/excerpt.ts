import { type Skill, visible } from "#bindings";
import type { Place } from "#report";
import { markedRange } from "../library/columns.ts";

/** A finding's source line, split around the marked range and truncated to fit. */
export interface Excerpt {
  before: string;
  marked: string;
  after: string;
}

/** How much of each part is shown, in UTF-16 units. */
const SHOWN = 120;

/** An excerpt for each place, or `null` for a place without a line. */
export function excerpts(skill: Skill, places: Place[]): (Excerpt | null)[] {
  const files = new Map<string, string[]>();
  return places.map((place) => {
    if (place.file === null || place.line === null) return null;
    const lines = files.get(place.file) ?? skill.masked(place.file).split(/\r?\n/);
    files.set(place.file, lines);
    const line = lines[place.line - 1];
    return line ? excerpt(line, place) : null;
  });
}

function excerpt(line: string, place: Place): Excerpt {
  const { from, to } = markedRange(line, place);
  const cut = (start: number, end: number): string =>
    shown(line.slice(start, Math.min(end, start + SHOWN))) + (end - start > SHOWN ? "…" : "");
  return {
    before: (from > SHOWN ? "…" : "") + cut(Math.max(0, from - SHOWN), from),
    // The marked text may be invisible, so escape format characters.
    marked: cut(from, to).replace(/\p{Cf}/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`),
    after: cut(to, line.length),
  };
}

function shown(text: string): string {
  // A cut may fall inside a surrogate pair.
  return text
    .replace(/\p{Cs}/gu, "")
    .split("\t")
    .map(visible)
    .join("\t");
}
