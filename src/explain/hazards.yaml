# Changes that are legal but dangerous, and notes.

- code: deletes-volumes
  summary: Volume claims are deleted with their pods.
  details: |
    By default a removed pod loses its claims, and so does one that is only taken offline. To keep them, set
    `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` on the component first. A removed shard or component
    follows `whenDeleted` instead.
  sample:
    component:
      volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 20Gi}}}}]
    scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1]}}
  miss: {component: {persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}}}

- code: deletes-leader
  summary: A pod that is deleted holds the leading role.
  details: |
    KubeBlocks removes the highest ordinals, whatever their roles. It tries a switchover first, but goes on if that
    fails. Switch over yourself, or name another pod; `podplan suggest --keep-leader` writes that request. Roles
    come from the Pods, the InstanceSet or a legacy Cluster's status.
  sample:
    component: {componentDef: db}
    definition: {roles: [{name: primary, updatePriority: 2}, {name: secondary, updatePriority: 1}]}
    pods: [secondary, secondary, primary]
    scale: {scaleIn: {replicaChanges: 1}}
  miss: {pods: [secondary, primary, secondary]}

- code: loses-quorum
  summary: Less than a majority of today's voters stays.
  details: |
    KubeBlocks checks no quorum. If the members do not leave the group cleanly, those left cannot elect a leader.
    Scale in by steps that each keep a majority, and let each finish.
  sample:
    component: {componentDef: db, replicas: 7}
    definition: &voting
      roles:
        - {name: leader, updatePriority: 2, participatesInQuorum: true}
        - {name: follower, updatePriority: 1, participatesInQuorum: true}
    scale: {scaleIn: {replicaChanges: 4}}
  miss: {scale: {scaleIn: {replicaChanges: 3}}}

- code: no-fault-tolerance
  summary: The voters left survive no failure, and today's do.
  details: A group of one or two voters stops when any of them fails. Keep at least three.
  sample:
    component: {componentDef: db}
    definition: *voting
    scale: {scaleIn: {replicaChanges: 1}}
  miss: {component: {replicas: 4}}

- code: keeps-unready-instance
  summary: A ready pod goes while an unready one stays.
  details: Readiness plays no part in KubeBlocks' choice. Name the unready pod in `onlineInstancesToOffline`.
  sample:
    component: {}
    pods: [ready, unready, ready]
    scale: {scaleIn: {replicaChanges: 1}}
  miss: {pods: [ready, ready, unready]}

- code: deletes-unnamed-instance
  summary: The request names pods, and another one goes too.
  details: |
    When `replicaChanges` is larger than the list, the rest is taken from the highest ordinals. Name every pod, or
    leave `replicaChanges` out.
  sample:
    component: {}
    scale: {scaleIn: {replicaChanges: 2, onlineInstancesToOffline: [demo-db-1]}}
  miss: {scale: {scaleIn: {replicaChanges: 1}}}

- code: replaces-instance
  summary: One component both loses and gains pods.
  details: |
    Listing a pod as offline, or adding a template, does not change `replicas`, so another pod comes or goes to
    make up the count. A new pod starts without the old one's data. If no swap is meant, change `replicas` too.
  sample:
    component: {}
    edit: {offlineInstances: [demo-db-1]}
  miss: {edit: {replicas: 2}}

- code: instance-stays-offline
  summary: A pod that is named to come online does not appear.
  details: |
    Coming online only takes a name off the offline list. Pods still get the lowest free ordinals, so a name beyond
    a gap stays unused. Add enough replicas to reach it, or take the names in the gap offline;
    `podplan suggest --restore POD` works that out.
  sample:
    component: {offlineInstances: [demo-db-5]}
    scale: {scaleOut: {replicaChanges: 1, offlineInstancesToOnline: [demo-db-5]}}
  miss: {scale: {scaleOut: {replicaChanges: 3}}}

- code: instance-ignored
  summary: The annotation that turns off strict validation dropped a name.
  details: A wrong name is skipped instead of refused, but a stated count still applies. Correct or remove the name.
  sample:
    component: {}
    scale: {scaleIn: {onlineInstancesToOffline: [demo-db-7]}}
    request: {metadata: {annotations: {apps.kubeblocks.io/ignore-strict-horizontal-scale-validation: "true"}}}
  miss: {scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1]}}}

- code: unknown-offline-instance
  summary: A new `offlineInstances` entry matches no pod.
  details: |
    Nothing checks that list in a Cluster edit. With a misspelt name and a lower `replicas`, the highest ordinal
    goes instead of the pod that was meant. Use the pod's full name.
  sample:
    component: {}
    edit: {replicas: 2, offlineInstances: [db-1]}
  miss: {edit: {offlineInstances: [demo-db-1]}}

