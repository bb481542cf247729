// The CodeMirror editor, configured to preserve every byte that the user does not edit. It is
// lazy-loaded.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Finding, Place, Severity } from "#report";
import { markedRange } from "../library/columns.ts";

const SEVERITIES: Record<Severity, Diagnostic["severity"]> = {
  error: "error",
  warning: "warning",
  note: "info",
};

const theme = EditorView.theme({
  "&": { height: "min(34em, 70vh)", fontSize: "0.85em" },
  "&.cm-focused": { outline: "2px solid var(--_accent)" },
  ".cm-scroller": { fontFamily: "var(--_mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--_text)" },
  ".cm-placeholder": { color: "var(--_muted)" },
  ".cm-gutters": { background: "var(--_surface)", color: "var(--_muted)", border: "none" },
  ".cm-tooltip": { background: "var(--_surface)", border: "1px solid var(--_border)" },
  // CodeMirror draws these with data: images, which a Content-Security-Policy may forbid.
  ".cm-lintRange": {
    backgroundImage: "none !important",
    textDecoration: "underline wavy var(--_tone)",
    textDecorationSkipInk: "none",
  },
  ".cm-lint-marker": {
    content: "normal !important",
    background: "var(--_tone)",
    borderRadius: "50%",
    scale: "0.7",
  },
  ".cm-lintRange-error, .cm-lint-marker-error": { "--_tone": "var(--_error)" },
  ".cm-lintRange-warning, .cm-lint-marker-warning": { "--_tone": "var(--_warning)" },
  ".cm-lintRange-info, .cm-lint-marker-info": { "--_tone": "var(--_muted)" },
});

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, doc: string, changed: (text: () => string) => void) {
    // If line endings are mixed, split on LF and show each CR as a visible character.
    const ending = doc.includes("\r\n") && !/(?<!\r)\n/.test(doc) ? "\r\n" : "\n";
    this.#view = new EditorView({
      parent,
      doc,
      extensions: [
        EditorState.lineSeparator.of(ending),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, ending)),
        EditorView.contentAttributes.of({ "aria-label": "SKILL.md", tabindex: "0" }),
        EditorView.lineWrapping,
        EditorView.updateListener.of((update) => update.docChanged && changed(() => this.text())),
        highlightSpecialChars({ addSpecialChars: /[\u{e0000}-\u{e007f}]/u }),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        lineNumbers(),
        lintGutter(),
        placeholder("Paste or write a SKILL.md here."),
        theme,
      ],
    });
  }

  text(): string {
    return this.#view.state.sliceDoc();
  }

  /** Underlines the findings for `text`, unless the user has edited it since. */
  mark(text: string, findings: Finding[]): void {
    if (text !== this.text()) return;
    const diagnostics = findings
      .filter((finding) => finding.line !== null)
      .map((finding) => ({
        ...this.#range(finding),
        severity: SEVERITIES[finding.severity],
        source: finding.rule,
        message: finding.message,
      }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  focus(place: Place | null): void {
    this.#view.focus();
    if (place) {
      this.#view.dispatch({ selection: { anchor: this.#range(place).from }, scrollIntoView: true });
    }
  }

  destroy(): void {
    this.#view.destroy();
  }

  #range(place: Place): { from: number; to: number } {
    const { doc } = this.#view.state;
    const line = doc.line(Math.min(place.line ?? 1, doc.lines));
    const { from, to } = markedRange(line.text, place);
    return { from: line.from + from, to: line.from + to };
  }
}
