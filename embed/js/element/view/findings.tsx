import type { VNode } from "preact";
import type { Finding } from "#report";
import type { Detail } from "../../worker/checker.ts";
import type { Excerpt } from "../../worker/excerpt.ts";
import { Button, count, Message, tally, usePage } from "./parts.tsx";
import { type Opener, PlaceLink } from "./place.tsx";
import type { Actions } from "./state.ts";

export function Findings(props: { shown: Detail; opener: Opener; actions: Actions }): VNode {
  const { shown, opener, actions } = props;
  const { findings } = shown.report;
  const [page, more] = usePage(findings, 25);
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
      {findings.length === 0 && <p class="muted">No rule has anything to report.</p>}
      <ul class="findings">
        {page.map((finding, index) => (
          <Item finding={finding} excerpt={shown.excerpts[index]} opener={opener} />
        ))}
      </ul>
      {more}
    </section>
  );
}

function Item(props: { finding: Finding; excerpt?: Excerpt | null; opener: Opener }): VNode {
  const { finding, excerpt, opener } = props;
  return (
    <li class={finding.severity} part={`finding ${finding.severity}`}>
      <p class="label">
        <strong>{finding.severity}</strong>
        <span class="place">{finding.rule}</span>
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
