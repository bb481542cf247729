import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Place } from "#report";
import { Capabilities } from "./capabilities.tsx";
import { EditorCard } from "./editor.tsx";
import { Files } from "./files.tsx";
import { Findings } from "./findings.tsx";
import { Hosts } from "./hosts.tsx";
import type { SkillProps } from "./state.ts";
import { Summary } from "./summary.tsx";

/** One skill: its summary, findings, hosts and files, and the editor when it is open. */
export function SkillView(props: SkillProps): VNode {
  const { shown, hosts, revision, actions } = props;
  const { skillMd, report } = shown;
  const [target, setTarget] = useState<Place | null>(null);
  const editing = props.editing && skillMd !== null;

  // The first layout is the page's longest task, so the lower cards are rendered in later frames.
  const [frames, setFrames] = useState(0);
  useEffect(() => setFrames(Math.min(frames + 1, 2)), [frames]);

  const opener = (place: Place): (() => void) | null => {
    if (place.file !== skillMd?.path || place.line === null) return null;
    return () => {
      setTarget({ ...place });
      actions.setEditing(true);
    };
  };

  return (
    <>
      <Summary {...props} editing={editing} />
      <div class={editing ? "work editing" : "work"}>
        {editing && (
          <EditorCard
            key={revision}
            {...skillMd}
            findings={report.findings}
            target={target}
            actions={actions}
          />
        )}
        {frames > 0 && <Findings {...props} opener={opener} />}
      </div>
      {frames > 1 && <Capabilities skill={report} opener={opener} />}
      {frames > 1 && <Hosts skill={report} hosts={hosts} opener={opener} />}
      {frames > 1 && <Files shown={shown} />}
    </>
  );
}
