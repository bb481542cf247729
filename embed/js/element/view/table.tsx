import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SkillReport } from "#report";
import { type HostChoice, judged, loadsIntact } from "../verdict.ts";
import { GapNotice } from "./gaps.tsx";
import { Badge, Button, count, number, statusOf, tally, title, usePage } from "./parts.tsx";
import type { Actions, State } from "./state.ts";

/**
 * The skills of a repository. It stays mounted but hidden while one is shown, to keep its state.
 */
export function SkillTable(props: State & { actions: Actions }): VNode {
  const { skills, hosts, shown, gaps, progress, actions } = props;
  const [onlyFailing, setOnlyFailing] = useState(false);
  const all = skills.map((skill, index) => ({ skill, index }));
  const failing = all.filter(({ skill }) => !statusOf(skill, hosts).ok);
  const [rows, more] = usePage(onlyFailing ? failing : all, 50);

  const base = sharedFolder(skills.map(({ path }) => path));

  const opened = useRef<HTMLElement | null>(null);
  const hidden = shown !== null;
  useLayoutEffect(() => {
    if (!hidden) opened.current?.focus();
  }, [hidden]);

  return (
    <section class="card" part="skills" hidden={hidden} aria-labelledby="skills">
      <header>
        <h2 id="skills">{count(skills.length, "skill")}</h2>
        {failing.length > 0 || onlyFailing ? (
          <label class="muted">
            <input
              type="checkbox"
              checked={onlyFailing}
              onChange={(event) => setOnlyFailing(event.currentTarget.checked)}
            />{" "}
            Only the {number(failing.length)} that must be fixed
          </label>
        ) : (
          <span class="muted">None has an error{progress && " so far"}</span>
        )}
        <Button press={() => actions.clear()}>Clear</Button>
      </header>
      {base && (
        <p class="muted">
          In <bdi>{base.slice(0, -1)}</bdi>
        </p>
      )}
      {gaps && !hidden && <GapNotice gaps={gaps} />}
      <table>
        <thead>
          <tr>
            <th scope="col">Skill</th>
            <th scope="col">Result</th>
            <th scope="col" class="wide">
              Findings
            </th>
            <th scope="col" class="wide">
              Loads in
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ skill, index }) => (
            <Row
              key={index}
              skill={skill}
              base={base}
              hosts={hosts}
              open={(button) => {
                opened.current = button;
                actions.select(index);
              }}
            />
          ))}
        </tbody>
      </table>
      {more}
    </section>
  );
}

/** The folders that all of `paths` start with, and a slash. Empty if there are none. */
function sharedFolder(paths: string[]): string {
  const parent = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  let shared = parent(paths[0] ?? "");
  for (const path of paths) while (!path.startsWith(shared)) shared = parent(shared.slice(0, -1));
  return shared;
}

function Row(props: {
  skill: SkillReport;
  /** The start of every row's path, which is shown once above the table. */
  base: string;
  hosts: HostChoice;
  open: (button: HTMLElement) => void;
}): VNode {
  const { skill, base, hosts, open } = props;
  const relative = (path: string): string =>
    path.startsWith(base) ? path.slice(base.length) : path;
  const path = relative(skill.path);
  const name = title({ ...skill, path });
  const verdicts = judged(skill, hosts);
  return (
    <tr>
      <th scope="row">
        <button type="button" class="link clamped" onClick={(event) => open(event.currentTarget)}>
          {name}
        </button>
        {(path !== name || skill.within !== null) && (
          <p class="muted">
            {path}
            {skill.within !== null && `, within ${relative(skill.within)}`}
          </p>
        )}
      </th>
      <td>
        <Badge skill={skill} hosts={hosts} />
      </td>
      <td class="wide">{tally(skill) || "None"}</td>
      <td class="wide">
        {verdicts.length > 0 &&
          `${verdicts.filter(loadsIntact).length} of ${count(verdicts.length, "host")}`}
      </td>
    </tr>
  );
}
