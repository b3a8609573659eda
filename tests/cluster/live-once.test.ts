// `apply` and `cancel` write once, and only on the plan that they showed. Most tests play the controller.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { controllerKubeconfig, ignoring, startController, waitFor } from "../../sandbox/index.ts";
import { component, grow, shrink, startWorld } from "./controller-scenario.ts";
import { faultyProxy } from "./live-proxies.ts";
import { USER_RULES, installOperator, onTerminal, request, save, userWith } from "./live-support.ts";

const SEED = Number(process.env.PODPLAN_SEED ?? 1);
const LEASE = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" };
const generated = () => ({ ...request("", shrink(1)), metadata: { generateName: "drop-" } });
let world, sandbox, documented;

before(async () => {
  world = await startWorld({ audit: false });
  ({ sandbox } = world);
  await installOperator(sandbox, "main");
  documented = await userWith(sandbox, "documented", USER_RULES);
});
after(() => world.stop());

const applying = ({ namespace }, object, ...flags) => {
  return ["apply", "-n", namespace, "-f", save(sandbox, object), "--deny", "deletes-leader", ...flags];
};
const applyingNow = (shop, object, ...flags) => applying(shop, object, "--yes", "--no-wait", ...flags);
const without = (resource) =>
  USER_RULES.map((rule) => ({ ...rule, resources: rule.resources.map((name) => name.replace(resource, "none")) }));

async function clear(shop) {
  for (const kind of ["OpsRequest", LEASE]) {
    await shop.client.request("DELETE", await shop.client.path(kind, shop.namespace));
  }
}

/** Runs a command once for each fault at each of its calls. `check` gets each outcome. */
async function withEveryFault(t, shop, { prepare, ending, check }) {
  let state = SEED;
  const pick = (choices) => choices[(state = (state * 48_271) % 2_147_483_647) % choices.length];
  const faults = {
    lost: (call) => call.carryOut().then(() => call.drop()),
    error: (call) => call.answer(pick([429, 500, 502, 503, 504])),
    late: (call) => call.carryOut().then(() => call.answer(pick([500, 503, 504]), pick([undefined, { gateway: "no reply" }]))),
    async interrupt(call, command) {
      if (call.isWrite && pick([true, false])) await call.carryOut();
      command.signal("SIGINT");
    },
  };
  const proxy = await faultyProxy(t, sandbox, undefined, documented);
  const run = async (fault, at) => {
    await clear(shop);
    const args = await prepare(pick);
    const length = fault === "interrupt" ? 1 : pick([1, 1, 2]);
    proxy.calls = [];
    proxy.handle = async (call, index) => {
      if (index >= at && index < at + length) return faults[fault](call, command);
      await call.pass();
      for (const name of call.isWatch && !(fault === "interrupt" && index > at) ? await shop.names("OpsRequest") : []) {
        await shop.client.patchStatus("OpsRequest", shop.namespace, name, { phase: ending }).catch(ignoring(404));
      }
    };
    const command = sandbox.startPodplan(args, proxy);
    const { status } = await command.exited;
    const story = `seed ${SEED}, ${fault} at ${proxy.calls[at]?.method} ${proxy.calls[at]?.path}:\n${command.output}`;
    assert.equal(status, fault === "interrupt" ? 130 : 0, story);
    check({ status, output: command.output, requests: await shop.list("OpsRequest"), story });
    // An interrupt at the calls that give up the turn keeps those from arriving.
    if (!(fault === "interrupt" && proxy.calls[at].path.includes("/leases/"))) {
      assert.deepEqual(await shop.list(LEASE), [], story);
    }
    return proxy.calls.length;
  };
  const calls = await run("none", Infinity);
  assert.ok(calls >= 6);
  for (let at = 0; at < calls; at += 1) {
    for (const fault of Object.keys(faults)) await run(fault, at);
  }
  t.diagnostic(`${calls} calls, ${calls * Object.keys(faults).length} runs`);
}

