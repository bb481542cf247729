import type { VNode } from "preact";
import type { Place } from "#report";

/** Returns a callback that opens the editor at `place`, or `null` if that is not editable. */
export type Opener = (place: Place) => (() => void) | null;

export function PlaceLink({ place, opener }: { place: Place; opener: Opener }): VNode | null {
  if (place.file === null) return null;
  const name = [place.file, place.line, place.column].filter((part) => part !== null).join(":");
  const open = opener(place);
  return open ? (
    <button type="button" class="link place" title="Edit this line" onClick={open}>
      {name}
    </button>
  ) : (
    <bdi class="place">{name}</bdi>
  );
}
