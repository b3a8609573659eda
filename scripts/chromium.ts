import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type Browser, chromium } from "playwright-core";

/** The path of the browser that this variable names, or else of the first on PATH. */
export function findBrowser(variable: "CHROMIUM" | "FIREFOX"): string {
  const finder = fileURLToPath(new URL("find-browser.sh", import.meta.url));
  return execFileSync(finder, [variable], { encoding: "utf8" }).trim();
}

/** Starts a headless Chromium. */
export function launchChromium(): Promise<Browser> {
  const executablePath = findBrowser("CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
