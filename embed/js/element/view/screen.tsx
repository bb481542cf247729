import type { VNode } from "preact";
import { SkillLists } from "./lists.tsx";
import { Button, count, number, statusOf, tally, title } from "./parts.tsx";
import { SkillView } from "./skill.tsx";
import type { Actions, State } from "./state.ts";
import { SkillTable } from "./table.tsx";

/** Everything under the drop zone. */
export function Screen({ actions, ...state }: State & { actions: Actions }): VNode {
  const { progress, skills, shown } = state;
  const several = skills.length > 1;
  return (
    <div class="screen">
      <p role="status" class="unseen">
        {announcement(state)}
      </p>
      {progress && <Progress progress={progress} checked={skills.length} actions={actions} />}
      {state.failure && (
        <p role="alert" class="card gaps" part="alert">
          {state.failure} If it has changed on disk, drop it again to see it. Nothing else is lost.
        </p>
      )}
      {several && <SkillTable {...state} actions={actions} />}
      {several && !shown && !progress && <SkillLists {...state} />}
      {shown && (
        <SkillView key={shown.index} {...state} shown={shown} several={several} actions={actions} />
      )}
    </div>
  );
}

function announcement({ progress, skills, shown, hosts }: State): string {
  if (progress) return "Checking";
  if (!shown) return `Checked ${count(skills.length, "skill")}`;
  const { report } = shown;
  return `${title(report)}: ${statusOf(report, hosts).text}, ${tally(report) || "no findings"}`;
}

function Progress(props: {
  progress: NonNullable<State["progress"]>;
  checked: number;
  actions: Actions;
}): VNode {
  const { progress, checked, actions } = props;
  return (
    <div class="card progress" part="progress">
      {progress.total !== null ? (
        <label key="checking">
          Checked {number(checked)} of {count(progress.total, "skill")}
          <progress value={checked} max={progress.total} />
        </label>
      ) : (
        <label key="listing">
          Reading{progress.listed > 0 && ` ${count(progress.listed, "file")}`}…
          <progress />
        </label>
      )}
      <Button press={() => actions.clear()}>Cancel</Button>
    </div>
  );
}
