import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { parseAllDocuments } from "yaml";
import { tool } from "../../sandbox/control-plane.ts";
import { ROOT, startController, waitFor } from "../../sandbox/index.ts";
import { OPS, object, shrink, startWorld } from "./controller-scenario.ts";
import { cluster, example, manifests, request, save } from "./live-support.ts";
import { Webhook, makeCertificate, reviewOf } from "./webhook-support.ts";

const NAMESPACE = "podplan-system";
const FENCED = { enabled: true, mode: "fenced" };
let world, sandbox;

before(async () => {
  world = await startWorld();
  ({ sandbox } = world);
  const labels = { "pod-security.kubernetes.io/warn": "restricted" };
  await sandbox.client.create(object("Namespace", { name: NAMESPACE, labels }, {}));
});
after(() => world.stop());

const parse = (text) =>
  parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter(Boolean);
const ofKind = (objects, ...kinds) => objects.filter(({ kind }) => kinds.includes(kind));
const named = (objects, kind, name) => ofKind(objects, kind).find(({ metadata }) => metadata.name === name);

function helm(command, values, release = "podplan") {
  const args = [...command, release, join(ROOT, "deploy/chart"), "-n", NAMESPACE, "-f", "-"];
  const env = {
    HELM_CACHE_HOME: sandbox.folder,
    HELM_CONFIG_HOME: sandbox.folder,
    HELM_DATA_HOME: sandbox.folder,
  };
  return sandbox.spawn(tool("helm"), args, { input: JSON.stringify(values), env }).exited;
}

async function render(values, release) {
  const { status, stdout, stderr } = await helm(["template"], values, release);
  assert.equal(status, 0, stderr);
  return parse(stdout);
}

const create = (...objects) =>
  sandbox.kubectl(["create", "--validate=false", "-f", "-"], { input: manifests(...objects) });

/** What a Deployment's container is run with. There is no kubelet, so it runs here, on loopback. */
async function container(objects, name) {
  const { serviceAccountName, containers } = named(objects, "Deployment", name).spec.template.spec;
  const args = containers[0].args.slice(1).filter((arg) => !/^--(listen|tls-)/.test(arg));
  return { args, kubeconfig: await sandbox.serviceAccountKubeconfig(NAMESPACE, serviceAccountName) };
}

/** Every right that the roles give, as `scope verb resource.group`. */
function rights(objects) {
  const each = ({ metadata, rules }) =>
    rules.flatMap(({ apiGroups, resources, verbs }) =>
      resources.flatMap((resource) =>
        verbs.map((verb) => `${metadata.namespace ?? "*"} ${verb} ${resource}.${apiGroups}`),
      ),
    );
  return ofKind(objects, "Role", "ClusterRole").flatMap(each).sort();
}

test("the controller's release and leave to run untested reach its flags", async () => {
  const controller = { ...FENCED, release: "1.0.0", allowUntestedRelease: true };
  const { spec } = named(await render({ controller }), "Deployment", "podplan-controller");
  const { args } = spec.template.spec.containers[0];
  assert.ok(args.includes("--release=1.0.0") && args.includes("--allow-untested-release"), args.join(" "));
});

