import { isolateHistory } from "@codemirror/commands";
import { diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import type { Diagnostic, Source } from "podplan";
import { yamlEditing } from "./extensions.ts";

const fromOutside = Annotation.define<true>();
const SEVERITIES = { error: "error", warning: "warning", note: "info" } as const;

interface EditorOptions {
  label: string;
  hint: string;
  text: string;
  onType(text: string, isPasted: boolean): void;
}

/** A YAML editor that speaks in the planner's positions. */
export class Editor {
  readonly #view: EditorView;
  #text: string;

  constructor(host: HTMLElement, { label, hint, text, onType }: EditorOptions) {
    this.#text = text;
    // In a shadow root CodeMirror adopts its style sheets; elsewhere it writes a <style>, which the policy forbids.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({
      root,
      parent: root,
      doc: text,
      extensions: [
        yamlEditing,
        placeholder(hint),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        // Dropped files are the pane's to open, not the editor's to insert.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of((update) => {
          if (
            !update.docChanged ||
            update.transactions.some((transaction) => transaction.annotation(fromOutside))
          )
            return;
          this.#text = update.state.doc.toString();
          onType(
            this.#text,
            update.transactions.some((transaction) => transaction.isUserEvent("input.paste")),
          );
        }),
      ],
    });
  }

  /** Shows a text that was not typed here. */
  show(text: string): void {
    if (text === this.#text) return;
    this.#text = text;
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      annotations: [fromOutside.of(true), isolateHistory.of("full")],
    });
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  underline(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.#view;
    if (diagnostics.length === 0 && diagnosticCount(state) === 0) return;
    const marks = diagnostics.flatMap(({ source, severity, message, help }) =>
      source
        ? [
            {
              ...rangeOf(state.doc, source),
              severity: SEVERITIES[severity],
              message: `${message}\n${help}`.trim(),
            },
          ]
        : [],
    );
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  /** Selects a range and brings it, and the editor, into view. */
  reveal(source: Source): void {
    const { from, to } = rangeOf(this.#view.state.doc, source);
    this.#view.dom.scrollIntoView({ block: "nearest" });
    this.#view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.#view.focus();
  }

  focus(): void {
    this.#view.dom.scrollIntoView({ block: "nearest" });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}

function rangeOf(doc: Text, source: Source): { from: number; to: number } {
  const offset = (lineNumber: number, column: number) => {
    if (lineNumber > doc.lines) return doc.length;
    const line = doc.line(Math.max(lineNumber, 1));
    // The planner does not count a byte-order mark.
    const mark = line.from === 0 && line.text.startsWith("\uFEFF") ? 1 : 0;
    return Math.min(line.from + mark + column - 1, line.to);
  };
  const from = offset(source.line, source.column);
  return { from, to: Math.max(from, offset(source.endLine, source.endColumn)) };
}
