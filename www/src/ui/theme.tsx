import { useEffect, useState } from "preact/hooks";
import { IconButton } from "./icon.tsx";

const KEY = "podplan.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;

const isDark = () => (dataset.theme ? dataset.theme === "dark" : systemIsDark.matches);

export function applySavedTheme(): void {
  try {
    const saved = localStorage.getItem(KEY);
    if (saved) dataset.theme = saved;
  } catch {
    // Without storage the system's theme applies.
  }
}

/** Choosing the system's own theme goes back to following the system. */
function chooseTheme(dark: boolean): void {
  if (dark === systemIsDark.matches) delete dataset.theme;
  else dataset.theme = dark ? "dark" : "light";
  try {
    localStorage.setItem(KEY, dataset.theme ?? "");
  } catch {
    // The choice then lasts until the page is left.
  }
}

export function ThemeButton() {
  const [dark, setDark] = useState(isDark);
  useEffect(() => {
    const follow = () => setDark(isDark());
    systemIsDark.addEventListener("change", follow);
    return () => systemIsDark.removeEventListener("change", follow);
  }, []);
  const toggle = () => {
    chooseTheme(!dark);
    setDark(!dark);
  };
  return (
    <IconButton
      icon={dark ? "sun" : "moon"}
      label={dark ? "Use the light theme" : "Use the dark theme"}
      onClick={toggle}
    />
  );
}
