// Finding out which KubeBlocks a cluster runs, with the CRDs of each release.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { parseAllDocuments } from "yaml";
import { Sandbox, kubeBlocksCrds, waitFor } from "../../sandbox/index.ts";
import { object, shrink } from "./controller-scenario.ts";
import { faultyProxy } from "./live-proxies.ts";
import { LEGACY, cluster, installOperator, request, save, userWith } from "./live-support.ts";

const skip = !kubeBlocksCrds() && "KubeBlocks' CRDs are absent";
let sandbox, reader;

async function snapshot(options = {}) {
  const { stdout } = await sandbox.podplan(["snapshot", "shop"], options);
  return parseAllDocuments(stdout).map((document) => document.toJS());
}
const recorded = async (options) => (await snapshot(options))[0]?.metadata.annotations?.["podplan.io/release"];

/** Replaces all of KubeBlocks' CRDs, and creates the Cluster. */
async function install(folder, apiVersion = cluster().apiVersion) {
  await sandbox.kubectl(["delete", "crd", "--all"]);
  await sandbox.installCrds(folder === "minimal" ? folder : kubeBlocksCrds(folder));
  const created = cluster("default", folder === "crds-0.7" ? { componentDefRef: "mysql" } : {});
  created.spec.clusterDefinitionRef = folder === "crds-0.7" ? "mysql" : undefined;
  await sandbox.client.createWithStatus({ ...created, apiVersion, status: { phase: "Running" } });
}

describe("the installed release", { skip }, () => {
  before(async () => {
    sandbox = await Sandbox.start({ crds: "none" });
    const rules = [{ apiGroups: ["apps.kubeblocks.io"], resources: ["*"], verbs: ["get", "list"] }];
    reader = { kubeconfig: await userWith(sandbox, "reader", rules) };
  });
  after(() => sandbox.stop());

  test("is unknown where the CRDs have no schema; a topology's definitions are read", async () => {
    await install("minimal");
    const topologies = [{ name: "pair", components: [{ name: "db", compDef: "^mysql-\\d" }] }];
    for (const [kind, name, spec] of [
      ["ClusterDefinition", "mysql", { topologies }],
      ["ComponentDefinition", "mysql-8", {}],
      ["ComponentVersion", "engines", { releases: [{ name: "8", serviceVersion: "8.0.30" }] }],
    ]) {
      await sandbox.client.create(object(kind, { name }, { spec }));
    }
    const spec = { clusterDef: "mysql", topology: "pair", componentSpecs: [{ name: "db", replicas: 3 }] };
    await sandbox.client.patch("Cluster", "default", "shop", { spec });
    assert.equal(await recorded(), undefined);
    assert.deepEqual(
      (await snapshot()).map(({ kind }) => kind),
      ["Cluster", "ClusterDefinition", "ComponentDefinition", "ComponentVersion"],
    );
  });

  for (const [folder, release, apiVersion] of [
    ["crds-0.7", "0.7.5", LEGACY],
    ["crds-0.9", "0.9.5", LEGACY],
    ["crds", "main"],
    ["crds-1.0", "1.0.2"],
  ]) {
    test(`is ${release} by the schema of ${folder}, for a user with no right to Deployments or CRDs`, async () => {
      await install(folder, apiVersion);
      // The API server publishes a schema a moment after it serves the kind.
      await waitFor(release, async () => (await recorded(reader)) === release, { timeoutMs: 60_000 });
    });
  }

  test("is the operator's, for a user who may list it anywhere or in kb-system", async () => {
    await installOperator(sandbox, "1.0.1");
    assert.deepEqual([await recorded(), await recorded(reader)], ["1.0.1", "1.0.2"]);
    const role = ["-n", "kb-system", "deployments"];
    await sandbox.kubectl(["create", "role", ...role, "--verb=list", "--resource=deployments"]);
    await sandbox.kubectl(["create", "rolebinding", ...role, "--role=deployments", "--serviceaccount=default:reader"]);
    await waitFor("the role", async () => (await recorded(reader)) === "1.0.1");
  });

  test("is named in each plan, for each Cluster while two operators run", async () => {
    const file = save(sandbox, request("drop", shrink(1)));
    const json = async (...args) => JSON.parse((await sandbox.podplan([...args, "--live", "-o", "json"])).stdout);
    const planned = async (...flags) => (await json("plan", "-f", file, ...flags)).plans[0].release;
    await installOperator(sandbox, "0.9.4", "kubeblocks-old");
    assert.deepEqual(await planned(), { name: "1.0.1", source: "cluster" });
    assert.deepEqual((await json("suggest", "--replicas", "2")).plan.release, await planned());
    assert.deepEqual(await planned("--release", "main"), { name: "main", source: "option" });
    assert.match((await sandbox.podplan(["apply", "-f", file])).stdout, /1\.0\.1/);

    const annotations = { "kubeblocks.io/crd-api-version": LEGACY };
    await sandbox.client.patch("Cluster", "default", "shop", { metadata: { annotations } });
    assert.deepEqual([await planned(), await recorded()], [{ name: "0.9.4", source: "cluster" }, "0.9.4"]);
  });

  test("is not guessed at when the read fails", async (t) => {
    const proxy = await faultyProxy(t, sandbox, (call) =>
      call.path.endsWith("/deployments") ? call.answer(400) : call.pass(),
    );
    const { status, stdout, stderr } = await sandbox.podplan(["snapshot", "shop"], proxy);
    assert.equal(status, 0);
    assert.match(stderr, /cannot tell which KubeBlocks is installed: cannot list deployments/);
    assert.doesNotMatch(stdout, /podplan.io\/release/);
  });
});
