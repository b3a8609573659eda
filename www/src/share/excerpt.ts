import type { Diagnostic } from "podplan";
import { FILE_NAMES, SIDES, type Workspace } from "../workspace/workspace.ts";

export const EXCERPT_MARK = "# From a shared link: only the fields that a plan reads. Not for applying.\n";

const FINDING = /^# In the full text, (warning|error)\[([\w-]+)\]: (.*)\n# (.*)$/gm;

/** Heads both texts with a comment, which stays with them through edits, reloads and copies. */
export function markAsExcerpt(workspace: Workspace): Workspace {
  const { state, change } = workspace;
  return { ...workspace, state: state && EXCERPT_MARK + state, change: change && EXCERPT_MARK + change };
}

export const isExcerpt = (text: string): boolean => text.includes(EXCERPT_MARK);

/** A finding as a comment, which likewise lasts as long as the text that it is about. */
export const asComment = ({ severity, code, message, help }: Diagnostic): string =>
  `# In the full text, ${severity}[${code}]: ${message}\n# ${help}\n`;

/** Reads those comments back, each as a finding at its own line. */
export function findingsLeftOut(workspace: Workspace): Diagnostic[] {
  return SIDES.filter((side) => isExcerpt(workspace[side])).flatMap((side) => {
    const text = workspace[side];
    let [line, counted] = [1, 0];
    return [...text.matchAll(FINDING)].map(({ 0: comment, 1: severity, 2: code, 3: message, 4: help, index }) => {
      line += text.slice(counted, index).split("\n").length - 1;
      counted = index;
      const source = { file: FILE_NAMES[side], line, column: 1, endLine: line, endColumn: comment.indexOf("\n") + 1 };
      return { severity, code, message, help, source, path: "", pods: [] as string[] } as Diagnostic;
    });
  });
}
