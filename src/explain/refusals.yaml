# Changes that KubeBlocks refuses or can never finish, in the order that decides among them.

- code: cluster-not-found
  summary: No Cluster has the name and namespace that the request gives.
  details: Supply the Cluster with `-f`, or read it with `--live`, and check `spec.clusterName` and the namespace.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    request: {spec: {clusterName: dmeo}}
  miss: {request: null}

- code: empty-request
  summary: The request's `horizontalScaling` list is missing or empty.
  details: Add an entry with a `componentName` and `scaleIn`, `scaleOut` or `shards`.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    request: {spec: {horizontalScaling: []}}
  miss: {request: null}

- code: unknown-component
  summary: An entry names neither a component nor a sharding of the Cluster.
  details: Use the `name` from `componentSpecs` or `shardings`, without the Cluster's name in front.
  sample:
    component: {}
    scale: {componentName: demo-db, scaleOut: {replicaChanges: 1}}
  miss: {scale: {componentName: db}}

- code: backup-on-sharding
  summary: A sharding's entry uses `fromBackup`.
  details: Only a plain component can be scaled out from a Backup. Remove `fromBackup`.
  sample:
    sharding: {}
    scale: {scaleOut: {replicaChanges: 1, fromBackup: {name: nightly}}}
  miss: {scale: {scaleOut: {fromBackup: null}}}

- code: definition-not-found
  summary: The live cluster lacks the definition that a component or sharding names.
  details: |
    KubeBlocks reads the limits from it, and fails the request without it. Install the add-on, or correct the name.
    From files alone, a missing definition is only `unchecked`.
  sample:
    component: {componentDef: db}
    scale: {scaleOut: {replicaChanges: 1}}
    run: podplan plan -f sample.yaml --complete ComponentDefinition
  miss: {definition: {}}

- code: shards-on-component
  summary: "`shards` is given for a plain component."
  details: Only a sharding has shards. Use `scaleIn` or `scaleOut`.
  sample:
    component: {}
    scale: {shards: 4}
  miss: {component: null, sharding: {}}

- code: shards-out-of-range
  summary: "`shards` is outside the ShardingDefinition's limits, or 1 to 2,048 without any."
  details: "`shards` is the new total, not a change."
  sample:
    sharding: {}
    scale: {shards: 0}
  miss: {scale: {shards: 1}}

- code: named-instance-on-sharding
  summary: A sharding's entry lists pods by name.
  details: A replica change applies to every shard alike, so it cannot name the pods of one. Give a count.
  sample:
    sharding: {}
    scale: {scaleIn: {onlineInstancesToOffline: [demo-shard-x7k-1]}}
  miss: {scale: {scaleIn: {onlineInstancesToOffline: null, replicaChanges: 1}}}

- code: names-exceed-changes
  summary: More pods are listed than `replicaChanges` allows.
  details: Named pods are part of the count, repeats included. Raise `replicaChanges`, or leave it out.
  sample:
    component: {}
    scale: {scaleIn: {replicaChanges: 1, onlineInstancesToOffline: [demo-db-1, demo-db-2]}}
  miss: {scale: {scaleIn: {replicaChanges: 2}}}

- code: malformed-instance-name
  summary: A listed pod name has no dash.
  details: Such a name crashes KubeBlocks' controller. Give the pod's full name, not its ordinal.
  sample:
    component: {}
    scale: {scaleIn: {onlineInstancesToOffline: ["1"]}}
  miss: {scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1]}}}

- code: unknown-template
  summary: An `instances` entry names a template that the component lacks.
  details: "`instances` resizes existing templates. A new one goes under `scaleOut.newInstances`."
  sample:
    component: {}
    scale: {scaleOut: {instances: [{name: large, replicaChanges: 1}]}}
  miss: {component: {instances: [{name: large}]}}