describe("with a lost reply, an error or an interrupt at every call", { concurrency: true }, () => {
  test("apply stores one request at most, and says whether it did", async (t) => {
    const shop = await world.scenario("applied");
    await withEveryFault(t, shop, {
      prepare: (pick) => applying(shop, pick([generated(), request("drop", shrink(1))]), "--yes"),
      ending: "Succeed",
      check({ status, output, requests, story }) {
        assert.ok(requests.length <= 1, story);
        if (status === 0) assert.equal(requests[0].status.phase, "Succeed", story);
        else if (requests.length === 0) assert.match(output, /Nothing was changed|may have been stored/, story);
        else assert.match(output, new RegExp(`${requests[0].metadata.name} (was stored and )?carries on`), story);
      },
    });
  });

  for (const phase of ["Pending", "Running"]) {
    test(`cancel says whether it has asked a ${phase} request to cancel`, async (t) => {
      const shop = await world.scenario(`cancelled-${phase.toLowerCase()}`);
      const status = { phase, lastConfiguration: { components: { db: { replicas: 2 } } } };
      await withEveryFault(t, shop, {
        async prepare() {
          await shop.client.createWithStatus({ ...request("add", grow(1), {}, { namespace: shop.namespace }), status });
          return ["cancel", "add", "-n", shop.namespace, "--yes"];
        },
        ending: "Cancelled",
        check({ output, requests: [add, ...others], story }) {
          assert.deepEqual(others, [], story);
          assert.equal(/(:|was) asked to cancel/.test(output), add.spec.cancel === true, story);
          if (!add.spec.cancel) assert.match(output, /Nothing was changed|may have been asked/, story);
        },
      });
    });
  }
});

test("a create that never gets an answer names the request, and does not invite another", async (t) => {
  const shop = await world.scenario("unanswered");
  const hung = await faultyProxy(t, sandbox, (call) => call.writesRequest || call.pass());
  const failing = await faultyProxy(t, sandbox, (call) => (call.writesRequest ? call.answer(503) : call.pass()));
  for (const proxy of [hung, failing]) {
    const { status, stderr } = await sandbox.podplan(applyingNow(shop, generated(), "--request-timeout=4s"), proxy);
    const names = proxy.calls.filter((call) => call.writesRequest).map(({ body }) => JSON.parse(body).metadata.name);
    assert.equal(status, 2);
    assert.equal(new Set(names).size, 1);
    assert.match(stderr, new RegExp(`may have been stored.*podplan status --live ${names[0]} -n unanswered`));
  }

  const retrying = sandbox.startPodplan(applyingNow(shop, generated()), failing);
  await retrying.waitForOutput(/trying again/);
  assert.equal((await retrying.stop("SIGINT")).status, 130);
  assert.match(retrying.stderr, /Interrupted. Request `drop-\w{5}` may have been stored/);
  assert.deepEqual([await shop.names("OpsRequest"), await shop.list(LEASE)], [[], []]);
});

test("a request that ran and was deleted before its reply came is not created again", async (t) => {
  const shop = await world.scenario("expired");
  const proxy = await faultyProxy(t, sandbox, async (call) => {
    if (!call.writesRequest) return call.pass();
    await call.carryOut();
    await shop.patch("Cluster", "shop", [{ op: "replace", path: "/spec/componentSpecs/0/replicas", value: 2 }]);
    await shop.client.delete("OpsRequest", shop.namespace, "drop");
    call.answer(504);
  });
  assert.equal((await sandbox.podplan(applyingNow(shop, request("drop", shrink(1))), proxy)).status, 2);
  assert.equal(proxy.calls.filter((call) => call.writesRequest).length, 1);
});