- code: phantom-instance
  summary: KubeBlocks accepts a named pod that does not exist, so others go.
  details: |
    KubeBlocks checks names against ones that it predicts without the component's own `ordinals` or flat ordinals.
    Such a name passes, `replicas` drops, and a real pod is deleted. Edit the Cluster instead. podplan's controller
    refuses this request.
  sample:
    component: {ordinals: {discrete: [0, 5, 6]}}
    scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1]}}
  miss: {scale: {scaleIn: {onlineInstancesToOffline: [demo-db-0]}}}

- code: overlaps-running-request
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

- code: removes-shard
  summary: A whole shard goes with its data.
  details: |
    The shards whose names sort last go, not the newest or the emptiest, and a running request for that cannot be
    cancelled. Move their data first. To choose the shard, list it in the sharding's `offline`;
    `podplan suggest --remove SHARD` writes that edit.
  sample:
    sharding: {}
    scale: {shards: 2}
  miss: {scale: {shards: 4}}

- code: affects-every-shard
  summary: A replica change multiplies over the shards.
  details: |
    On a sharding, `scaleIn` and `scaleOut` change the replicas of each shard. To change the number of shards, set
    `shards`.
  sample:
    sharding: {}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {scale: {scaleOut: null, shards: 4}}

- code: may-never-finish
  summary: The Cluster changes, but the request may stay Running for ever.
  details: |
    Either KubeBlocks waits for pod names that it predicts wrongly, as with flat ordinals or a component's own
    `ordinals`, or the engine's `memberLeave` action needs a pod that is missing. Later requests queue behind it.
    In the first case edit the Cluster instead; in the second, bring the pod back first.
  sample:
    component: {ordinals: {ranges: [{start: 10, end: 19}]}}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {component: {ordinals: {ranges: [{start: 0, end: 9}]}}}

- code: instance-name-clash
  summary: Two components would produce the same pod name.
  details: |
    The template `large` of component `db` and a component `db-large` both name their pods `<cluster>-db-large-N`.
    Rename the template, or give it `ordinals` that the other does not use.
  sample:
    cluster: {spec: {componentSpecs: [{name: db, replicas: 3}, {name: db-large, replicas: 1}]}}
    scale: {scaleOut: {newInstances: [{name: large}]}}
  miss: {scale: {scaleOut: {newInstances: [{name: big}]}}}

- code: gitops-managed
  summary: The request changes a Cluster that Argo CD or Flux would set back.
  details: |
    A request rewrites the Cluster's spec, and the next sync undoes that, deleting any new pods. Change the Cluster
    in Git instead; `podplan suggest --as patch` writes the patch.
  sample:
    component: {}
    cluster: {metadata: {annotations: {argocd.argoproj.io/tracking-id: "demo:apps.kubeblocks.io/Cluster:default/demo"}}}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {scale: null, edit: {replicas: 4}}

- code: no-change
  summary: Nothing changes.
  details: |
    The change is accepted and leaves replicas, templates, offline names and shards as they are. Look for a
    misspelt field, or for a total that is already reached.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 0}}
  miss: {scale: {scaleOut: {replicaChanges: 1}}}

- code: partly-applied
  summary: KubeBlocks fails the request, but still scales the components that it reached before the fault.
  details: |
    Pod names and template sizes are checked component by component while the request is applied, and the changes
    made so far are stored. Do not send the request as it is: mend the error, or use one request for each component.
  sample:
    cluster: {spec: {componentSpecs: [{name: proxy, replicas: 2}, {name: db, replicas: 3}]}}
    request:
      spec:
        horizontalScaling:
          - {componentName: proxy, scaleIn: {replicaChanges: 1}}
          - {componentName: db, scaleIn: {onlineInstancesToOffline: [demo-db-3]}}
  miss: {cluster: {spec: {componentSpecs: [{name: proxy, replicas: 2}, {name: db, replicas: 4}]}}}

- code: unchecked
  summary: A check lacked its input.
  details: |
    The note names the object to supply, such as the ComponentDefinition for replica limits or the Pods for roles.
    Add it with `-f`, or use `--live`. `--deny unchecked` makes a pipeline insist on complete input.
  sample:
    component: {componentDef: db}
    cluster: {status: {phase: Running}}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {definition: {replicasLimit: {minReplicas: 1, maxReplicas: 9}}}

- code: waits-in-queue
  summary: The request waits for others to finish first.
  details: |
    The plan starts from the Cluster as it is now, and the phase and overlap checks are skipped. Plan again when
    the queue is empty.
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
