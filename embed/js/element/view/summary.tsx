import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Detail } from "../../worker/checker.ts";
import { obstacle } from "../verdict.ts";
import { GapNotice } from "./gaps.tsx";
import { Badge, Button, count, Message, number, title } from "./parts.tsx";
import type { SkillProps } from "./state.ts";

export function Summary({ shown, hosts, editing, several, gaps, actions }: SkillProps): VNode {
  const { report, file, skillMd, edited, undone } = shown;
  // The findings explain an error. Anything else that blocks the skill is said here.
  const problem = report.digest && (report.valid || !file) && obstacle(report, hosts);
  const heading = useRef<HTMLHeadingElement>(null);
  // Move the focus here, because the table row that had it is now hidden.
  useLayoutEffect(() => {
    if (several) heading.current?.focus();
  }, [several]);

  return (
    <section class="card summary" part="summary" aria-labelledby="skill">
      {several && (
        <button type="button" class="link" onClick={() => actions.select(null)}>
          <span aria-hidden="true">← </span>All skills
        </button>
      )}
      <header>
        <h2 id="skill" class="clamped" tabIndex={-1} ref={heading}>
          {title(report)}
        </h2>
        <Badge skill={report} hosts={hosts} />
      </header>
      {report.description && <p class="clamped">{report.description}</p>}
      {report.files.length > 0 && <Facts shown={shown} />}
      {report.digest ? (
        <Digest key={report.digest} digest={report.digest} />
      ) : (
        <p class="muted">No package can be made of this, so it has no digest.</p>
      )}
      {gaps && shown.listed && report.files.length > 0 && (
        <GapNotice gaps={gaps} within={several && report.path !== "." ? `${report.path}/` : ""} />
      )}
      {problem && (
        <p class="gaps">
          <Message text={problem} />
        </p>
      )}
      <div class="buttons">
        {file && (
          <Button primary={report.valid} press={() => actions.download()}>
            Download package
          </Button>
        )}
        {skillMd && (
          <Button press={() => actions.setEditing(!editing)}>
            {editing ? "Close the editor" : "Edit SKILL.md"}
          </Button>
        )}
        <Button press={() => actions.clear()}>Clear</Button>
      </div>
      {edited && (
        <p class="muted">
          The package and its digest include your changes. The files on your disk do not.{" "}
          <button type="button" class="link" onClick={() => actions.revert()}>
            Undo all changes
          </button>
        </p>
      )}
      {undone && (
        <p class="muted">
          The package is as you dropped it.{" "}
          <button type="button" class="link" onClick={() => actions.restore()}>
            Restore my changes
          </button>
        </p>
      )}
      <slot name="actions" />
    </section>
  );
}

function Facts({ shown: { report, size } }: { shown: Detail }): VNode {
  const { description, body } = report.tokens;
  return (
    <ul class="facts muted">
      <li>
        {count(report.files.length, "file")}, {size}
      </li>
      <li>
        About {count(description, "token")} to list, {number(body)} to load
      </li>
      {report.within !== null && (
        <li>
          Within <bdi>{report.within}</bdi>
        </li>
      )}
      {report.instructions_only && <li>Instructions only</li>}
      {report.capabilities.some(({ automatic }) => automatic) && <li>Runs something by itself</li>}
    </ul>
  );
}

function Digest({ digest }: { digest: string }): VNode {
  const [label, setLabel] = useState("Copy");
  const copy = (): void => {
    navigator.clipboard.writeText(digest).then(
      () => setLabel("Copied"),
      () => setLabel("Not allowed"),
    );
  };
  return (
    <div class="digest">
      <dl>
        <dt class="muted">
          <strong>Digest</strong>, the SHA-256 of the package
        </dt>
        <dd>
          <code part="digest">{digest}</code>
        </dd>
      </dl>
      {isSecureContext && (
        <Button press={copy}>
          {label}
          <span class="unseen"> the digest</span>
        </Button>
      )}
    </div>
  );
}
