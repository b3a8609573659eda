# Goals that a request cannot reach, and requests that cannot be converted.

- code: invalid-goal
  summary: The goal contradicts itself, or leaves open which Cluster or component is meant.
  details: Drop one of the flags that disagree, or add `--cluster` or `--component`.
  sample:
    component: {}
    run: podplan suggest -f sample.yaml --remove demo-db-1 --keep demo-db-1
  miss: {run: podplan suggest -f sample.yaml --remove demo-db-1 --keep demo-db-2}

- code: goal-unreachable
  summary: Neither a request nor an edit reaches exactly the goal.
  details: |
    The input lacks what the goal refers to, such as the roles for `--keep-leader` or the Components of named shards,
    or KubeBlocks cannot express it, as with removing a pod from one shard alone. The help says which.
  sample:
    component: {componentDef: db}
    definition: {roles: [{name: primary, updatePriority: 2}, {name: secondary, updatePriority: 1}]}
    run: podplan suggest -f sample.yaml --replicas 2 --keep-leader
  miss: {pods: [secondary, secondary, primary]}

- code: needs-cluster-edit
  summary: No request reaches the goal, so the suggestion is a Cluster patch.
  details: |
    A request cannot bring back a far ordinal, name pods under flat ordinals or choose a shard. Apply the patch, or
    make the same edit in Git.
  sample:
    component: {offlineInstances: [demo-db-7]}
    run: podplan suggest -f sample.yaml --restore demo-db-7
  miss: {component: {offlineInstances: [demo-db-1, demo-db-7]}, run: podplan suggest -f sample.yaml --restore demo-db-1}

- code: needs-cordon
  summary: Pods are moved off a node, which has to be cordoned first.
  details: |
    The suggestion replaces the node's pods, and Kubernetes chooses where the new ones run. Run `kubectl cordon NODE`
    before the first step, or one may land on the same node. podplan does not read Nodes, so the note always appears.
  sample:
    component: {replicas: 1}
    objects: [{apiVersion: v1, kind: Pod, metadata: {name: demo-db-0}, spec: {nodeName: worker-1}}]
    run: podplan suggest -f sample.yaml --node worker-1
  miss: {run: podplan suggest -f sample.yaml --replace demo-db-0}

- code: conversion-changes-plan
  summary: In today's form the request would not do the same, so it is not converted.
  details: |
    Releases up to 0.9 check no replica limits in a request, and a total replaces a request under way where a change
    does not. The message gives the new verdict. Make the change as a Cluster edit, or write a new request.
  sample:
    component: {}
    cluster: {apiVersion: apps.kubeblocks.io/v1alpha1}
    scale: {replicas: 0}
    request: {apiVersion: apps.kubeblocks.io/v1alpha1}
    run: podplan convert -f sample.yaml
  miss: {scale: {replicas: 1}}

- code: converted-total
  summary: An absolute `replicas` became a change from the component's present count.
  details: Today's requests have no total. The converted one is right only while the component keeps that count.
  sample:
    component: {}
    scale: {replicas: 5}
    run: podplan convert -f sample.yaml
  miss: {scale: {replicas: null, replicasToAdd: 2}}
