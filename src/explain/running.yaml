- code: backup-namespace-not-allowed
  summary: The controller will not restore a Backup from another namespace than the Cluster's.
  details: |
    Nothing later checks that whoever made the request may read the data in that namespace, so the
    controller refuses unless it was started with that namespace in `--backup-namespaces`. Ask its
    operator to list it, or copy the Backup into the Cluster's namespace.
  sample:
    run: podplan controller --mode exclusive

- code: simulation-too-large
  summary: A simulation would pass one of its limits.
  details: |
    A simulation follows every pod of the components that change, so it takes at most 100 changes,
    50,000 pods and 5,000 steps, and fewer steps the more pods there are. `podplan plan` has no need
    to, and answers for far more.
  sample:
    sharding: {shards: 2000, template: {replicas: 100}}
    scale: {shards: 2001}
    run: podplan simulate -f sample.yaml
  miss: {sharding: {shards: 2, template: {replicas: 2}}, scale: {shards: 3}}

- code: request-stalls
  summary: A simulated request never ends.
  details: |
    Nothing else is left to happen, and the request is still waiting. The message says for what. On a
    real cluster it would hold its place until it is cancelled, deleted or timed out.
  sample:
    component: {replicas: 3}
    objects:
      - apiVersion: operations.kubeblocks.io/v1alpha1
        kind: OpsRequest
        metadata: {name: elsewhere}
        spec: {clusterName: other, type: HorizontalScaling, horizontalScaling: [{componentName: db}]}
        status: {phase: Running}
    scale: {scaleOut: {replicaChanges: 1}}
    request:
      metadata:
        annotations: {operations.kubeblocks.io/dependent-on-successful-ops: elsewhere}
    run: podplan simulate -f sample.yaml
  miss: {request: null}

- code: wedged
  summary: An audit finds a spec or a request that KubeBlocks cannot finish.
  details: |
    The present spec is one that a plan would refuse, such as too few ordinals for the replicas, a disk that is
    smaller than its claims, or a version that does not exist. Or a request under way waits for what does not come,
    and every later request of the Cluster waits behind it. The message says which. Correct the spec, or cancel or
    delete the request.
  sample:
    component: {replicas: 3, instances: [{name: big, replicas: 2, ordinals: {discrete: [0]}}]}
    run: podplan audit -f sample.yaml
  miss: {component: {instances: [{name: big, replicas: 2, ordinals: {discrete: [0, 1]}}]}}

- code: not-simulated
  summary: A simulation's timeline leaves out a change, or a part of one.
  details: |
    A change that KubeBlocks carries out is played from its plan. Where the plan does not say how it
    goes or ends, the timeline leaves it out, with the changes that build on it. The message says why.
  sample:
    component: {replicas: 3}
    objects:
      - apiVersion: operations.kubeblocks.io/v1alpha1
        kind: OpsRequest
        metadata: {name: nightly}
        spec: {clusterName: demo, type: Backup}
    scale: {scaleOut: {replicaChanges: 1}}
    run: podplan simulate -f sample.yaml
  miss: {objects: null}

- code: option-unused
  summary: An option of a simulation had no effect.
  details: |
    The pod that was to fail is not one that starts, no scale was left to cancel at that step,
    nothing was restored, or the second request is for another Cluster. The timeline is the one
    without that option.
  sample:
    component: {replicas: 3}
    scale: {scaleOut: {replicaChanges: 1}}
    run: podplan simulate -f sample.yaml --cancel-at 99
  miss: {run: podplan simulate -f sample.yaml --cancel-at 2}
