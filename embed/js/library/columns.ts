import type { Place } from "#report";

/** The stretch of `line` that a place marks, in UTF-16 units. A report counts code points. */
export function markedRange(line: string, place: Place): { from: number; to: number } {
  // A BOM has no column.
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
