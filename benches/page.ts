/** Times real keystrokes in Chromium until the picture is drawn, and weighs the built page. An argument picks cases by title. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { stringify } from "yaml";
import { example, EXAMPLES, startSite } from "../tests/page/site.ts";
import type { Workbench } from "../tests/page/workbench.ts";
import { BY_COUNT, cluster, request } from "./node/workload.ts";

const WARM_UP = 6;
const KEYSTROKES = 30;

interface Case {
  title: string;
  state: string;
  change: string;
  targetMs: number;
  /** Whether the keys go into the present state, as they must where no count of the change moves a pod. */
  typesInState?: boolean;
}

interface Timing {
  /** Handling the key, planning, updating the document, then style, layout and paint. */
  work: number;
  /** The same, with the idle wait for the display's next frame. */
  elapsed: number;
}

function sharded(title: string, named: boolean): Case {
  const metadata = { name: "bench", namespace: "default" };
  const shardings = [{ name: "db", shards: 2048, template: { name: "redis", replicas: 2 } }];
  const shards = Array.from({ length: named ? 2048 : 0 }, (_, index) => {
    const name = `db-${index.toString(36).padStart(3, "0")}`;
    const labels = {
      "app.kubernetes.io/instance": "bench",
      "apps.kubeblocks.io/sharding-name": "db",
      "apps.kubeblocks.io/component-name": name,
    };
    return {
      apiVersion: "apps.kubeblocks.io/v1",
      kind: "Component",
      metadata: { ...metadata, name: `bench-${name}`, labels },
    };
  });
  const objects = [
    { apiVersion: "apps.kubeblocks.io/v1", kind: "Cluster", metadata, spec: { shardings } },
    ...shards,
  ];
  const spec = {
    clusterName: "bench",
    type: "HorizontalScaling",
    horizontalScaling: [{ componentName: "db", shards: 2041 }],
  };
  return {
    title,
    state: objects.map((object) => stringify(object)).join("---\n"),
    change: stringify({ ...request({}), spec }),
    targetMs: 100,
  };
}

const CASES: Case[] = [
  ...Object.entries(EXAMPLES).map(([folder, title]) => ({
    title,
    ...example(folder),
    targetMs: 16,
    typesInState: ["shrunk-disk", "deleted-cluster"].includes(folder),
  })),
  {
    title: "16,384 replicas",
    state: stringify(cluster(16_384)),
    change: stringify(request(BY_COUNT)),
    targetMs: 100,
  },
  sharded("2,048 shards", false),
  sharded("2,048 shards with their Components", true),
  { ...sharded("The same, typing among them", true), typesInState: true },
];

/** Runs in the page: resolves once the next key has changed the pod map and that frame is painted. */
const TIME_NEXT_KEY = `({ timing: new Promise((resolve) => {
  let pressed;
  addEventListener("keydown", () => (pressed = performance.now()), { capture: true, once: true });
  const observer = new MutationObserver(() => {
    observer.disconnect();
    const updated = performance.now();
    frame.then((began) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => {
        const painted = performance.now();
        resolve({ work: updated - pressed + painted - Math.max(began, updated), elapsed: painted - pressed });
      };
      channel.port2.postMessage(null);
    });
  });
  observer.observe(document.querySelector(".canvas"), { subtree: true, childList: true, attributes: true, characterData: true });
  // Asked for first, so that it runs before the editor's own frame callbacks and counts them.
  const frame = new Promise((began) => addEventListener("keydown", () => requestAnimationFrame(() => began(performance.now())), { capture: true, once: true }));
}) })`;

/** Types over the last digit of the first count or pod name, to and fro. */
async function timeKeystrokes(workbench: Workbench, { title, state, change, typesInState }: Case): Promise<Timing[]> {
  const { keyboard } = workbench.page;
  const lines = (typesInState ? state : change).split("\n");
  const line = lines.findIndex((text) =>
    /^ +(replicaChanges: |replicas: |shards: |- \w+-\w+-)\d+$/.test(text),
  );
  const digit = Number(lines[line]?.at(-1));
  if (Object.values<string>(EXAMPLES).includes(title)) await workbench.chooseExample(title);
  else await workbench.load({ state, change });
  await workbench.goToEndOfLine(typesInState ? "Present state" : "Change", line + 1);
  const picture = () => workbench.region("Pod map").textContent();

  const timings: Timing[] = [];
  for (let stroke = 0; stroke < WARM_UP + KEYSTROKES; stroke++) {
    const before = await picture();
    await keyboard.press("Shift+ArrowLeft");
    const timer = await workbench.page.evaluateHandle<{ timing: Promise<Timing> }>(TIME_NEXT_KEY);
    await keyboard.press(String(stroke % 2 ? digit : digit === 1 ? 2 : digit - 1));
    timings.push(await timer.evaluate(({ timing }) => timing));
    assert.match(await workbench.verdict(), typesInState ? /^(Accepted|Refused)/ : /^Accepted/);
    assert.notEqual(await picture(), before);
  }
  return timings.slice(WARM_UP);
}

const percentile = (values: number[], share: number) =>
  Number(values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))]?.toFixed(1));

const site = await startSite();
const rows: Record<string, object> = {};
try {
  for (const each of CASES.filter(({ title }) => title.includes(process.argv[2] ?? ""))) {
    const workbench = await site.newWorkbench();
    await workbench.open();
    const timings = await timeKeystrokes(workbench, each);
    const work = timings.map((timing) => timing.work);
    rows[each.title] = {
      "median ms": percentile(work, 0.5),
      "p90 ms": percentile(work, 0.9),
      "median ms with frame wait": percentile(
        timings.map((timing) => timing.elapsed),
        0.5,
      ),
      "target ms": each.targetMs,
    };
    await workbench.page.context().close();
  }
  console.log(
    `Keystroke to painted picture in Chromium ${site.browser.version()}, ${KEYSTROKES} keystrokes each`,
  );
  console.table(rows);
} finally {
  await site.stop();
}

const entries = readdirSync(fileURLToPath(new URL("../www/dist", import.meta.url)), {
  recursive: true,
  withFileTypes: true,
});
const sizes = entries
  .filter((entry) => entry.isFile())
  .map(({ parentPath, name }) => [name, gzipSync(readFileSync(join(parentPath, name))).length] as const);
const total = ["total (limit 900)", sizes.reduce((sum, [, bytes]) => sum + bytes, 0)] as const;
console.table(
  Object.fromEntries([...sizes, total].map(([name, bytes]) => [name, { "KB gzip": bytes / 1000 }])),
);
