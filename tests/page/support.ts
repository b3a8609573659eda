import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import type { BrowserContextOptions } from "playwright-core";
import { stringify } from "yaml";
import { type Site, startSite } from "./site.ts";
import type { Workbench } from "./workbench.ts";

export let site: Site;

before(async () => {
  site = await startSite();
});
after(() => site.stop());

/**
 * A test that starts on the page, in a fresh profile. Whatever it does, it also fails at a script
 * error, a breach of the content security policy, or a request for anything but the page's own files.
 */
export function pageTest(
  name: string,
  body: (workbench: Workbench) => Promise<void>,
  options?: BrowserContextOptions,
) {
  test(name, async () => {
    const workbench = await site.newWorkbench(options);
    const context = workbench.page.context();
    const faults = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const isOwnFile =
        request.method() === "GET" &&
        /^(icon\.svg|assets\/[\w.-]+)?(#|$)/.test(request.url().replace(site.url, ""));
      if (!isOwnFile) faults.push(`requested ${request.url()}`);
    });
    try {
      await workbench.open();
      await body(workbench);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

/** Reads until the value equals, or matches, what is expected. */
export async function eventually(read: () => Promise<unknown>, expected: unknown) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const actual = await read();
    try {
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(25);
  }
}

/** What a release wrote. Never regenerate one: add new ones beside them. */
export const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();

export function cluster(spec: object, name = "shop") {
  return stringify({
    apiVersion: "apps.kubeblocks.io/v1",
    kind: "Cluster",
    metadata: { name, namespace: "prod" },
    spec,
  });
}

export function request(entry: object, name = "scale", clusterName = "shop") {
  return stringify({
    apiVersion: "operations.kubeblocks.io/v1alpha1",
    kind: "OpsRequest",
    metadata: { name, namespace: "prod" },
    spec: { clusterName, type: "HorizontalScaling", horizontalScaling: [entry] },
  });
}

/** The number, from 1, of the first line that holds a text. */
export function lineOf(text: string, part: string) {
  return text.split("\n").findIndex((line) => line.includes(part)) + 1;
}
