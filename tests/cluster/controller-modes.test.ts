// The modes, start-up, and objects that no real schema would let in. These use the minimal CRDs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import {
  CONTROLLER_USER,
  ROOT,
  controllerKubeconfig,
  freePort,
  startController,
  waitFor,
} from "../../sandbox/index.ts";
import {
  OPS,
  QUEUE,
  component,
  condition,
  grow,
  logs,
  metric,
  object,
  shrink,
  startWorld,
  writesBy,
} from "./controller-scenario.ts";
import { userWith } from "./live-support.ts";

let world;
before(async () => (world = await startWorld({ crds: "minimal" })));
after(() => world?.stop());

const controllerOf = ({ namespace }, ...args) =>
  startController(world.sandbox, ["--namespace", namespace, ...args]);
const logged = (controller, matches) => waitFor("a log line", () => logs(controller).find(matches));
const writesIn = ({ namespace }) =>
  writesBy(world.sandbox, CONTROLLER_USER).filter(({ objectRef }) => objectRef.namespace === namespace);

/** Has the API server refuse changes to a namespace's Cluster spec, with this reason. */
async function freeze(shop, reason) {
  const name = shop.namespace;
  const resourceRules = [
    {
      apiGroups: ["apps.kubeblocks.io"],
      apiVersions: ["*"],
      operations: ["UPDATE"],
      resources: ["clusters"],
    },
  ];
  const expression = `object.metadata.namespace != '${name}' || object.spec == oldObject.spec`;
  const spec = {
    matchConstraints: { resourceRules },
    validations: [{ expression, reason, message: "change freeze" }],
  };
  await shop.client.create(object("ValidatingAdmissionPolicy", { name }, { spec }));
  const binding = { spec: { policyName: name, validationActions: ["Deny"] } };
  await shop.client.create(object("ValidatingAdmissionPolicyBinding", { name }, binding));
  const edit = () =>
    shop.client.patch("Cluster", name, "shop", { spec: { topology: "other" } }, { dryRun: "All" });
  await waitFor("the freeze", () =>
    edit().then(
      () => false,
      () => true,
    ),
  );
}