- code: template-scale-in-too-large
  summary: An `instances` entry removes more replicas than its template has.
  details: A template without `replicas` has one. Lower the count.
  sample:
    component: {instances: [{name: large}]}
    scale: {scaleIn: {instances: [{name: large, replicaChanges: 2}]}}
  miss: {component: {instances: [{name: large, replicas: 2}]}}

- code: names-exceed-template-changes
  summary: More of a template's pods are listed than its `instances` entry allows.
  details: Raise that entry's `replicaChanges`, or remove the entry, so that the names set the count.
  sample:
    component: {instances: [{name: large, replicas: 2}]}
    scale:
      scaleIn:
        instances: [{name: large, replicaChanges: 1}]
        onlineInstancesToOffline: [demo-db-large-0, demo-db-large-1]
  miss: {scale: {scaleIn: {instances: null}}}

- code: template-exists
  summary: A `newInstances` entry reuses a template's name.
  details: A template stays in the Cluster even at 0 replicas. Grow it with `scaleOut.instances`, or pick a new name.
  sample:
    component: {instances: [{name: large, replicas: 0}]}
    scale: {scaleOut: {newInstances: [{name: large}]}}
  miss: {scale: {scaleOut: {newInstances: null, instances: [{name: large, replicaChanges: 1}]}}}

- code: template-changes-exceed-total
  summary: Template changes, named pods and new templates add up to more than `replicaChanges`.
  details: "`replicaChanges` is the total for its side. Raise it, or leave it out, so that it is the sum."
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1, newInstances: [{name: large, replicas: 2}]}}
  miss: {scale: {scaleOut: {replicaChanges: 2}}}

- code: below-min-replicas
  summary: The scale-in goes under the ComponentDefinition's minimum, or under 1 without one.
  details: |
    Each side is judged alone, so a pod cannot be swapped at the minimum: scale out first, then in. To run no pods,
    stop the component instead.
  sample:
    component: {}
    scale: {scaleIn: {replicaChanges: 3}}
  miss: {scale: {scaleIn: {replicaChanges: 2}}}

- code: above-max-replicas
  summary: The scale-out goes over the ComponentDefinition's maximum, or over 16,384 without one.
  details: "`replicaChanges` is the number to add, not the new total. Each side is judged alone."
  sample:
    component: {componentDef: db}
    definition: {replicasLimit: {minReplicas: 1, maxReplicas: 5}}
    scale: {scaleOut: {replicaChanges: 3}}
  miss: {scale: {scaleOut: {replicaChanges: 2}}}

- code: instance-in-both-lists
  summary: One pod is to go offline and come online.
  details: To recreate a pod under its own name, use two requests, one after the other.
  sample:
    component: {offlineInstances: [demo-db-0]}
    scale:
      scaleIn: {onlineInstancesToOffline: [demo-db-1]}
      scaleOut: {offlineInstancesToOnline: [demo-db-1]}
  miss: {scale: {scaleOut: {offlineInstancesToOnline: [demo-db-0]}}}

- code: queue-full
  summary: The Cluster's queue already holds 20 requests.
  details: Wait for some to finish, or delete those that are stuck.
  sample:
    component: {}
    queue: 20
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {queue: 19}

- code: cluster-phase-not-allowed
  summary: The request is not forced, and the Cluster is not Running, Abnormal or Failed.
  details: Wait for the Cluster, let the request wait with `preConditionDeadlineSeconds`, or set `force`.
  sample:
    component: {}
    cluster: {status: {phase: Updating}}
    scale: {scaleOut: {replicaChanges: 1}}
  miss: {request: {spec: {force: true}}}

- code: cluster-stopped
  summary: The request is forced, and the Cluster is Stopping or Stopped.
  details: "`force` does not help here. Start the Cluster first."
  sample:
    component: {}
    cluster: {status: {phase: Stopped}}
    scale: {scaleOut: {replicaChanges: 1}}
    request: {spec: {force: true}}
  miss: {cluster: {status: {phase: Updating}}}

