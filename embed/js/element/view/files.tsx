import type { VNode } from "preact";
import type { Detail } from "../../worker/checker.ts";
import { count, usePage } from "./parts.tsx";

/** What is in the package, and what is left out of it. */
export function Files({ shown }: { shown: Detail }): VNode | null {
  const [files, moreFiles] = usePage(shown.files, 12, 200);
  const [leftOut, moreLeftOut] = usePage(shown.leftOut, 6, 200);
  if (files.length === 0 && leftOut.length === 0) return null;
  return (
    <section class="card" part="files" aria-labelledby="files">
      <header>
        <h3 id="files">Files</h3>
        <span class="muted">
          {count(shown.files.length, "file")}, {shown.size}
        </span>
      </header>
      <ul class="files">
        {files.map(({ path, size }) => (
          <li>
            <bdi>{path}</bdi>
            <span>{size}</span>
          </li>
        ))}
      </ul>
      {moreFiles}
      {leftOut.length > 0 && (
        <>
          <h4 id="left-out">Left out of the package</h4>
          <ul class="files" aria-labelledby="left-out">
            {leftOut.map(({ path, reason }) => (
              <li>
                <bdi>{path}</bdi>
                <span>{reason}</span>
              </li>
            ))}
          </ul>
          {moreLeftOut}
        </>
      )}
    </section>
  );
}
