- code: request-already-started
  summary: An update changes what a request scales after KubeBlocks has begun to carry it out.
  details: |
    The CRD stops a change of `horizontalScaling`, but lets the list be removed and another be added.
    The request would then await other pods than the ones that it changed, so the webhook denies
    both steps. Let the request end, or cancel it, and create another.
  sample:
    run: >-
      kubectl patch opsrequest scale --type json -p '[{"op": "remove", "path": "/spec/horizontalScaling"}]'

- code: plan-changed
  summary: The cluster changed between showing a plan and writing, so `apply` or `cancel` stopped.
  details: |
    Both commands plan again after the answer. If other pods, disks or hazards come out, say because
    the primary moved, or if another request has appeared, the yes was given to something else, and
    nothing is written. If another request is stored in the very moment before its own, `apply`
    cancels its own. Run the command again to review the new plan.
  sample:
    scale: {scaleIn: {replicaChanges: 1}}
    run: podplan apply -f sample.yaml

- code: unreadable-cluster
  summary: The present state could not be read from the API server, so nothing was judged.
  details: |
    The message says why: the kubeconfig, the login, a proxy, a missing permission or CRD, a name that
    nothing has, or a server that fails or does not answer. Reads are tried again for a few seconds
    first, and `--request-timeout` sets how long one may take.
  sample:
    scale: {scaleIn: {replicaChanges: 1}}
    run: podplan plan --live --kubeconfig missing.yaml -f sample.yaml

- code: invalid-acceptance
  summary: An item of the annotation `podplan.io/accept-hazards` names no hazard.
  details: |
    The webhook reads the annotation as `CODE` or `CODE=POD` items, separated by commas. An item that
    is misspelt, or that names a refusal, accepts nothing, so a hazard that policy denies stays denied.
  sample:
    scale: {scaleIn: {replicaChanges: 1}}
    request: {metadata: {annotations: {podplan.io/accept-hazards: delete-volumes}}}
    run: kubectl apply --dry-run=server -f sample.yaml
