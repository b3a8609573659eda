# Things to know about a plan. Each hazard is described in its own file in `plan/hazards`.

- code: unchecked
  summary: A check lacked its input.
  details: |
    The note names the object to supply, such as the ComponentDefinition for replica limits or the Pods for roles.
    Add it with `-f`, or use `--live`. `--deny unchecked` makes a pipeline insist on complete input. The note also
    names each denied code that could not be judged; `apply` stops over those unless `--allow unchecked` is given.
  sample:
    component: {componentDef: db}
    cluster: {status: {phase: Running}}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {definition: {replicasLimit: {minReplicas: 1, maxReplicas: 9}}}

- code: waits-in-queue
  summary: The request waits for others to finish first.
  details: |
    The plan starts from what the requests ahead will leave, including those that no controller has seen yet. If one
    of them fails or is cancelled the result differs, so plan again when its turn is near.
  sample:
    component: {}
    cluster:
      metadata: {annotations: {kubeblocks.io/ops-request: '[{"name":"restart","type":"Restart"}]'}}
      status: {phase: Updating}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {cluster: null}

- code: proposal-dialect
  summary: The request uses the fields of the first design, which no release shipped.
  details: podplan plans it, but KubeBlocks would not act on it. `podplan convert` rewrites it in today's form.
  sample:
    component: {}
    scale: {replicasToAdd: 2}
  miss: {scale: {replicasToAdd: null, scaleOut: {replicaChanges: 2}}}

- code: request-exists
  summary: A request of that name already exists, or comes earlier in the input.
  details: A request runs once, and applying it again does nothing. Give the new one another name.
  sample:
    component: {}
    objects:
      - apiVersion: operations.kubeblocks.io/v1alpha1
        kind: OpsRequest
        metadata: {name: scale}
        spec: {clusterName: demo, type: HorizontalScaling, horizontalScaling: [{componentName: db, scaleOut: {replicaChanges: 1}}]}
        status: {phase: Succeed}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {request: {metadata: {name: scale-again}}}

- code: cluster-left-behind
  summary: A Cluster leaves the manifests, and a mark keeps it from being deleted.
  details: |
    The marks are Argo CD's `Prune=false`, Flux's `prune: disabled` and `reconcile: disabled`, and
    Helm's `resource-policy: keep`. The Cluster goes on running, and no later change of the manifests reaches it.
  sample:
    component: {}
    cluster: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
    run: podplan diff sample.yaml /dev/null
  miss: {cluster: null}
