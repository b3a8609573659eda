/**
 * The harness behind `make sandbox` and every test that needs a real API server. In `tests/cluster`:
 *
 * ```ts
 * import { Sandbox, kubeBlocksCrds, startController, waitFor } from "../../sandbox/index.ts";
 * import { StandIn } from "../../sandbox/stand-in/index.ts";
 *
 * const sandbox = await Sandbox.start({ crds: kubeBlocksCrds() });
 * const standIn = await StandIn.start(sandbox);
 * await startController(sandbox, ["--failure-grace=1s"]);
 * await sandbox.kubectl(["create", "-f", "sandbox/example/cluster.yaml"]);
 * await waitFor("a pod", () => sandbox.client.find("Pod", "default", "shop-mysql-0"));
 * standIn.stop();
 * await sandbox.stop();
 * ```
 *
 * `standIn.hold`, `fail` and `release` make a pod hang or fail, and `sandbox.restartApiServer` an outage.
 * Faulty networks are in `tests/cluster/live-proxies.ts`.
 */
export { ApiError, type Change, Client, type Reply, type Watch, ignoring } from "./client.ts";
export { CONTROLLER_USER, type Controller, controllerKubeconfig, startController } from "./controller.ts";
export { kubeBlocksCrds, minimalCrds } from "./crds.ts";
export { API_VERSIONS, type AnyObject, type Kind, type KindName, type KubeObject } from "./kinds.ts";
export { type Outcome, Process, freePort } from "./process.ts";
export {
  type AuditEvent,
  PODPLAN_BIN,
  ROOT,
  type RunOptions,
  Sandbox,
  type SandboxOptions,
} from "./sandbox.ts";
export { waitFor } from "./wait.ts";
