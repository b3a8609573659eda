import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

const highlighting = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: "var(--syntax-key)" },
  { tag: tags.string, color: "var(--syntax-string)" },
  { tag: [tags.labelName, tags.typeName, tags.keyword], color: "var(--warning)" },
  { tag: [tags.comment, tags.meta, tags.separator, tags.punctuation], color: "var(--muted)" },
]);

const underline = (colour: string) => ({
  backgroundImage: "none",
  paddingBottom: "0",
  textDecoration: `underline wavy var(${colour}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const control = {
  background: "var(--surface)",
  color: "var(--text)",
  border: "1px solid var(--line-strong)",
  borderRadius: "4px",
};

// Colours are the page's variables, which reach into the editor's shadow root and follow the theme.
const theme = EditorView.theme({
  "&": {
    height: "100%",
    fontSize: "var(--code-size)",
    color: "var(--text)",
    backgroundColor: "var(--surface)",
  },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    fontFamily: "var(--mono)",
    fontVariantLigatures: "none",
    lineHeight: "1.6",
    scrollbarWidth: "thin",
  },
  ".cm-content": { padding: "6px 0", caretColor: "var(--text)" },
  ".cm-gutters": { backgroundColor: "var(--surface)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 6px 0 10px", minWidth: "34px" },
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": { backgroundColor: "var(--hover)" },
  ".cm-placeholder": { color: "var(--muted)", fontFamily: "var(--sans)" },
  ".cm-lintRange-error": underline("--error"),
  ".cm-lintRange-warning": underline("--warning"),
  ".cm-lintRange-info": { backgroundImage: "none" },
  ".cm-tooltip": { ...control, borderRadius: "6px", overflow: "hidden", boxShadow: "var(--shadow)" },
  ".cm-diagnostic": { fontFamily: "var(--sans)", maxWidth: "min(360px, 80vw)", padding: "6px 10px" },
  ".cm-panels": { backgroundColor: "var(--canvas)", color: "var(--text)", borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": { ...control, fontSize: "12px" },
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
  ".cm-searchMatch": { backgroundColor: "var(--warning-soft)", outline: "1px solid var(--warning)" },
});

/** Tab is left to move the focus, so that the keyboard is never trapped; Mod-] and Mod-[ indent. */
export const yamlEditing: Extension = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  search({ top: true }),
  yaml(),
  indentUnit.of("  "),
  syntaxHighlighting(highlighting),
  keymap.of([
    { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
  ]),
  theme,
];
