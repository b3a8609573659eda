// The objects that the cluster tests and benchmarks build on: one Cluster named `shop`, and requests on it.
import { API_VERSIONS, type KindName } from "../../sandbox/index.ts";

const DISK = {
  name: "data",
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "20Gi" } } },
};

export function object<Fields extends object>(
  kind: KindName,
  metadata: { name: string; namespace?: string },
  fields: Fields,
) {
  return { apiVersion: API_VERSIONS[kind], kind, metadata, ...fields };
}

export function component(fields: object = {}) {
  return { name: "db", componentDef: "mysql-8", replicas: 3, volumeClaimTemplates: [DISK], ...fields };
}

export function cluster(namespace: string, fields: object = {}) {
  const spec = { terminationPolicy: "Delete", componentSpecs: [component(fields)] };
  return object("Cluster", { name: "shop", namespace }, { spec });
}

export const grow = (replicaChanges: number, more: object = {}) => ({ scaleOut: { replicaChanges, ...more } });
export const shrink = (replicaChanges: number) => ({ scaleIn: { replicaChanges } });

/** A request on component `db` of Cluster `shop`. */
export function request(name: string, entry: object, spec: object = {}, metadata: object = {}) {
  const horizontalScaling = [{ componentName: "db", ...entry }];
  const fields = { spec: { clusterName: "shop", type: "HorizontalScaling", horizontalScaling, ...spec } };
  return object("OpsRequest", { name, ...metadata }, fields);
}