test("the controller scales once when every other write is stored but answered with an error", async (t) => {
  const shop = await world.scenario("controlled");
  let writes = 0;
  const spoil = (call) =>
    call.isWrite && call.path.includes("/namespaces/") && (writes += 1) % 2 === 1
      ? call.carryOut().then(() => call.answer(504))
      : call.pass();
  const { kubeconfig, calls } = await faultyProxy(t, sandbox, spoil, await controllerKubeconfig(sandbox));
  const controller = await startController(sandbox, ["-n", "controlled"], { kubeconfig });
  await shop.request("drop", shrink(1));
  await shop.ends("drop", "Succeed");
  await controller.process.stop();
  assert.deepEqual([await shop.pods(), await shop.specChanges()], [["0", "1"], 1]);
  const changes = calls.filter((call) => call.isWrite && call.method !== "POST" && !call.path.includes("/events"));
  assert.ok(changes.length > 3 && changes.every(({ body }) => JSON.parse(body).metadata.resourceVersion));
});

test("Ctrl-C at the prompt changes nothing, and a request that appears there changes the plan", async (t) => {
  const shop = await world.scenario("prompted");
  const prompted = async () => {
    const terminal = onTerminal(t, sandbox, applying(shop, generated()));
    await terminal.shows(/\[y\/N\]/);
    return terminal;
  };
  const interrupted = await prompted();
  interrupted.type("\u0003");
  assert.equal(await interrupted.status, 130);
  assert.match(interrupted.screen, /Nothing was changed/);

  const overtaken = await prompted();
  const restart = { clusterName: "shop", type: "Restart", restart: [{ componentName: "db" }] };
  await shop.create("OpsRequest", { name: "restart" }, { spec: restart });
  overtaken.type("y\n");
  assert.equal(await overtaken.status, 1);
  assert.match(overtaken.screen, /plan-changed/);
  assert.deepEqual(await shop.names("OpsRequest"), ["restart"]);
});

test("a request that runs to its end while the last plan is read changes the plan", async (t) => {
  const shop = await world.scenario("torn");
  let lists = 0;
  const proxy = await faultyProxy(t, sandbox, async (call) => {
    if (call.method === "GET" && call.path.endsWith("/opsrequests") && (lists += 1) === 2) {
      const quick = request("quick", shrink(1), {}, { namespace: "torn" });
      await shop.client.createWithStatus({ ...quick, status: { phase: "Succeed" } });
    }
    await call.pass();
  });
  assert.match((await sandbox.podplan(applyingNow(shop, generated()), proxy)).stderr, /plan-changed/);
  assert.deepEqual(await shop.names("OpsRequest"), ["quick"]);
});

/** Holds the calls that `isHeld` picks until there are two, so that both commands are at the same point. */
function inStep(isHeld) {
  let held = 0;
  return async (call) => {
    if (isHeld(call) && (held += 1) < 2) await waitFor("the other command", () => held >= 2);
    await call.pass();
  };
}

async function race(t, shop, objects, isHeld, user) {
  const proxy = await faultyProxy(t, sandbox, inStep(isHeld), user);
  const outcomes = await Promise.all(objects.map((object) => sandbox.podplan(applyingNow(shop, object), proxy)));
  const said = outcomes.map(({ stderr }) => stderr).join("\n");
  assert.deepEqual(outcomes.map(({ status }) => status).sort(), [0, 1], said);
  assert.match(said, /plan-changed/);
  return said;
}

const PAIRS = [
  [generated(), generated()],
  [request("one", shrink(1)), request("two", shrink(1))],
];

test("of two applies at the same moment, one creates its request", async (t) => {
  const shop = await world.scenario("raced");
  for (const objects of PAIRS) {
    await race(t, shop, objects, (call) => call.isWrite, documented);
    assert.deepEqual([(await shop.names("OpsRequest")).length, await shop.list(LEASE)], [1, []]);
    await clear(shop);
  }
});

test("without the right to Leases, the later of the two cancels its own", async (t) => {
  const shop = await world.scenario("unleased");
  const user = await userWith(sandbox, "unleased", without("leases"));
  for (const objects of PAIRS) {
    assert.match(await race(t, shop, objects, (call) => call.writesRequest, user), /cancelled before it started/);
    assert.deepEqual((await shop.list("OpsRequest")).map(({ spec }) => spec.cancel === true).sort(), [false, true]);
    await clear(shop);
  }
});

