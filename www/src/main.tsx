import init from "podplan";
import { render } from "preact";
import { App } from "./app.tsx";
import { applySavedTheme } from "./ui/theme.tsx";
import { openWorkspace } from "./workspace/opening.ts";
import "./styles/index.css";

applySavedTheme();

try {
  const [opening] = await Promise.all([openWorkspace(), init()]);
  const root = document.getElementById("app")!;
  root.replaceChildren();
  render(<App opening={opening} />, root);
} catch (error) {
  const status = document.getElementById("loading-status");
  status?.replaceChildren(
    `The planner could not be loaded (${String(error)}). Reload to try again; saved work is untouched.`,
  );
  throw error;
}
