import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { preview } from "vite";
import { launchChromium } from "../../scripts/chromium.ts";
import { Workbench } from "./workbench.ts";

export const LAPTOP = { width: 1366, height: 680 };
export const PHONE = { width: 380, height: 760 };

/** The menu's titles, by the folder of their manifests. */
export const EXAMPLES = {
  "scale-out": "Plain scale-out",
  "offline-pod": "Offline a middle pod",
  "mixed-templates": "Mixed templates",
  "lose-primary": "Losing the primary",
  "rolling-restart": "A rolling restart",
  "shrunk-disk": "A shrunk disk",
  "deleted-cluster": "A deleted Cluster",
  "sharded-redis": "Sharded Redis",
  "flat-ordinals": "Flat ordinals",
  "gitops-edit": "A GitOps edit",
  "legacy-request": "A 0.9 request",
} as const;

export function example(folder: string): { state: string; change: string } {
  const read = (file: string) => {
    const url = new URL(`../../examples/manifests/${folder}/${file}`, import.meta.url);
    return existsSync(url) ? readFileSync(url, "utf8") : "";
  };
  return { state: read("1-state.yaml"), change: read("2-change.yaml") };
}

export interface Site {
  readonly url: string;
  readonly browser: Browser;
  /** A browser profile of its own with one tab, not yet on the page. */
  newWorkbench(options?: BrowserContextOptions): Promise<Workbench>;
  stop(): Promise<void>;
}

/** Serves www/dist on loopback, always under a sub-path, and starts Chromium. */
export async function startSite(): Promise<Site> {
  const server = await preview({
    configFile: false,
    root: fileURLToPath(new URL("../../www", import.meta.url)),
    base: "/team/tools/podplan/",
    appType: "mpa",
    logLevel: "silent",
    preview: { host: "127.0.0.1", port: 0 },
  });
  const url = server.resolvedUrls!.local[0]!;
  const browser = await launchChromium();
  return {
    url,
    browser,
    async newWorkbench(options) {
      const context = await browser.newContext({
        viewport: LAPTOP,
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      context.setDefaultTimeout(60_000);
      return new Workbench(await context.newPage(), url);
    },
    async stop() {
      await browser.close();
      await server.close();
    },
  };
}
