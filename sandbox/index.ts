/** The harness behind `make sandbox` and every test that needs a real API server. */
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