describe("a running controller", { concurrency: true }, () => {
  test("observes by default: it logs each plan and outcome, and writes nothing", async () => {
    const shop = await world.scenario("observe");
    const args = [
      "controller",
      "-n",
      shop.namespace,
      "--listen=127.0.0.1:0",
      "--leader-elect",
      "--leader-elect-id=observer",
    ];
    const process = world.sandbox.startPodplan(args, {
      kubeconfig: await controllerKubeconfig(world.sandbox),
    });
    const found = (request, verdict) =>
      logged({ process }, (line) => line.span?.request === request && line.verdict === verdict);
    // The test plays KubeBlocks, which removes one pod as planned and then one too many.
    for (const [name, from, to, verdict] of [
      ["right", 3, 2, "matched"],
      ["wrong", 2, 0, "differed"],
    ]) {
      await shop.request(name, shrink(1));
      assert.match((await found(name, "planned")).message, new RegExp(`shop-db-${from - 1}`));
      const { metadata } = await shop.patch("Cluster", "shop", {
        spec: { componentSpecs: [component({ replicas: to })] },
      });
      await shop.clusterSettles();
      const lastConfiguration = { components: { db: { replicas: from } } };
      await shop.client.patchStatus("OpsRequest", shop.namespace, name, {
        phase: "Succeed",
        lastConfiguration,
        clusterGeneration: metadata.generation,
      });
      await found(name, verdict);
    }
    assert.equal((await process.stop()).status, 0);
    assert.deepEqual(writesIn(shop), []);
    assert.equal(await shop.client.find("Lease", "podplan-system", "observer"), undefined);
  });

  test("leaves other types and other namespaces alone, and serves health and metrics", async () => {
    const [shop, other] = await Promise.all([world.scenario("exclusive"), world.scenario("elsewhere")]);
    const controller = await controllerOf(shop);
    const restart = await shop.create(
      "OpsRequest",
      { name: "restart" },
      { spec: { clusterName: "shop", type: "Restart" } },
    );
    await other.request("add", grow(1));
    await shop.request("add", grow(1));
    await shop.ends("add", "Succeed");
    assert.deepEqual(await shop.get("OpsRequest", "restart"), restart);
    assert.deepEqual(writesIn(other), []);
    assert.equal((await fetch(`${controller.url}/healthz`)).status, 200);
    assert.equal(await metric(controller, 'podplan_requests_finished_total{phase="Succeed"}'), 1);
    assert.equal(await metric(controller, 'podplan_cached_objects{resource="opsrequests"}'), 2);
    assert.equal((await logged(controller, ({ phase }) => phase === "Succeed")).span.cluster, "shop");
  });

  test("refuses the hazards that --deny names", async () => {
    const shop = await world.scenario("deny");
    await controllerOf(shop, "--deny=deletes-volumes");
    await shop.request("drop", shrink(1));
    assert.match(JSON.stringify((await shop.ends("drop", "Failed")).status), /data-shop-db-2/);
    assert.equal(await shop.specChanges(), 0);
  });

  test("with --events=warnings only a failure becomes an event, and the rest is logged", async () => {
    const shop = await world.scenario("quiet");
    const controller = await controllerOf(shop, "--events=warnings");
    await shop.request("add", grow(1));
    await shop.ends("add", "Succeed");
    await logged(controller, ({ reason }) => reason === "OpsRequestProcessedSuccessfully");
    await shop.request("too-many", shrink(9));
    await shop.event("too-many", "ValidateFailed");
    assert.equal((await controller.process.stop()).status, 0);
    assert.deepEqual((await shop.list("Event")).map(({ reason }) => reason), ["ValidateFailed"]);
  });

  test("lets a hazard pass that --allow names", async () => {
    const shop = await world.scenario("allow");
    await controllerOf(shop, "--deny=warnings", "--allow=deletes-volumes");
    await shop.request("drop", shrink(1));
    await shop.ends("drop", "Succeed");
    assert.deepEqual(await shop.pods(), ["0", "1"]);
  });

  test("restores into the class that --default-storage-class names", async () => {
    const shop = await world.scenario("storage-class");
    await controllerOf(shop, "--default-storage-class=fast");
    await shop.backup("nightly");
    await shop.request("add", grow(1, { fromBackup: { name: "nightly" } }));
    await shop.ends("add", "Succeed");
    const [{ spec }] = await shop.list("Restore");
    const [claim] = spec.prepareDataConfig.volumeClaimsTemplate.templates;
    assert.equal(claim.volumeClaimSpec.storageClassName, "fast");
  });

  test("refuses a named pod that does not exist, since another would go in its place", async () => {
    const ordinals = { ranges: [{ start: 10, end: 19 }] };
    const shop = await world.scenario("phantom", { componentSpecs: [component({ ordinals })] });
    await controllerOf(shop);
    await shop.request("off", { scaleIn: { onlineInstancesToOffline: ["shop-db-1"] } });
    assert.match(JSON.stringify((await shop.ends("off", "Failed")).status), /phantom-instance/);
    assert.deepEqual(await shop.pods(), ["10", "11", "12"]);
  });

  test("has the flags and metrics that its manual lists, and takes its examples", async () => {
    const page = (name) => readFileSync(join(ROOT, "docs", name), "utf8");
    const manual = page("guides/run-the-controller.md");
    const found = (text, pattern) => new Set([...text.matchAll(pattern)].map(([, name]) => name));
    const { stdout: help } = await world.sandbox.podplan(["controller", "--help"]);
    const flags = /^## controller(.+?)^## /ms.exec(page("reference/commands.md"))[1];
    const flag = /^ +(?:-n, )?(--[a-z-]+)/gm;
    assert.deepEqual(found(flags, flag), found(help, flag));

    const shop = await world.scenario("manual");
    const examples = [...found(manual, /^podplan controller (.+)/gm)];
    assert.ok(examples.length > 0);
    for (const example of examples) {
      const controller = await controllerOf(shop, ...example.split(" "));
      const served = await (await fetch(`${controller.url}/metrics`)).text();
      for (const name of found(served, /^# TYPE (\w+)/gm)) assert.ok(page("reference/metrics.md").includes(name), name);
      assert.equal((await controller.process.stop()).status, 0);
    }
  });

  test("is not stopped by malformed objects, whether listed or watched", async () => {
    const shop = await world.scenario("malformed");
    const deep = JSON.parse(`${'{"a":'.repeat(200)}1${"}".repeat(200)}`);
    const litter = async (prefix) => {
      await shop.create("OpsRequest", { name: `${prefix}-deep` }, { spec: { deep } });
      await shop.create("OpsRequest", { name: `${prefix}-bare` }, { spec: "text", status: { phase: 7 } });
      await shop.create(
        "InstanceSet",
        { name: `${prefix}-set` },
        { spec: [], status: { conditions: "none" } },
      );
      await shop.create(
        "Cluster",
        { name: prefix, annotations: { [QUEUE]: "[{" } },
        { spec: { componentSpecs: 3 } },
      );
      await shop.request(`${prefix}-on-bad-cluster`, grow(1), { clusterName: prefix });
      await shop.request(`${prefix}-odd-name`, grow(1), { clusterName: "../a b?" });
      await shop.request(`${prefix}-wrong-type`, grow("two"));
    };
    await litter("listed");
    const controller = await controllerOf(shop);
    await litter("watched");
    for (const prefix of ["listed", "watched"]) {
      await shop.ends(`${prefix}-wrong-type`, "Failed");
      await shop.reaches(`${prefix}-odd-name`, "Failed");
      await logged(
        controller,
        ({ name, message }) => name === `${prefix}-deep` && /nests deeper/.test(message),
      );
    }
    await shop.request("add", grow(1));
    await shop.ends("add", "Succeed");
    assert.equal(await metric(controller, "podplan_watch_errors_total"), 0);
  });

  test("retries a write that is forbidden for now, under one counted event", async () => {
    const shop = await world.scenario("forbidden");
    await freeze(shop, "Forbidden");
    await controllerOf(shop);
    await shop.request("add", grow(1));
    await waitFor("a repeat", async () => (await shop.event("add", "DoActionFailed")).count > 1);
    assert.match((await shop.event("add", "DoActionFailed")).message, /change freeze/);
    await shop.client.delete("ValidatingAdmissionPolicyBinding", "", shop.namespace);
    await shop.ends("add", "Succeed");
  });

  test("fails a request whose counts the API server finds invalid", async () => {
    const shop = await world.scenario("invalid");
    await freeze(shop, "Invalid");
    await controllerOf(shop);
    await shop.request("add", grow(1));
    assert.match(condition(await shop.ends("add", "Failed"), "Failed").message, /change freeze/);
  });
});

// The fence covers every namespace, so this runs alone.
describe("fenced mode", () => {
  test("takes a request only while the fence stands, and never one that KubeBlocks has", async () => {
    const shop = await world.scenario("fenced");
    const fence = (verb) => world.sandbox.kubectl([verb, "-f", join(ROOT, "deploy/fence.yaml")]);
    const label = { [`${OPS}ops-type`]: "HorizontalScaling" };
    const controller = await controllerOf(shop, "--mode=fenced");
    const isPassedOver = async (name) => {
      await logged(
        controller,
        ({ span, error }) => span?.request === name && /podplan-fence.* is not in force/.test(error),
      );
      assert.equal((await shop.get("OpsRequest", name)).status, undefined);
    };

    const theirs = await shop.request("theirs", grow(5), {}, { labels: label });
    await shop.request("ours", grow(1));
    await isPassedOver("ours");
    assert.deepEqual(writesIn(shop), []);

    await fence("create");
    assert.equal((await shop.ends("ours", "Succeed")).metadata.labels[`${OPS}ops-type`], undefined);
    assert.deepEqual(await shop.get("OpsRequest", "theirs"), theirs);

    await fence("delete");
    const tryLabel = () =>
      shop.client.patch(
        "OpsRequest",
        shop.namespace,
        "ours",
        { metadata: { labels: label } },
        { dryRun: "All" },
      );
    await waitFor("the fence to fall", tryLabel);
    await shop.request("later", grow(1));
    await isPassedOver("later");
    assert.equal((await shop.spec()).replicas, 4);
  });
});

test("a controller goes on without ClusterDefinitions and ComponentVersions", async (t) => {
  const resources = ["opsrequests", "clusters", "components", "instancesets", "pods", "restores"];
  const needed = [...resources, "componentdefinitions", "shardingdefinitions"];
  const rules = [{ apiGroups: ["*"], resources: needed, verbs: ["get", "list", "watch"] }];
  const kubeconfig = await userWith(world.sandbox, "older-rights", rules);
  const { process } = await startController(world.sandbox, ["--mode=observe"], { kubeconfig });
  t.after(() => process.stop());
  await process.waitForOutput(/going on without this kind.*clusterdefinitions/);
  await process.waitForOutput(/going on without this kind.*componentversions/);
});

test("a controller that starts warns only of a release that is untested or unknown", async () => {
  for (const [args, warning] of [
    [["--release=1.0"], /^$/],
    [["--release=1.0.0", "--mode=observe"], /^$/],
    [["--release=1.0.0", "--allow-untested-release"], /not shown to work beside KubeBlocks 1\.0\.0/],
    [[], /cannot tell which release/],
  ]) {
    const controller = await controllerOf({ namespace: "default" }, ...args);
    const warnings = logs(controller).filter(({ level }) => level === "WARN");
    assert.match(warnings.map(({ message }) => message).join(), warning);
    await controller.process.stop();
  }
});

describe("a controller that cannot start", () => {
  async function complaint(args, kubeconfig) {
    kubeconfig ??= await controllerKubeconfig(world.sandbox);
    const { status, stderr } = await world.sandbox.podplan(["controller", "--listen=127.0.0.1:0", ...args], {
      kubeconfig,
    });
    assert.equal(status, 2, stderr);
    return stderr;
  }

  test("names every missing permission that its mode needs", async () => {
    const kubeconfig = await world.sandbox.serviceAccountKubeconfig("default", "nobody");
    const writing = await complaint(["--mode=exclusive", "--leader-elect"], kubeconfig);
    assert.match(writing, /missing permission to watch clusters\.apps\.kubeblocks\.io cluster-wide/);
    assert.match(writing, /missing permission to patch opsrequests\.operations\.kubeblocks\.io\/status/);
    assert.match(writing, /missing permission to update leases\.coordination\.k8s\.io in namespace default/);
    const observing = await complaint(["-n", "shop"], kubeconfig);
    assert.match(observing, /missing permission to list pods in namespace shop/);
    assert.doesNotMatch(observing, /patch/);
  });

  test("names a release that its mode was not shown to work beside", async () => {
    for (const mode of ["exclusive", "fenced"]) {
      const said = await complaint([`--mode=${mode}`, "--release=1.0.0"]);
      assert.match(said, new RegExp(`${mode} mode was not shown to work beside KubeBlocks 1.0.0.*--allow-untested-release`));
    }
  });

  test("finds that release from the operator's Deployment", async (t) => {
    const { sandbox } = world;
    const labels = { "app.kubernetes.io/name": "kubeblocks", "app.kubernetes.io/component": "apps", "app.kubernetes.io/version": "1.0.1" };
    const containers = [{ name: "manager", image: "registry.example/kubeblocks:1.0.1" }];
    const operator = await sandbox.client.create({
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "kubeblocks", namespace: "default", labels },
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
    });
    t.after(() => sandbox.client.delete(operator, "default", "kubeblocks"));
    assert.match(await complaint(["--mode=exclusive"], sandbox.kubeconfig), /beside KubeBlocks 1\.0\.1/);
  });

  test("names a wrong flag, context, kubeconfig, token or server", async () => {
    const { sandbox } = world;
    assert.match(await complaint(["--deny=deletes-volume"]), /deletes-volumes/);
    assert.match(await complaint(["--failure-grace=120"]), /with a unit/);
    assert.match(await complaint(["--context=prod"]), /prod/);
    assert.match(
      await complaint(["--kubeconfig", join(sandbox.folder, "absent")]),
      /cannot read the kubeconfig .*absent/,
    );
    assert.match(await complaint([], sandbox.writeKubeconfig("stranger", "wrong")), /credentials/);
    const server = `https://127.0.0.1:${await freePort()}`;
    assert.match(
      await complaint([], sandbox.writeKubeconfig("down", "any", { server })),
      /Connection refused/,
    );
  });

  test("names a missing CRD", async () => {
    const name = "shardingdefinitions.apps.kubeblocks.io";
    await world.sandbox.kubectl(["delete", "crd", name]);
    const isServed = () =>
      world.sandbox.client.list("ShardingDefinition").then(
        () => true,
        () => false,
      );
    await waitFor("the kind to go", async () => !(await isServed()));
    assert.match(await complaint([]), new RegExp(`missing CRD ${name}`));
  });
});