- code: mixed-sharding-requests
  summary: Of this request and one under way, one sets a sharding's `shards` and the other its replicas.
  details: That pair crashes KubeBlocks' controller. Drop `force`, so that the request waits for its turn.
  sample:
    sharding: {}
    running: {scale: {shards: 3}, before: {shards: 2}}
    scale: {scaleOut: {replicaChanges: 1}}
    request: {spec: {force: true}}
  miss: {request: null}

- code: deletes-in-flight-instance
  summary: The request would remove a pod that one under way is adding.
  details: Wait for that request, or cancel it, which removes its pods.
  sample:
    component: {}
    running: {scale: {scaleOut: {replicaChanges: 1}}, before: {replicas: 2}}
    scale: {scaleIn: {replicaChanges: 1}}
    request: {spec: {force: true}}
  miss: {scale: {scaleIn: {onlineInstancesToOffline: [demo-db-0]}}}

- code: duplicate-to-offline
  summary: The list of pods to take offline has a repeat.
  details: List each pod once.
  sample:
    component: {}
    scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1, demo-db-1]}}
  miss: {scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1, demo-db-2]}}}

- code: instance-not-online
  summary: A pod to take offline is not one of the component's.
  details: |
    It is misspelt, already offline, or unknown to KubeBlocks' request controller, which predicts names without
    flat ordinals or the component's own `ordinals`. In the last case, edit the Cluster.
  sample:
    component: {}
    scale: {scaleIn: {onlineInstancesToOffline: [demo-db-3]}}
  miss: {component: {replicas: 4}}

- code: duplicate-to-online
  summary: The list of pods to bring online has a repeat.
  details: List each pod once.
  sample:
    component: {offlineInstances: [demo-db-1]}
    scale: {scaleOut: {offlineInstancesToOnline: [demo-db-1, demo-db-1]}}
  miss: {scale: {scaleOut: {offlineInstancesToOnline: [demo-db-1]}}}

- code: instance-not-offline
  summary: A pod to bring online is not in `offlineInstances`.
  details: A pod that went by count was never listed there. Add a replica with `replicaChanges` instead.
  sample:
    component: {}
    scale: {scaleOut: {offlineInstancesToOnline: [demo-db-3]}}
  miss: {component: {offlineInstances: [demo-db-3]}}

- code: templates-exceed-replicas
  summary: The templates would hold more replicas than the component does.
  details: A bare `replicaChanges` shrinks only the pods outside templates. Name the template under `instances`.
  sample:
    component: {instances: [{name: large, replicas: 3}]}
    scale: {scaleIn: {replicaChanges: 1}}
  miss: {scale: {scaleIn: {instances: [{name: large, replicaChanges: 1}]}}}

- code: shard-templates-exceed-shards
  summary: "`shardTemplates` would claim more shards than the sharding has."
  details: A request resizes only the shards outside templates. Lower a template's `shards` in the Cluster first.
  sample:
    sharding: {shardTemplates: [{name: hot, shards: 2}]}
    scale: {shards: 1}
  miss: {scale: {shards: 2}}

- code: not-enough-ordinals
  summary: A template would have fewer usable ordinals than replicas.
  details: KubeBlocks writes the spec, but can never name the pods. Widen `ordinals`; offline names use theirs up.
  sample:
    component: {instances: [{name: east, replicas: 2, ordinals: {ranges: [{start: 10, end: 12}]}}]}
    scale: {scaleOut: {instances: [{name: east, replicaChanges: 2}]}}
  miss: {scale: {scaleOut: {instances: [{name: east, replicaChanges: 1}]}}}

- code: inverted-ordinal-range
  summary: An ordinal range ends before it starts.
  details: "`start` and `end` are both ordinals, and both are included; `end` is not a length."
  sample:
    component: {}
    scale: {scaleOut: {newInstances: [{name: east, ordinals: {ranges: [{start: 10, end: 2}], discrete: [20]}}]}}
  miss: {scale: {scaleOut: {newInstances: [{name: east, ordinals: {ranges: [{start: 10, end: 10}]}}]}}}

