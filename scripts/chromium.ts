import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type Browser, chromium } from "playwright-core";

/** Starts the headless Chromium that `CHROMIUM` names, or else the first on PATH. */
export function launchChromium(): Promise<Browser> {
  const finder = fileURLToPath(new URL("find-chromium.sh", import.meta.url));
  const executablePath = execFileSync(finder, { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
