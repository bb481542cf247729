import type { Place } from "#report";

/** The range of `line` that a place marks, converted from code points to UTF-16 units. */
export function markedRange(line: string, place: Place): { from: number; to: number } {
  // A BOM does not count as a column.
  const start = place.line === 1 && line.startsWith("\ufeff") ? 1 : 0;
  const column = place.column ?? 1;
  const from = advance(line, start, column - 1);
  return { from, to: advance(line, from, (place.end_column ?? column) - column) };
}

function advance(text: string, at: number, codePoints: number): number {
  for (; codePoints > 0 && at < text.length; codePoints--) {
    at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  }
  return at;
}