test("every shape of the chart passes a strict server-side dry run and the restricted pod standard", async () => {
  const supplied = { secretName: "mine", caBundle: makeCertificate(sandbox.folder).pem };
  const scheduling = {
    nodeSelector: { pool: "a" },
    tolerations: [{ operator: "Exists" }],
    podAnnotations: { a: "b" },
  };
  for (const values of [
    {},
    ...parse(example("guides/guard-a-cluster.md", "yaml")),
    ...parse(example("guides/run-the-controller.md", "yaml")),
    {
      controller: { ...FENCED, ...scheduling },
      webhook: { tls: supplied, ...scheduling },
      image: { pullSecrets: ["pull"] },
    },
    { controller: { enabled: true }, webhook: { enabled: false } },
    {
      watchNamespace: "default",
      controller: { ...FENCED, backupNamespaces: [NAMESPACE] },
      webhook: { replicas: 1 },
    },
  ]) {
    const objects = await render(values);
    const dryRun = ["create", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", "-"];
    await sandbox.kubectl(dryRun, { input: manifests(...objects) });
    for (const { spec } of ofKind(objects, "Deployment")) {
      const [{ securityContext, livenessProbe, readinessProbe }] = spec.template.spec.containers;
      assert.ok(securityContext.readOnlyRootFilesystem && livenessProbe && readinessProbe);
    }
  }
});

test("each part is optional, and the webhook fails open by default", async () => {
  const defaults = await render({});
  assert.deepEqual(
    ofKind(defaults, "Deployment").map(({ metadata }) => metadata.name),
    ["podplan-webhook"],
  );
  assert.equal(ofKind(defaults, "ValidatingWebhookConfiguration")[0].webhooks[0].failurePolicy, "Ignore");
  assert.deepEqual(await render({ webhook: { enabled: false } }), []);
  const exclusive = await render({ controller: { enabled: true, mode: "exclusive" } });
  assert.deepEqual(ofKind(exclusive, "ValidatingAdmissionPolicy"), []);
});

test("deletions and other requests fail closed only once they are enforced", async () => {
  const policies = async (enforce) => {
    const objects = await render({ webhook: { failurePolicy: "Fail", enforce } });
    const { args } = ofKind(objects, "Deployment")[0].spec.template.spec.containers[0];
    const [{ webhooks }] = ofKind(objects, "ValidatingWebhookConfiguration");
    return [args.includes("--enforce=all"), ...webhooks.map(({ failurePolicy }) => failurePolicy)];
  };
  // An upgrade with `--reuse-values` has no such value.
  for (const enforce of [undefined, null]) assert.deepEqual(await policies(enforce), [false, "Fail", "Ignore"]);
  assert.deepEqual(await policies("all"), [true, "Fail", "Fail"]);
});

test("the controller's rights and the fence are the documented ones", async () => {
  const objects = await render({ controller: FENCED, webhook: { enabled: false } });
  const documented = (file) => parse(readFileSync(join(ROOT, "deploy", file), "utf8"));
  assert.deepEqual(rights(objects), rights(documented("rbac.yaml")));
  for (const { kind, metadata, spec } of documented("fence.yaml")) {
    assert.deepEqual(named(objects, kind, metadata.name).spec, spec);
  }
});

test("the webhook and an observing controller only read, and one namespace confines them", async () => {
  const granted = rights(await render({ controller: { enabled: true }, watchNamespace: "prod" }));
  assert.deepEqual(
    granted.filter((right) => !/ (get|list|watch) /.test(right) || /secrets/.test(right)),
    [],
  );
  assert.deepEqual(
    granted.filter((right) => !/^prod |definitions|componentversions|storageclasses|persistentvolumes\./.test(right)),
    [],
  );
});

test("with cert-manager, the certificate, its Secret and the registration fit together", async () => {
  const objects = await render({ webhook: { tls: { certManager: { enabled: true } } } });
  const [{ metadata, webhooks }] = ofKind(objects, "ValidatingWebhookConfiguration");
  const { spec } = named(
    objects,
    "Certificate",
    metadata.annotations["cert-manager.io/inject-ca-from"].split("/")[1],
  );
  const { service, caBundle } = webhooks[0].clientConfig;
  assert.deepEqual([spec.dnsNames, caBundle], [[`${service.name}.${service.namespace}.svc`], undefined]);
  assert.equal(
    ofKind(objects, "Deployment")[0].spec.template.spec.volumes[0].secret.secretName,
    spec.secretName,
  );
  assert.ok(named(objects, "Issuer", spec.issuerRef.name));
  assert.deepEqual(ofKind(objects, "Secret"), []);
});

test("values that cannot work are refused", async () => {
  for (const [values, pattern] of [
    [{ controller: { mode: "fence" } }, /mode/],
    [{ webhook: { failurPolicy: "Fail" } }, /failurPolicy/],
    [{ webhook: { tls: { secretName: "mine" } } }, /needs both secretName and caBundle/],
  ]) {
    const { status, stderr } = await helm(["template"], values);
    assert.equal(status, 1);
    assert.match(stderr, pattern);
  }
});

test("helm installs the chart, and an upgrade keeps its certificate", async () => {
  // No pod runs, so the registration must select nothing.
  const values = { webhook: { namespaceSelector: { matchLabels: { nothing: "has-this" } } } };
  const certificates = [];
  for (const replicas of [1, 2]) {
    const { status, stderr } = await helm(
      ["upgrade", "--install"],
      { webhook: { ...values.webhook, replicas } },
      "trial",
    );
    assert.equal(status, 0, stderr);
    certificates.push((await sandbox.client.get("Secret", NAMESPACE, "trial-podplan-webhook-tls")).data);
  }
  assert.deepEqual(certificates[1], certificates[0]);
});

test("confined to one namespace, both work with the rights that they have there", async () => {
  const shop = await world.scenario("confined");
  for (const mode of ["observe", "fenced"]) {
    const release = `podplan-${mode}`;
    const objects = await render(
      { watchNamespace: "confined", controller: { enabled: true, mode } },
      release,
    );
    await create(...objects.filter(({ kind }) => kind !== "ValidatingWebhookConfiguration"));
    const [pod, reviewer] = [
      await container(objects, `${release}-controller`),
      await container(objects, `${release}-webhook`),
    ];
    const controller = await startController(sandbox, pod.args, { kubeconfig: pod.kubeconfig });
    const webhook = await Webhook.start(sandbox, reviewer.args, { kubeconfig: reviewer.kubeconfig });
    const review = (namespace) =>
      webhook.call("/validate", { body: reviewOf(request("all", shrink(3), {}, { namespace })) });
    assert.match((await review("confined")).text, /"allowed":false/);
    assert.match((await review("default")).text, /"allowed":true.*unchecked/);
    if (mode === "observe") {
      await shop.request("drop", shrink(1));
      await controller.process.waitForOutput(/shop-db-2/);
    } else {
      await shop.ends("drop", "Succeed");
    }
    for (const { process } of [controller, webhook])
      assert.doesNotMatch((await process.stop()).stderr, /missing permission/);
  }
  await sandbox.client.delete("ValidatingAdmissionPolicyBinding", "", "podplan-fenced-fence");
});

test("the controller and the webhook work with the chart's accounts, arguments and certificate", async () => {
  const shop = await world.scenario("charted");
  const objects = await render({
    controller: FENCED,
    webhook: { deny: ["warnings"], failurePolicy: "Fail" },
  });
  const [[service], [registration]] = [
    ofKind(objects, "Service"),
    ofKind(objects, "ValidatingWebhookConfiguration"),
  ];
  await create(...objects.filter((each) => each !== service && each !== registration));

  const decoded = (base64) => Buffer.from(base64, "base64").toString();
  const [certFile, keyFile] = ["tls.crt", "tls.key"].map((key) => {
    writeFileSync(join(sandbox.folder, key), decoded(ofKind(objects, "Secret")[0].data[key]));
    return join(sandbox.folder, key);
  });
  const { clientConfig } = registration.webhooks[0];
  const certificate = { certFile, keyFile, pem: decoded(clientConfig.caBundle) };
  const pod = await container(objects, "podplan-webhook");
  const servername = `podplan-webhook.${NAMESPACE}.svc`;
  const webhook = await Webhook.start(sandbox, pod.args, {
    kubeconfig: pod.kubeconfig,
    certificate,
    servername,
  });
  for (const each of registration.webhooks) each.clientConfig.service.port = webhook.port;
  await create({ ...service, spec: { type: "ExternalName", externalName: "127.0.0.1" } }, registration);
  await webhook.isCalled(sandbox);
  const { args, kubeconfig } = await container(objects, "podplan-controller");
  await startController(sandbox, args, { kubeconfig });

  const apply = (metadata) =>
    sandbox.podplan([
      "apply",
      "--yes",
      "-n",
      "charted",
      "-f",
      save(sandbox, request("drop", shrink(1), {}, metadata)),
    ]);
  const denied = await apply({});
  assert.equal(denied.status, 1);
  assert.match(denied.stderr, /denied the request: deletes-volumes/);
  await assert.rejects(shop.patch("Cluster", "shop", cluster("charted", { replicas: 1 })), /deletes-volumes/);
  const accepted = await apply({ annotations: { "podplan.io/accept-hazards": "deletes-volumes" } });
  assert.equal(accepted.status, 0, accepted.stdout + accepted.stderr);
  assert.deepEqual(await shop.pods(), ["0", "1"]);
  const labels = { [`${OPS}ops-type`]: "HorizontalScaling" };
  await assert.rejects(shop.patch("OpsRequest", "drop", { metadata: { labels } }), /podplan-fence/);
  const forbidden = sandbox
    .auditEvents()
    .filter(({ user, responseStatus }) => user.username.includes(NAMESPACE) && responseStatus?.code === 403);
  assert.deepEqual(
    forbidden.map(({ requestURI }) => requestURI),
    [],
  );

  const dryRun = ["-n", "charted", "--dry-run=server"];
  const remove = (...flags) => sandbox.tryKubectl(["delete", "cluster", "shop", ...dryRun, ...flags]);
  const stop = object("OpsRequest", { name: "stop" }, { spec: { clusterName: "shop", type: "Stop" } });
  const stopped = await sandbox.tryKubectl(["create", "--validate=false", ...dryRun, "-f", "-"], { input: manifests(stop) });
  for (const [{ status, stderr }, code] of [[await remove(), "deletes-cluster"], [stopped, "causes-downtime"]]) {
    assert.equal(status, 0, stderr);
    assert.match(stderr, new RegExp(`Warning: ${code}: `));
  }

  // Even with `failurePolicy: Fail`, a webhook that is down holds up only what it would enforce.
  await webhook.process.stop();
  await shop.patch("Cluster", "shop", { metadata: { labels: { team: "a" } } });
  await shop.patch("OpsRequest", "drop", { spec: { cancel: true } });
  await shop.create("OpsRequest", { name: "stop" }, { spec: { clusterName: "shop", type: "Stop" } });
  assert.equal((await remove()).status, 0);

  const failing = JSON.stringify([{ op: "replace", path: "/webhooks/1/failurePolicy", value: "Fail" }]);
  await sandbox.kubectl(["patch", "validatingwebhookconfiguration", "podplan-webhook", "--type=json", "-p", failing]);
  await waitFor("deletions to fail closed", async () => (await remove()).status === 1);
  const collector = "--as=system:serviceaccount:kube-system:generic-garbage-collector";
  assert.equal((await remove(collector, "--as-group=system:masters")).status, 0);
});
