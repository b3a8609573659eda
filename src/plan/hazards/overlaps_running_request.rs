use crate::diagnostic::{Code, Diagnostic};

hazard!(
    OVERLAPS_RUNNING_REQUEST = "overlaps-running-request",
    r#"
summary: The request conflicts with one under way, and KubeBlocks overlooks it.
details: |
  KubeBlocks stops comparing at the running request's first component that this one does not name. Wait for that
  request, or cancel it. podplan's controller refuses this request.
sample:
  cluster:
    metadata: {annotations: {kubeblocks.io/ops-request: '[{"name":"grow","type":"HorizontalScaling"}]'}}
    spec: {componentSpecs: [{name: proxy, replicas: 2}, {name: db, replicas: 4}]}
    status: {phase: Updating}
  objects:
    - apiVersion: operations.kubeblocks.io/v1alpha1
      kind: OpsRequest
      metadata: {name: grow}
      spec:
        clusterName: demo
        type: HorizontalScaling
        horizontalScaling:
          - {componentName: proxy, scaleOut: {replicaChanges: 1}}
          - {componentName: db, scaleOut: {replicaChanges: 1}}
      status:
        phase: Running
        lastConfiguration: {components: {proxy: {replicas: 1}, db: {replicas: 3}}}
  scale: {scaleIn: {replicaChanges: 1}}
  request: {spec: {force: true}}
miss: {scale: {scaleIn: null, scaleOut: {replicaChanges: 1}}}
"#
);

/// A conflict that KubeBlocks does not notice. The operations find these as they compare requests.
pub(in crate::plan) fn overlooked(problem: String, help: &str) -> Diagnostic {
    Diagnostic::new(Code::OVERLAPS_RUNNING_REQUEST, problem, help)
}
