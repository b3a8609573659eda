import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { parse } from "yaml";
import { ROOT, Sandbox, kubeBlocksCrds, waitFor } from "../../sandbox/index.ts";
import { grow, object, shrink } from "./controller-scenario.ts";
import { cluster, example, installOperator, manifests, request, userWith } from "./live-support.ts";
import { Webhook, makeCertificate, reviewOf } from "./webhook-support.ts";

let sandbox;

before(async () => {
  sandbox = await Sandbox.start({ crds: kubeBlocksCrds() });
  const runtime = { containers: [{ name: "main", image: "db" }] };
  await sandbox.client.create(object("ComponentDefinition", { name: "mysql-8" }, { spec: { runtime } }));
});
after(() => sandbox.stop());

function apply(namespace, objects, ...flags) {
  const input = manifests(...objects);
  return sandbox.tryKubectl(["apply", "--validate=false", "-n", namespace, "-f", "-", ...flags], { input });
}

const preview = (namespace, ...objects) => apply(namespace, objects, "--dry-run=server");

async function runningCluster(namespace) {
  await sandbox.createNamespace(namespace);
  await sandbox.client.createWithStatus({ ...cluster(namespace), status: { phase: "Running" } });
  return namespace;
}

const ofType = (type, spec = {}, metadata = {}) =>
  object("OpsRequest", { name: type.toLowerCase(), ...metadata }, { spec: { clusterName: "shop", type, ...spec } });

const remove = (namespace, ...flags) => sandbox.tryKubectl(["delete", "cluster", "shop", "-n", namespace, ...flags]);

/** A code, and kubectl's answer to a change that has it. */
async function otherChanges(namespace) {
  return [
    ["restarts-pods", await preview(namespace, cluster(namespace, { env: [{ name: "A", value: "b" }] }))],
    ["causes-downtime", await preview(namespace, ofType("Stop"))],
    ["unknown-component", await preview(namespace, ofType("Restart", { restart: [{ componentName: "bd" }] }))],
    ["deletes-volumes", await remove(namespace, "--dry-run=server")],
  ];
}

/** The first vector of each refusal code and the first accepted one of each family, in namespaces of their own. */
function sampleVectors() {
  const lines = gunzipSync(readFileSync(join(ROOT, "tests/data/plan.jsonl.gz")))
    .toString()
    .trim()
    .split("\n");
  const picked = new Map();
  for (const vector of lines.map((line) => JSON.parse(line))) {
    const key = vector.expect.code ?? vector.family;
    // These name a Backup that they do not give.
    const lacksBackup = vector.expect.ok && JSON.stringify(vector).includes("fromBackup");
    if (!picked.has(key) && !lacksBackup) picked.set(key, vector);
  }
  return [...picked.values()].map(({ id, objects, expect }, index) => {
    const namespace = `vector-${index}`;
    // Definitions have no namespace, so each vector's get names of their own.
    const definitions = objects
      .filter(({ kind }) => kind.endsWith("Definition"))
      .map(({ metadata }) => metadata.name);
    const moved = JSON.parse(JSON.stringify(objects), (key, value) => {
      if (key === "namespace") return namespace;
      if (value?.kind?.endsWith?.("Definition")) value.metadata.name += `-${index}`;
      return /^(component|comp|sharding)Def$/.test(key) && definitions.includes(value)
        ? `${value}-${index}`
        : value;
    });
    return { id, expect, namespace, change: moved.pop(), stored: moved };
  });
}

