// The webhook under heavy reviews, many connections and failing watches.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { after, before, test } from "node:test";
import { Sandbox, kubeBlocksCrds, waitFor } from "../../sandbox/index.ts";
import { grow, object, shrink } from "./controller-scenario.ts";
import { faultyProxy } from "./live-proxies.ts";
import { cluster, request } from "./live-support.ts";
import { LOADS, peakMemory, requestBehindTooMany, storeDefinition, storeHeavyState } from "./webhook-loads.ts";
import { Webhook, reviewOf } from "./webhook-support.ts";

const CHART_LIMIT = 512 * 1024 * 1024;

let sandbox;

before(async () => {
  sandbox = await Sandbox.start({ crds: kubeBlocksCrds() });
  await storeDefinition(sandbox);
});
after(() => sandbox.stop());

async function start(t, args = [], options = {}) {
  const webhook = await Webhook.start(sandbox, args, options);
  t.after(() => webhook.process.stop());
  return webhook;
}

const answerTo = async (webhook, body) => JSON.parse((await webhook.call("/validate", { body })).text).response;

/** A Cluster of three pods, the first of which leads. Returns a scale-in, and a way to move the lead. */
async function withPods(namespace) {
  await sandbox.createNamespace(namespace);
  await sandbox.client.createWithStatus({ ...cluster(namespace), status: { phase: "Running" } });
  const role = (leads) => ({ "kubeblocks.io/role": leads ? "primary" : "secondary" });
  for (const ordinal of [0, 1, 2]) {
    const labels = {
      "app.kubernetes.io/instance": "shop",
      "app.kubernetes.io/managed-by": "kubeblocks",
      "apps.kubeblocks.io/component-name": "db",
      ...role(ordinal === 0),
    };
    const spec = { containers: [{ name: "main", image: "db" }] };
    await sandbox.client.create(object("Pod", { name: `shop-db-${ordinal}`, namespace, labels }, { spec }));
  }
  const label = (pod, leads) => sandbox.client.patch("Pod", namespace, pod, { metadata: { labels: role(leads) } });
  return {
    scaleIn: reviewOf(request("drop", shrink(1), {}, { namespace })),
    failOver: () => Promise.all([label("shop-db-0", false), label("shop-db-2", true)]),
  };
}

const isOfPods = (call) => call.path.endsWith("/pods");

test("while its watch of Pods fails, it reads afresh or warns, and says that it is stale", async (t) => {
  const { scaleIn, failOver } = await withPods("failing");
  const proxy = await faultyProxy(t, sandbox, (call) => call.pass());
  const webhook = await start(t, [], { kubeconfig: proxy.kubeconfig });
  const warnings = async () => (await answerTo(webhook, scaleIn)).warnings.join("\n");
  const metrics = async () => (await webhook.call("/metrics")).text;
  assert.match(await metrics(), /watch_up\{resource="pods"\} 1/);

  proxy.handle = (call) => (isOfPods(call) ? call.answer(500) : call.pass());
  for (const call of proxy.calls.filter(isOfPods)) call.drop();
  await failOver();
  await waitFor("the watch to be down", async () => /watch_up\{resource="pods"\} 0/.test(await metrics()));
  assert.match(await warnings(), /unchecked: the webhook's watch of Pods has been failing/);

  proxy.handle = (call) => (isOfPods(call) && !call.path.includes("/namespaces/") ? call.answer(500) : call.pass());
  await waitFor("a fresh read", async () => /deletes-leader: .*shop-db-2/.test(await warnings()));

  // Lists that work between watches that fail are no recovery.
  proxy.handle = (call) => (isOfPods(call) && call.isWatch ? call.answer(400) : call.pass());
  await waitFor("unreadiness", async () => (await webhook.call("/readyz")).status === 503);
  assert.match((await webhook.call("/readyz")).text, /the watch of pods has been failing/);
  assert.match(await metrics(), /stale_seconds\{resource="pods"\} [1-9]\d/);
  assert.equal((await webhook.call("/readyz?exclude=watches")).status, 200);

  proxy.handle = (call) => call.pass();
  await waitFor("readiness", async () => (await webhook.call("/readyz")).status === 200);
  assert.doesNotMatch(await warnings(), /failing/);
});

test("a policy holds even while a watch is silently dead", async (t) => {
  const { scaleIn, failOver } = await withPods("silent");
  const proxy = await faultyProxy(t, sandbox, (call) => (isOfPods(call) && call.isWatch ? undefined : call.pass()));
  const webhook = await start(t, ["--deny=deletes-leader"], { kubeconfig: proxy.kubeconfig });
  assert.equal((await answerTo(webhook, scaleIn)).allowed, true);
  await failOver();
  await waitFor("a denial", async () => /deletes-leader/.test((await answerTo(webhook, scaleIn)).status?.message));
  assert.equal(proxy.calls.filter((call) => call.path === "/api/v1/pods" && !call.isWatch).length, 1);
});

test("it holds 256 connections, and idle ones make room for a review", async (t) => {
  const webhook = await start(t);
  const sockets = Array.from({ length: 300 }, () => connect(webhook.port, "127.0.0.1").on("error", () => {}));
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  await Promise.all(sockets.map((socket) => once(socket.resume(), "connect")));
  const body = reviewOf(request("add", grow(1), {}, { namespace: "default" }));
  assert.equal((await answerTo(webhook, body)).allowed, true);
  await new Promise(setImmediate);
  assert.ok(sockets.filter((socket) => socket.readable).length <= 256);
});

test("the costliest reviews stay within the chart's memory limit", { skip: process.platform !== "linux" }, async (t) => {
  await storeHeavyState(sandbox);
  const webhook = await start(t);
  const waiting = Object.values(LOADS);
  const sendAll = async () => {
    for (let make; (make = waiting.pop()); ) assert.equal((await answerTo(webhook, make())).uid, "1");
  };
  await Promise.all([sendAll(), sendAll(), sendAll(), sendAll()]);
  assert.match((await answerTo(webhook, requestBehindTooMany())).warnings.join(), /OpsRequests are too many/);
  assert.ok(peakMemory(webhook.process) < CHART_LIMIT, String(peakMemory(webhook.process)));
});
