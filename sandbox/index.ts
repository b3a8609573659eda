/** The harness behind `make sandbox` and every test that needs a real API server. */
export { ApiError, type Change, Client, type Reply, type Watch, ignoring } from "./client.js";
export { kubeBlocksCrds, minimalCrds } from "./crds.js";
export { API_VERSIONS, type AnyObject, type Kind, type KubeObject } from "./kinds.js";
export { type Outcome, Process, freePort } from "./process.js";
export { type AuditEvent, PODPLAN_BIN, ROOT, type RunOptions, Sandbox, type SandboxOptions } from "./sandbox.js";
export { waitFor } from "./wait.js";