describe("with the default policy", () => {
  const vectors = sampleVectors();
  let webhook;

  before(async () => {
    for (const { namespace, stored } of vectors) {
      await sandbox.createNamespace(namespace);
      for (const each of stored) await sandbox.client.createWithStatus(each);
    }
    await runningCluster("plain");
    webhook = await Webhook.start(sandbox);
    await webhook.register(sandbox);
  });

  test("kubectl gets the verdict of plan, and of plan --live, for every refusal code", async () => {
    assert.ok(vectors.filter(({ expect }) => !expect.ok).length >= 30);
    for (const { id, expect, namespace, stored, change } of vectors) {
      const plan = async (flags, objects) => {
        const input = manifests(...objects);
        const { stdout } = await sandbox.podplan(["plan", "-o", "json", ...flags, "-f", "-"], { input });
        return JSON.parse(stdout).plans.at(-1);
      };
      const [offline, live, answer] = await Promise.all([
        plan([], [...stored, change]),
        plan(["--live"], [change]),
        sandbox.tryKubectl(["create", "--validate=false", "--dry-run=server", "-n", namespace, "-f", "-"], {
          input: manifests(change),
        }),
      ]);
      const said = `${id}: ${answer.stderr}`;
      assert.deepEqual([offline.ok, live.ok], [expect.ok, expect.ok], id);
      assert.deepEqual(live.components, offline.components, id);
      if (expect.ok) {
        assert.equal(answer.status, 0, said);
      } else if (expect.code === "cluster-not-found") {
        assert.equal(answer.status, 0, said);
        assert.match(answer.stderr, /Warning: cluster-not-found: /);
      } else {
        const { code, message, help } = offline.diagnostics[0];
        assert.deepEqual(
          [answer.status, code, live.diagnostics[0].code],
          [1, expect.code, expect.code],
          said,
        );
        assert.ok(answer.stderr.includes(`denied the request: ${code}: ${message}`), said);
        assert.ok(answer.stderr.includes(help), said);
      }
    }
  });

  test("a server-side dry run is a preview, and stores nothing", async () => {
    const { status, stderr } = await preview("plain", request("drop", shrink(1)));
    assert.equal(status, 0, stderr);
    assert.match(stderr, /Warning: deletes-volumes: .*data-shop-db-2/);
    assert.match(stderr, /Warning: plan: db: 3 -> 2 replicas; deletes shop-db-2/);
    assert.deepEqual(await sandbox.client.list("OpsRequest", "plain"), []);
    assert.equal((await preview("plain", request("add", grow(1)))).stderr, "");
  });

  test("a Cluster edit is warned of or denied", async () => {
    assert.match(
      (await preview("plain", cluster("plain", { replicas: 2 }))).stderr,
      /Warning: deletes-volumes/,
    );
    const broken = await preview("plain", cluster("plain", { instances: [{ name: "big", replicas: 4 }] }));
    assert.equal(broken.status, 1);
    assert.match(broken.stderr, /denied the request: templates-exceed-replicas/);
  });

  test("a request may come in one apply with its Cluster, or with the edit that it needs", async () => {
    const namespace = await sandbox.createNamespace("together");
    const first = await apply(namespace, [request("early", grow(0)), cluster(namespace)]);
    assert.equal(first.status, 0, first.stderr);
    assert.match(first.stderr, /Warning: cluster-not-found/);
    const second = await apply(namespace, [cluster(namespace, { replicas: 6 }), request("late", shrink(4))]);
    assert.equal(second.status, 0, second.stderr);
  });

  test("the caches follow changes and deletions", async () => {
    const namespace = await runningCluster("moving");
    const labels = { "app.kubernetes.io/instance": "shop", "app.kubernetes.io/managed-by": "kubeblocks" };
    const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "77Gi" } } };
    const says = async (pattern) => {
      const body = reviewOf(request("drop", shrink(1), {}, { namespace }));
      await waitFor(String(pattern), async () =>
        pattern.test((await webhook.call("/validate", { body })).text),
      );
    };
    await sandbox.client.create(
      object("PersistentVolumeClaim", { name: "data-shop-db-2", namespace, labels }, { spec }),
    );
    await says(/77Gi/);
    await sandbox.client.delete("Cluster", namespace, "shop");
    await says(/cluster-not-found/);
  });

  test("oversized and malformed bodies are refused, and the server carries on", async () => {
    const post = async (body, headers = {}) => (await webhook.call("/validate", { body, headers })).status;
    // Answered on the header alone: the body never comes.
    assert.equal(await post("", { "content-length": 1e9 }), 413);
    const endless = post(" ".repeat(8e6), { "transfer-encoding": "chunked" });
    assert.ok([413, "EPIPE", "ECONNRESET"].includes(await endless.catch(({ code }) => code)));
    for (const body of ["", "{", "[]", '{"kind": "AdmissionReview"}', "[".repeat(1e6)]) {
      assert.equal(await post(body), 400, body.slice(0, 40));
    }
    assert.equal(await post(reviewOf(request("add", grow(1), {}, { namespace: "plain" }))), 200);
    assert.match(
      (await webhook.call("/metrics")).text,
      /podplan_admission_reviews_total\{verdict="denied"\} [1-9]/,
    );
  });
});

