import { yamlLanguage } from "@codemirror/lang-yaml";
import type { Workspace } from "./workspace.ts";

const MAY_HOLD_SECRET = /kind["']?\s*:\s*["']?Secret/;
const SECRET_KINDS = ["Secret", "SecretList"];
const VALUE_KEYS = ["data", "stringData", "kubectl.kubernetes.io/last-applied-configuration"];
/** Valid as YAML and as JSON, and refused by an API server, so that it cannot replace the real values. */
const PLACEHOLDER = '["podplan does not save the values of Secrets"]';

type Node = ReturnType<typeof yamlLanguage.parser.parse>["topNode"];

/** The texts as they were written, but for the values of Secrets, which no plan reads. */
export function withoutSecrets(workspace: Workspace): Workspace {
  const clean = (text: string) =>
    text
      .split(/^(?=---)/m)
      .map((document) => (MAY_HOLD_SECRET.test(document) ? cleanDocument(document) : document))
      .join("");
  return { ...workspace, state: clean(workspace.state), change: clean(workspace.change) };
}

/** Uses the editor's parser, because it also reads text that is broken elsewhere. */
function cleanDocument(text: string): string {
  const word = (node: Node | null) => (node ? text.slice(node.from, node.to).replace(/^["']|["']$/g, "") : "");
  const isSecret = (mapping: Node) =>
    mapping.getChildren("Pair").some((pair) => word(pair.firstChild) === "kind" && SECRET_KINDS.includes(word(pair.lastChild)));

  let cleaned = "";
  let copied = 0;
  let secretEnd = 0;
  yamlLanguage.parser.parse(text).iterate({
    enter({ name, from, to, node }) {
      if (name.endsWith("Mapping") && from >= secretEnd && isSecret(node)) secretEnd = to;
      if (name !== "Pair" || from >= secretEnd || !VALUE_KEYS.includes(word(node.firstChild))) return true;
      cleaned += `${text.slice(copied, node.firstChild!.to)}: ${PLACEHOLDER}`;
      copied = from + text.slice(from, to).trimEnd().length;
      return false;
    },
  });
  return cleaned + text.slice(copied);
}
