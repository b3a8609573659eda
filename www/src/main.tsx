import init from "podplan";
import { render } from "preact";
import { App } from "./app.tsx";
import { applySavedTheme } from "./ui/theme.tsx";
import { Desk } from "./workspace/desk.ts";
import { followLink } from "./workspace/follow-link.ts";
import "./styles/index.css";

applySavedTheme();

try {
  await init();
  const desk = new Desk();
  const opening = await followLink(desk);
  const root = document.getElementById("app")!;
  root.replaceChildren();
  render(<App desk={desk} opening={opening} />, root);
} catch (error) {
  const status = document.getElementById("loading-status");
  status?.replaceChildren(
    `The planner could not be loaded (${String(error)}). Reload to try again; saved work is untouched.`,
  );
  throw error;
}
