import type { VNode } from "preact";
import type { Gaps } from "../gaps.ts";
import { count, number } from "./parts.tsx";

const NAMED = 5;

/**
 * Warns about files that the browser may have hidden from the drop, or from its folder `within`.
 */
export function GapNotice({ gaps, within = "" }: { gaps: Gaps; within?: string }): VNode {
  const empty = gaps.emptyFolders.filter((path) => path.startsWith(within));
  return (
    <p class={empty.length > 0 ? "gaps" : "muted"} part="gaps">
      {empty.length > 0 && (
        <strong>
          {count(empty.length, "folder")} arrived empty:{" "}
          {empty.slice(0, NAMED).map((path, index) => (
            <>
              {index > 0 && ", "}
              <bdi>{path}</bdi>
            </>
          ))}
          {empty.length > NAMED && ` and ${number(empty.length - NAMED)} more`}.{" "}
        </strong>
      )}
      {gaps.caveat}
    </p>
  );
}