- code: negative-ordinal
  summary: With flat ordinals, a template has an ordinal below zero.
  details: Use ordinals from 0 up.
  sample:
    component: {flatInstanceOrdinal: true}
    scale: {scaleOut: {newInstances: [{name: east, ordinals: {discrete: [-1]}}]}}
  miss: {scale: {scaleOut: {newInstances: [{name: east, ordinals: {discrete: [10]}}]}}}

- code: ordinal-overlap
  summary: With flat ordinals, two templates claim the same ordinal.
  details: Flat pod names hold no template, so each ordinal belongs to one. Give each template its own range.
  sample:
    component: {flatInstanceOrdinal: true, instances: [{name: west, ordinals: {ranges: [{start: 10, end: 19}]}}]}
    scale: {scaleOut: {newInstances: [{name: east, ordinals: {discrete: [19]}}]}}
  miss: {scale: {scaleOut: {newInstances: [{name: east, ordinals: {discrete: [20]}}]}}}

- code: scale-to-zero-stalls
  summary: A component with volume claims would go to 0 replicas without retaining them.
  details: |
    KubeBlocks does not delete the last claims, and the scale-in waits for ever. Set
    `persistentVolumeClaimRetentionPolicy.whenScaled: Retain`, or stop the component instead.
  sample:
    component:
      componentDef: db
      volumeClaimTemplates: &disks [{name: data, spec: {resources: {requests: {storage: 20Gi}}}}]
    definition: {replicasLimit: {minReplicas: 0, maxReplicas: 5}}
    scale: {scaleIn: {replicaChanges: 3}}
  miss: {component: {persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}}}

- code: backup-not-found
  summary: The live cluster lacks the Backup that `fromBackup` names.
  details: Check its name and namespace. From files alone, a missing Backup is only `unchecked`.
  sample:
    component: {volumeClaimTemplates: *disks}
    scale: &from-backup {scaleOut: {replicaChanges: 1, fromBackup: {name: nightly}}}
    run: podplan plan -f sample.yaml --complete Backup
  miss: {backup: {}}

- code: backup-not-completed
  summary: The Backup is not in a phase that can be restored.
  details: Wait until it is Completed, or name another.
  sample:
    component: {volumeClaimTemplates: *disks}
    backup: {phase: Failed}
    scale: *from-backup
  miss: {backup: {phase: Completed}}

- code: backup-without-volumes
  summary: The Backup holds nothing to restore into the component's volumes.
  details: New pods are filled from volume data, which a logical dump lacks. Use a physical or snapshot backup.
  sample:
    component: {volumeClaimTemplates: *disks}
    backup: {backupMethod: {name: dump, targetVolumes: {volumes: [logs]}}}
    scale: *from-backup
  miss: {backup: {backupMethod: {targetVolumes: {volumes: [data]}}}}

- code: backup-target-ambiguous
  summary: The Backup has several targets, and the request does not pick one of them.
  details: Set `fromBackup.sourceTargetName` to the name of one of the Backup's `status.targets`.
  sample:
    component: {volumeClaimTemplates: *disks}
    backup: {targets: [{name: east}, {name: west}]}
    scale: *from-backup
  miss: {scale: {scaleOut: {fromBackup: {sourceTargetName: east}}}}

- code: cancel-not-supported
  summary: The running request cannot be cancelled.
  details: A change of the shard count has no rollback. Let it finish, then set the count back.
  sample:
    sharding: {}
    running: {scale: {shards: 3}, before: {shards: 2}, cancel: true}
  miss:
    running: {scale: {shards: null, scaleOut: {replicaChanges: 1}}, before: {shards: null, replicas: 1}}

