import type { VNode } from "preact";
import type { Shown, SkillList } from "../../worker/checker.ts";
import { Message, number, usePage } from "./parts.tsx";
import type { State } from "./state.ts";

const WORDS: Record<Shown, string> = {
  whole: "whole",
  cut: "cut",
  name: "name only",
  nothing: "not shown",
};

/** A bar for each measured host, of the skills whose description reaches its model. */
export function SkillLists({ lists, hosts }: State): VNode | null {
  const rows = lists.flatMap((list) => {
    const host = hosts.shown.find(({ id }) => id === list.host);
    return host ? <HostList key={host.id} label={host.label} list={list} /> : [];
  });
  if (rows.length === 0) return null;
  return (
    <section class="card lists" part="lists" aria-labelledby="lists">
      <h2 id="lists">What the model is shown</h2>
      <p class="muted">
        A model chooses a skill by its description. This is what each host sends if all of these are
        installed, with default settings and a window of 200,000 tokens.
      </p>
      {rows}
    </section>
  );
}

function HostList({ label, list }: { label: string; list: SkillList }): VNode {
  const { budget, skills, advice, caveats } = list;
  const groups = (Object.keys(WORDS) as Shown[])
    .map((shown) => ({ shown, members: skills.filter((skill) => skill.shown === shown) }))
    .filter(({ members }) => members.length > 0);
  const causes = groups.flatMap(({ shown, members }) =>
    [...new Set(members.map(({ reason }) => reason))].map((reason) => (
      <Group
        key={`${shown} ${reason}`}
        title={WORDS[shown] + (reason ? `, since ${reason}` : "")}
        names={members.filter((skill) => skill.reason === reason).map(({ name }) => name)}
      />
    )),
  );
  return (
    <details>
      <summary>
        <strong>{label}</strong>
        {groups.map(({ shown, members }) => (
          <span key={shown} class="key">
            {" "}
            <i class={shown} /> {number(members.length)} {WORDS[shown]}
          </span>
        ))}
        <span class="share" aria-hidden="true">
          {groups.map(({ shown, members }) => (
            <i key={shown} class={shown} style={{ flexGrow: members.length }} />
          ))}
        </span>
      </summary>
      <p>
        {budget
          ? `The list needs ${number(budget.needed)} of ${number(budget.limit)} ${budget.unit}, with ${number(budget.bundled)} for the host's own skills.`
          : "The list has no limit."}
      </p>
      {causes}
      {[...advice, ...caveats].map((text, index) => (
        <p key={text} class={index < advice.length ? undefined : "muted"}>
          <Message text={text} />
        </p>
      ))}
    </details>
  );
}

function Group({ title, names }: { title: string; names: string[] }): VNode {
  const [some, more] = usePage(names, 50, 500);
  return (
    <div>
      <p class="cause">
        <Message text={title} />
      </p>
      <p class="muted">{some.join(", ")}</p>
      {more}
    </div>
  );
}
