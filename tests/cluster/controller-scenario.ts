// What the controller's end-to-end tests share: one namespace, with one Cluster named `shop`.
import assert from "node:assert/strict";
import { Sandbox, kubeBlocksCrds, waitFor } from "../../sandbox/index.ts";
import { StandIn } from "../../sandbox/stand-in/index.ts";
import { component, object } from "./objects.ts";

export { component, grow, object, shrink } from "./objects.ts";

export const OPS = "operations.kubeblocks.io/";
export const QUEUE = "kubeblocks.io/ops-request";
export const FINALIZER = "opsrequest.kubeblocks.io/finalizer";
const ENDINGS = ["Succeed", "Failed", "Cancelled", "Aborted"];

/** An API server, with KubeBlocks' own CRDs where they are at hand, and the stand-in. */
export async function startWorld(options = {}) {
  if (!kubeBlocksCrds())
    console.log("KubeBlocks' CRDs are absent, so they were skipped for the minimal ones");
  const sandbox = await Sandbox.start({ crds: kubeBlocksCrds(), audit: true, ...options });
  const runtime = { containers: [{ name: "main", image: "registry.example/db:1" }] };
  const roles = [
    { name: "primary", updatePriority: 2, isExclusive: true },
    { name: "secondary", updatePriority: 1 },
  ];
  let standIn;
  try {
    await sandbox.client.create(object("ComponentDefinition", { name: "mysql-8" }, { spec: { runtime, roles } }));
    // A low threshold, so that the larger scenarios read compressed revisions.
    standIn = await StandIn.start(sandbox, { compressAbove: 4 });
  } catch (error) {
    // Servers left running would keep the test file from ending.
    await sandbox.stop();
    throw error;
  }
  return {
    sandbox,
    standIn,
    async scenario(namespace, spec = { componentSpecs: [component()] }) {
      const scenario = new Scenario(sandbox, standIn, await sandbox.createNamespace(namespace));
      await scenario.create("Cluster", { name: "shop" }, { spec: { terminationPolicy: "Delete", ...spec } });
      await scenario.clusterSettles();
      return scenario;
    },
    async stop() {
      standIn.stop();
      await sandbox.stop();
    },
  };
}

class Scenario {
  constructor(sandbox, standIn, namespace) {
    Object.assign(this, { sandbox, standIn, namespace, client: sandbox.client });
  }

  create(kind, metadata, fields) {
    return this.client.createWithStatus(object(kind, { ...metadata, namespace: this.namespace }, fields));
  }

  get(kind, name) {
    return this.client.find(kind, this.namespace, name);
  }

  patch(kind, name, body) {
    return this.client.patch(kind, this.namespace, name, body);
  }

  list(kind) {
    return this.client.list(kind, this.namespace);
  }

  async names(kind) {
    return (await this.list(kind)).map(({ metadata }) => metadata.name).sort();
  }

  hold(name) {
    this.standIn.hold(this.namespace, name);
  }

  fail(name) {
    this.standIn.fail(this.namespace, name);
  }

  release(name) {
    this.standIn.release(this.namespace, name);
  }

  request(name, entry, spec = {}, metadata = {}) {
    const horizontalScaling = [{ componentName: "db", ...entry }];
    const fields = { spec: { clusterName: "shop", type: "HorizontalScaling", horizontalScaling, ...spec } };
    return this.create("OpsRequest", { name, ...metadata }, fields);
  }

  cancel(name) {
    return this.patch("OpsRequest", name, { spec: { cancel: true } });
  }

  backup(name) {
    const backupMethod = { name: "physical", targetVolumes: { volumes: ["data"] } };
    const spec = { backupPolicyName: "standard", backupMethod: "physical" };
    return this.create(
      "Backup",
      { name },
      { spec, status: { phase: "Completed", backupMethod, target: {} } },
    );
  }

  /** Waits for a phase, and fails as soon as the request ends in another. */
  async reaches(name, phase) {
    let request;
    const arrived = async () => {
      request = await this.get("OpsRequest", name);
      return [phase, ...ENDINGS].includes(request.status?.phase);
    };
    await waitFor(phase, arrived).catch(() => {});
    assert.equal(request?.status?.phase, phase, `${name}: ${JSON.stringify(request?.status)}`);
    return request;
  }

  /** Waits for a request to end in this phase, and for the Cluster to be free and settled. */
  async ends(name, phase) {
    const request = await this.reaches(name, phase);
    await waitFor("the queue to empty", async () => {
      const { annotations = {} } = (await this.get("Cluster", "shop")).metadata;
      return !annotations[QUEUE] && !annotations["podplan.io/applied"];
    });
    await this.clusterSettles();
    return request;
  }

  clusterSettles() {
    return waitFor(`the Cluster in ${this.namespace} to settle`, async () => {
      const { metadata, status } = await this.get("Cluster", "shop");
      return status?.phase === "Running" && status.observedGeneration === metadata.generation;
    });
  }

  exists(kind, name) {
    return waitFor(`${kind} ${name}`, () => this.get(kind, name));
  }

  goes(kind, name) {
    return waitFor(`${kind} ${name} to go`, async () => !(await this.get(kind, name)));
  }

  /** The ends of the names of component `db`'s pods. */
  async pods() {
    return (await this.names("Pod")).map((name) => name.replace("shop-db-", ""));
  }

  /** Likewise, every pod that was ever deleted. */
  deletedPods() {
    return this.standIn.history
      .filter(
        ({ change, kind, namespace }) =>
          change === "deleted" && kind === "Pod" && namespace === this.namespace,
      )
      .map(({ name }) => name.replace("shop-db-", ""))
      .sort();
  }

  async spec() {
    return (await this.get("Cluster", "shop")).spec.componentSpecs[0];
  }

  /** How often the Cluster's spec has been changed. */
  async specChanges() {
    return (await this.get("Cluster", "shop")).metadata.generation - 1;
  }

  async queue() {
    return JSON.parse((await this.get("Cluster", "shop")).metadata.annotations?.[QUEUE] ?? "[]");
  }

  event(request, reason) {
    const matches = (event) => event.involvedObject.name === request && event.reason === reason;
    return waitFor(`the event ${reason}`, async () => (await this.list("Event")).find(matches));
  }
}

export function condition(request, type) {
  return request.status.conditions.find((each) => each.type === type);
}

/** Each object of a request's progress, with its status. */
export function progress(request, name = "db") {
  const details = request.status.components[name].progressDetails;
  return Object.fromEntries(details.map(({ objectKey, status }) => [objectKey, status]));
}

/** A controller's JSON log lines. */
export function logs({ process }) {
  return process.stderr
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** The sum of a metric's samples whose line starts with `prefix`. */
export async function metric({ url }, prefix) {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n");
  return lines
    .filter((line) => line.startsWith(prefix))
    .reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** What a user has tried to change, dry runs and access reviews apart. */
export function writesBy(sandbox, user) {
  return sandbox
    .auditEvents()
    .filter(
      (event) => event.user.username === user && ["create", "update", "patch", "delete"].includes(event.verb),
    )
    .filter(({ requestURI }) => !/dryRun|selfsubjectaccessreviews/.test(requestURI));
}
