import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Finding } from "#report";
import type { Excerpt } from "../../worker/excerpt.ts";
import { Button, count, Message, tally, usePage } from "./parts.tsx";
import { type Opener, PlaceLink } from "./place.tsx";
import type { SkillProps } from "./state.ts";

export function Findings(props: SkillProps & { opener: Opener }): VNode {
  const { shown, rewrite, revision, opener, actions } = props;
  const { findings } = shown.report;
  const [page, more] = usePage(findings, 10, 50);
  const fixable = findings.filter((finding) => finding.fixable).length;
  return (
    <section class="card" part="findings" aria-labelledby="findings">
      <header>
        <h3 id="findings">Findings</h3>
        <span class="muted">{tally(shown.report)}</span>
        {fixable > 0 && (
          <Button primary press={() => actions.fix()}>
            Apply {count(fixable, "fix", "fixes")}
          </Button>
        )}
      </header>
      {rewrite && <Rewrite key={revision} text={rewrite} />}
      {findings.length === 0 && <p class="muted">No rule has anything to report.</p>}
      <ul class="findings">
        {page.map((finding, index) => (
          <Item
            finding={finding}
            excerpt={shown.excerpts[index]}
            ruleUrl={actions.ruleUrl(finding.rule)}
            opener={opener}
          />
        ))}
      </ul>
      {more}
    </section>
  );
}

/** Announces a fix or an undo. It takes the focus, because the pressed button has disappeared. */
function Rewrite({ text }: { text: string }): VNode {
  const notice = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => notice.current?.focus({ preventScroll: true }), []);
  return (
    <p class="rewrite" tabIndex={-1} ref={notice}>
      <Message text={text} />
    </p>
  );
}

function Item(props: {
  finding: Finding;
  excerpt?: Excerpt | null;
  ruleUrl: string | null;
  opener: Opener;
}): VNode {
  const { finding, excerpt, ruleUrl, opener } = props;
  return (
    <li class={finding.severity} part={`finding ${finding.severity}`}>
      <p class="label">
        <strong>{finding.severity}</strong>
        {ruleUrl ? (
          // In a new tab, since leaving the page would lose the drop.
          <a class="link place" href={ruleUrl} target="_blank" rel="noreferrer">
            {finding.rule}
          </a>
        ) : (
          <span class="place">{finding.rule}</span>
        )}
        <PlaceLink place={finding} opener={opener} />
      </p>
      <p>
        <Message text={finding.message} />
      </p>
      {excerpt && (
        <div class="excerpt">
          <span aria-hidden="true">{finding.line}</span>
          <pre>
            {excerpt.before}
            <mark>{excerpt.marked || " "}</mark>
            {excerpt.after}
          </pre>
        </div>
      )}
      <p class="muted">
        Help: <Message text={finding.help} />
      </p>
    </li>
  );
}