describe("with --deny warnings", () => {
  before(async () => (await Webhook.start(sandbox, ["--deny", "warnings"])).register(sandbox));

  test("a hazard is denied until the object accepts it", async () => {
    const namespace = await runningCluster("strict");
    const denied = await preview(namespace, request("drop", shrink(1)));
    assert.equal(denied.status, 1);
    assert.match(denied.stderr, /deletes-volumes: [^]*podplan.io\/accept-hazards: deletes-volumes/);
    const accepted = await preview(namespace, parse(example("reference/formats.md", "yaml")));
    const warnings = [
      "Warning: unchecked: not checked: the quorum of `db` (its definition declares no voters; if its pods vote, use the annotation `podplan.io/voters`)\n",
      "Warning: unchecked: help: Supply what is named. The command reads the objects itself with `--live`.\n",
      "Warning: plan: db: 3 -> 2 replicas; deletes shop-db-2\n",
    ];
    assert.deepEqual([accepted.status, accepted.stderr], [0, warnings.join("")]);
  });

  test("edits, requests and deletions that are no scale only warn", async () => {
    for (const [code, { status, stderr }] of await otherChanges(await runningCluster("upgraded"))) {
      assert.equal(status, 0, stderr);
      assert.match(stderr, new RegExp(`Warning: ${code}: `));
    }
  });

  test("every write of a request's life passes, by whichever user, and no other scale does", async () => {
    const namespace = await runningCluster("life");
    const { client } = sandbox;
    const scale = (value) =>
      client.patch("Cluster", namespace, "shop", [
        { op: "replace", path: "/spec/componentSpecs/0/replicas", value },
      ]);
    const queue = JSON.stringify([{ name: "add", type: "HorizontalScaling" }]);
    await client.create(request("add", grow(2), {}, { namespace }));
    await client.patch("OpsRequest", namespace, "add", {
      metadata: { finalizers: ["opsrequest.kubeblocks.io/finalizer"] },
    });
    await client.patch("Cluster", namespace, "shop", {
      metadata: { annotations: { "kubeblocks.io/ops-request": queue } },
    });
    const lastConfiguration = { components: { db: { replicas: 3 } } };
    await client.patchStatus("OpsRequest", namespace, "add", { phase: "Creating", lastConfiguration });
    await scale(5);
    await client.patchStatus("Cluster", namespace, "shop", { phase: "Updating" });
    await client.patch("Cluster", namespace, "shop", { spec: { terminationPolicy: "WipeOut" } });
    await assert.rejects(scale(3), /deletes-volumes/);
    await client.patch("OpsRequest", namespace, "add", { spec: { cancel: true } });
    await scale(3);
    await assert.rejects(scale(2), /deletes-volumes/);
    await client.delete("OpsRequest", namespace, "add");
    await client.patch("OpsRequest", namespace, "add", { metadata: { finalizers: null } });
    assert.equal(await client.find("OpsRequest", namespace, "add"), undefined);
  });

  test("KubeBlocks' own account is never reviewed", async () => {
    const namespace = await runningCluster("operated");
    const operator = ["--as=system:serviceaccount:kb-system:kubeblocks", "--as-group=system:masters"];
    const edit = [cluster(namespace, { replicas: 1 })];
    assert.equal((await apply(namespace, edit)).status, 1);
    assert.equal((await apply(namespace, edit, ...operator)).status, 0);
  });
});

describe("with --enforce all", () => {
  before(async () => (await Webhook.start(sandbox, ["--deny=warnings", "--enforce=all"])).register(sandbox));

  test("edits, requests and deletions that are no scale are denied", async () => {
    for (const [code, { status, stderr }] of await otherChanges(await runningCluster("enforced"))) {
      assert.equal(status, 1, stderr);
      assert.match(stderr, new RegExp(`denied the request: [^]*${code}: `));
    }
  });

  test("the write for an admitted request is not denied again", async () => {
    const namespace = await runningCluster("admitted");
    const { client } = sandbox;
    const stop = () =>
      client.patch("Cluster", namespace, "shop", [{ op: "add", path: "/spec/componentSpecs/0/stop", value: true }]);
    await assert.rejects(stop(), /causes-downtime/);
    const annotations = { "podplan.io/accept-hazards": "causes-downtime" };
    await client.create(ofType("Stop", {}, { namespace, annotations }));
    await client.patch("Cluster", namespace, "shop", {
      metadata: { annotations: { "kubeblocks.io/ops-request": JSON.stringify([{ name: "stop", type: "Stop" }]) } },
    });
    await stop();
  });

  test("a namespace's deletion goes ahead, and a deletion under way is not reviewed again", async () => {
    const namespace = await runningCluster("swept");
    await sandbox.client.patch("Cluster", namespace, "shop", { metadata: { finalizers: ["podplan.io/test"] } });
    assert.equal((await remove(namespace, "--wait=false")).status, 1);
    const collector = ["--as=system:serviceaccount:kube-system:namespace-controller", "--as-group=system:masters"];
    for (const flags of [collector, []]) {
      const { status, stderr } = await remove(namespace, "--wait=false", ...flags);
      assert.deepEqual([status, stderr], [0, ""]);
    }
  });
});

