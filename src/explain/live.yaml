- code: request-already-started
  summary: An update changes what a request scales after KubeBlocks has begun to carry it out.
  details: |
    The CRD stops a change of `horizontalScaling`, but lets the list be removed and another be added.
    The request would then await other pods than the ones that it changed, so the webhook denies
    both steps. Let the request end, or cancel it, and create another.
  sample:
    run: >-
      kubectl patch opsrequest scale --type json -p '[{"op": "remove", "path": "/spec/horizontalScaling"}]'
  testedIn: tests/admission/requests.rs

- code: plan-changed
  summary: The cluster changed between showing a plan and writing, so `apply` or `cancel` stopped.
  details: |
    Both commands plan again after the answer. If other pods, disks or hazards come out, say because
    the primary moved or someone else scaled, the yes was given to something else, and nothing is
    written. Run the command again to review the new plan.
  sample:
    scale: {scaleIn: {replicaChanges: 1}}
    run: podplan apply -f sample.yaml
  testedIn: tests/cluster/live-apply.test.ts

- code: invalid-acceptance
  summary: An item of the annotation `podplan.io/accept-hazards` names no hazard.
  details: |
    The webhook reads the annotation as `CODE` or `CODE=POD` items, separated by commas. An item that
    is misspelt, or that names a refusal, accepts nothing, so a hazard that policy denies stays denied.
  sample:
    scale: {scaleIn: {replicaChanges: 1}}
    request: {metadata: {annotations: {podplan.io/accept-hazards: delete-volumes}}}
    run: kubectl apply --dry-run=server -f sample.yaml
  testedIn: tests/admission/policy.rs