describe("an apply that holds the turn", { concurrency: true }, () => {
  const holding = async (t, shop) => {
    const proxy = await faultyProxy(t, sandbox, (call) => call.writesRequest || call.pass());
    const first = sandbox.startPodplan(applyingNow(shop, generated(), "--request-timeout=0"), proxy);
    const create = await waitFor("the create", () => proxy.calls.find((call) => call.writesRequest));
    return { proxy, first, create };
  };

  test("keeps it for as long as its create takes", async (t) => {
    const shop = await world.scenario("slow");
    const { proxy, first, create } = await holding(t, shop);
    const second = sandbox.startPodplan(applyingNow(shop, generated()));
    await second.waitForOutput(/waiting for another `podplan apply` on Cluster shop/);
    proxy.calls = [];
    await waitFor("more than the Lease's duration", () => proxy.calls.length > 6);
    await create.pass();
    assert.deepEqual([(await first.exited).status, (await second.exited).status], [0, 1]);
    assert.equal((await shop.names("OpsRequest")).length, 1);
  });

  test("holds no one up for long after it is killed", async (t) => {
    const shop = await world.scenario("killed");
    await (await holding(t, shop)).first.stop("SIGKILL");
    assert.equal((await shop.list(LEASE))[0].metadata.ownerReferences[0].name, "shop");
    assert.equal((await sandbox.podplan(applyingNow(shop, generated()))).status, 0);
    assert.deepEqual([(await shop.names("OpsRequest")).length, await shop.list(LEASE)], [1, []]);
  });
});

test("each of several queued scale-ins is planned behind the others, seen by a controller or not", async () => {
  const shop = await world.scenario("queued", { componentSpecs: [component({ replicas: 5 })] });
  await shop.patch("Pod", "shop-db-0", { metadata: { labels: { "kubeblocks.io/role": "secondary" } } });
  await shop.patch("Pod", "shop-db-2", { metadata: { labels: { "kubeblocks.io/role": "primary" } } });
  for (const [name, pod, expected] of [
    ["z", "shop-db-4", 0],
    ["y", "shop-db-3", 0],
    ["x", "shop-db-2", 1],
  ]) {
    const { status, stdout } = await sandbox.podplan(applyingNow(shop, request(name, shrink(1))));
    assert.match(stdout, new RegExp(`- ${pod}`));
    assert.deepEqual([status, /error\[deletes-leader\]/.test(stdout)], [expected, expected === 1], stdout);
    await shop.client.patchStatus("OpsRequest", "queued", "z", { phase: "Pending" });
  }
  assert.deepEqual(await shop.names("OpsRequest"), ["y", "z"]);
});

test("a denied hazard that could not be judged stops apply and cancel", async () => {
  const shop = await world.scenario("unjudged");
  const stops = async (args, kubeconfig) => {
    const { status, stdout, stderr } = await sandbox.podplan(args, { kubeconfig });
    assert.equal(status, 1, stdout + stderr);
    assert.match(stderr, /`deletes-leader`.*could not be judged, so nothing was written/);
  };
  const blind = await userWith(sandbox, "no-pods", without(/^(pods|instancesets)$/));
  const queueless = USER_RULES.map((rule) =>
    rule.resources.includes("opsrequests") ? { ...rule, verbs: ["get", "create"] } : rule,
  );
  await stops(applyingNow(shop, generated()), blind);
  await stops(applyingNow(shop, generated()), await userWith(sandbox, "no-queue", queueless));
  assert.deepEqual(await shop.names("OpsRequest"), []);

  const status = { phase: "Running", lastConfiguration: { components: { db: { replicas: 2 } } } };
  await shop.client.createWithStatus({ ...request("add", grow(1), {}, { namespace: "unjudged" }), status });
  await stops(["cancel", "add", "-n", "unjudged", "--yes", "--no-wait", "--deny", "deletes-leader"], blind);
  assert.ok(!(await shop.get("OpsRequest", "add")).spec.cancel);

  await clear(shop);
  const allowed = await sandbox.podplan(applyingNow(shop, generated(), "--allow", "unchecked"), { kubeconfig: blind });
  assert.equal(allowed.status, 0, allowed.stderr);
});