describe("the server", () => {
  test("reads a claim's StorageClass and the Cluster's Backups", async () => {
    const namespace = await runningCluster("stored");
    const disks = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", metadata: { name: "fixed" }, provisioner: "none" };
    const labels = { "app.kubernetes.io/instance": "shop" };
    const spec = { backupPolicyName: "policy", backupMethod: "dump" };
    await apply(namespace, [disks, object("Backup", { name: "nightly", labels }, { spec })]);
    await sandbox.client.delete("ValidatingWebhookConfiguration", "", "podplan-test");
    const webhook = await Webhook.start(sandbox);
    const sized = (storage) =>
      cluster(namespace, {
        volumeClaimTemplates: [{ name: "data", spec: { storageClassName: "fixed", resources: { requests: { storage } } } }],
      });
    const { text } = await webhook.call("/validate", { body: reviewOf(sized("30Gi"), sized("20Gi")) });
    assert.match(text, /volume-not-expandable: .*`fixed`/);
    await webhook.register(sandbox);
    await sandbox.client.patch("Cluster", namespace, "shop", { spec: { terminationPolicy: "WipeOut" } });
    assert.match((await remove(namespace, "--dry-run=server")).stderr, /deletes-backups: .*nightly/);
  });

  test("takes up a rotated certificate, and keeps the old one until the new pair is whole", async () => {
    const webhook = await Webhook.start(sandbox);
    const { certFile, keyFile } = webhook.certificate;
    const next = makeCertificate(sandbox.folder);
    copyFileSync(next.certFile, certFile);
    assert.equal((await webhook.call("/healthz")).status, 200);
    copyFileSync(next.keyFile, keyFile);
    assert.equal((await webhook.call("/healthz", { ca: next.pem })).status, 200);
    await assert.rejects(webhook.call("/healthz"), /self.signed/);
    writeFileSync(certFile, "");
    assert.equal((await webhook.call("/healthz", { ca: next.pem })).status, 200);
    assert.equal((await webhook.process.stop()).status, 0);
  });

  test("names what is wrong with its flags", async () => {
    const [one, other] = [makeCertificate(sandbox.folder), makeCertificate(sandbox.folder)];
    for (const [certFile, keyFile, flags, pattern] of [
      [one.certFile, other.keyFile, [], /not a usable pair/],
      [one.keyFile, one.keyFile, [], /holds no PEM certificate/],
      [one.certFile, one.keyFile, ["--deny=delete-volumes"], /Did you mean `deletes-volumes`/],
    ]) {
      const files = ["--tls-cert", certFile, "--tls-key", keyFile];
      const { status, stderr } = await sandbox.podplan([
        "webhook",
        "--listen=127.0.0.1:0",
        ...files,
        ...flags,
      ]);
      assert.equal(status, 2);
      assert.match(stderr, pattern);
    }
  });

  test("finds the release and the features of KubeBlocks from its operator", async () => {
    await installOperator(sandbox, "1.0.1");
    await sandbox.kubectl(["set", "env", "-n", "kb-system", "deployment/kubeblocks", "IGNORE_POD_VERTICAL_SCALING=true"]);
    const webhook = await Webhook.start(sandbox);
    await webhook.process.waitForOutput(/found KubeBlocks.*1\.0\.1/);
    const restarts = async (fields) => {
      const body = reviewOf(cluster("plain", fields), cluster("plain", { resources: { limits: { cpu: "1" } } }));
      return (await webhook.call("/validate", { body })).text.includes("restarts-pods");
    };
    const resources = { limits: { cpu: "2" } };
    assert.equal(await restarts({ resources }), false);
    assert.equal(await restarts({ resources, env: [{ name: "A", value: "b" }] }), true);
  });

  test("says what it may not read, and does not take that for absent", async () => {
    const rules = [
      { apiGroups: ["apps.kubeblocks.io"], resources: ["clusters"], verbs: ["get", "list", "watch"] },
    ];
    const webhook = await Webhook.start(sandbox, [], {
      kubeconfig: await userWith(sandbox, "blinkered", rules),
    });
    await webhook.process.waitForOutput(/missing permission to list componentdefinitions/);
    const body = reviewOf(request("add", grow(1), {}, { namespace: "plain" }));
    const { response } = JSON.parse((await webhook.call("/validate", { body })).text);
    assert.equal(response.allowed, true);
    assert.match(response.warnings[0], /^unchecked: .*mysql-8/);
  });
});
