import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Finding, Place } from "#report";
import type { Editor } from "../editor.ts";
import { Button } from "./parts.tsx";
import type { Actions } from "./state.ts";

interface Props {
  path: string;
  /**
   * The text that `findings` are about. The editor starts from it, and may hold newer text during
   * typing.
   */
  text: string;
  findings: Finding[];
  /** Where to put the cursor. */
  target: Place | null;
  actions: Actions;
}

export function EditorCard({ path, text, findings, target, actions }: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor | null>(null);
  const [failed, setFailed] = useState(false);

  useEffect(() => {
    const made = import("../editor.ts").then(
      ({ Editor }) =>
        parent.current && new Editor(parent.current, text, (now) => actions.edit(now)),
      () => (setFailed(true), null),
    );
    void made.then(setEditor);
    return () => void made.then((editor) => editor?.destroy());
  }, []);
  useEffect(() => {
    const own = findings.filter((finding) => finding.file === path);
    editor?.mark(text, own);
  }, [editor, path, text, findings]);
  useEffect(() => editor?.focus(target), [editor, target]);

  return (
    <section class="card editor" part="editor" aria-labelledby="editor">
      <header>
        <h3 id="editor">{path}</h3>
        <Button press={() => actions.downloadText(editor?.text() ?? text)}>
          Download SKILL.md
        </Button>
      </header>
      {failed && <p role="alert">The editor could not be loaded. Check your connection.</p>}
      <div ref={parent} />
    </section>
  );
}