- code: plan-too-large
  summary: The answer would list more than 1,000,000 pods, or read the state of as many.
  details: That is podplan's own limit. Check the count for a slip, or plan the change in parts.
  sample:
    component: {componentDef: db}
    definition: {replicasLimit: {minReplicas: 1, maxReplicas: 2147483647}}
    scale: {scaleOut: {replicaChanges: 1000001}}
  miss: {scale: {scaleOut: {replicaChanges: 1001}}}

- code: volume-shrinks
  summary: A claim would have to become smaller.
  details: |
    No volume can shrink. Up to 1.0, KubeBlocks then applies nothing more to the component, and it does the same
    while a pod's claim is larger than its template for any other reason. Raise the template to the claim's size.
  sample:
    component: &disk
      volumeClaimTemplates: [{name: data, spec: {storageClassName: fast, resources: {requests: {storage: 20Gi}}}}]
    edit:
      volumeClaimTemplates: [{name: data, spec: {storageClassName: fast, resources: {requests: {storage: 10Gi}}}}]
  miss:
    edit: &larger
      volumeClaimTemplates: [{name: data, spec: {storageClassName: fast, resources: {requests: {storage: 30Gi}}}}]

- code: volume-not-expandable
  summary: A claim would have to grow, and its StorageClass does not allow that.
  details: A VolumeExpansion request fails. An edit is stored, and Kubernetes then rejects the larger claim on every try.
  sample:
    component: *disk
    objects: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}]
    edit: *larger
  miss:
    objects: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, allowVolumeExpansion: true}]

- code: unknown-volume
  summary: A VolumeExpansion names a claim template that the component lacks.
  details: KubeBlocks 0.9 fails the request at once. Later releases wait for half an hour first.
  sample:
    component: *disk
    request:
      spec:
        type: VolumeExpansion
        horizontalScaling: null
        volumeExpansion: [{componentName: db, volumeClaimTemplates: [{name: log, storage: 30Gi}]}]
  miss:
    request: {spec: {volumeExpansion: [{componentName: db, volumeClaimTemplates: [{name: data, storage: 30Gi}]}]}}

- code: version-not-found
  summary: The definition does not offer that `serviceVersion`.
  details: |
    The API server stores it, and KubeBlocks then applies nothing to the whole Cluster until it is corrected. The
    versions on offer are the definition's own and those of its ComponentVersion, and must match exactly.
  sample:
    component: {componentDef: db, serviceVersion: 1.0.0}
    definition: {serviceVersion: 1.0.0}
    objects:
      - apiVersion: apps.kubeblocks.io/v1
        kind: ComponentVersion
        metadata: {name: db}
        spec:
          compatibilityRules: [{compDefs: [db], releases: [next]}]
          releases: [{name: next, serviceVersion: 1.1.0}]
    edit: {serviceVersion: 1.2.0}
  miss: {edit: {serviceVersion: 1.1.0}}

- code: switchover-refused
  summary: KubeBlocks cannot carry out this Switchover.
  details: |
    The definition needs roles and a `switchover` action, and the pod a role. From 1.0, `instanceName` is the pod that
    gives up its role; before, it is the one that takes over, or `*` for any.
  sample:
    component: {componentDef: db}
    definition: {roles: [{name: primary, updatePriority: 2}, {name: secondary, updatePriority: 1}]}
    pods: [primary, secondary, secondary]
    request:
      spec: {type: Switchover, horizontalScaling: null, switchover: [{componentName: db, instanceName: demo-db-0}]}
  miss: {definition: {lifecycleActions: {switchover: {exec: {command: [switch]}}}}}

- code: rebuild-refused
  summary: KubeBlocks will not rebuild this pod.
  details: |
    Without `force` it rebuilds only a pod that is down. Replacing a pod, rather than rebuilding it in place, needs
    another healthy one, and is not possible in a sharding.
  sample:
    component: {}
    pods: [ready, unready, ready]
    request:
      spec:
        type: RebuildInstance
        horizontalScaling: null
        rebuildFrom: [{componentName: db, inPlace: true, instances: [{name: demo-db-0}]}]
  miss: {pods: [unready, ready, ready]}
