- code: immutable-field
  summary: An update changes, removes or adds a field that the API server keeps fixed.
  details: |
    A Cluster keeps its `clusterDef`, `topology` and `restore`. A request keeps its `type`, its Cluster,
    `force` and its list of changes; only `cancel` and the time limits can follow later. Put the value back,
    or create a new object under another name.
  sample:
    component: {}
    cluster: {spec: {clusterDef: mysql}}
    update: {spec: {clusterDef: postgresql}}
    run: podplan validate -f sample.yaml
  miss: {update: {spec: {clusterDef: mysql}}}

- code: integer-overflow
  summary: A number does not fit in the 32 bits that KubeBlocks reads it into.
  details: |
    The API server may store it all the same. The operator then fails to decode the object.
  sample:
    scale: {scaleOut: {replicaChanges: 1}}
    request: {spec: {timeoutSeconds: 2147483648}}
    run: podplan validate -f sample.yaml
  miss: {request: {spec: {timeoutSeconds: 2147483647}}}

- code: no-definition
  summary: A Cluster without `clusterDef` has a `topology`, or a part that names no definition.
  details: |
    The API server stores such a Cluster, but KubeBlocks cannot tell which engine to run and creates nothing.
    Set `spec.clusterDef`, or give every component a `componentDef` and every sharding a `shardingDef`.
  sample:
    component: {componentDef: mysql}
    cluster: {spec: {clusterDef: null, topology: semisync}}
    run: podplan validate -f sample.yaml
  miss: {cluster: {spec: {clusterDef: mysql}}}

- code: unknown-topology
  summary: The ClusterDefinition lacks the Cluster's `topology`, or the Cluster names none and there is no default.
  details: |
    KubeBlocks creates nothing until the topology is found. A stored `topology` is immutable, so check it first.
  sample:
    component: {}
    cluster: {spec: {clusterDef: mysql, topology: semi-sync}}
    objects: &topologies
      - apiVersion: apps.kubeblocks.io/v1
        kind: ClusterDefinition
        metadata: {name: mysql}
        spec: {topologies: [{name: semisync, default: true, components: [{name: db, compDef: mysql}]}]}
    run: podplan validate -f sample.yaml
  miss: {cluster: {spec: {topology: semisync}}}

- code: not-in-topology
  summary: A component or sharding is not part of the Cluster's topology.
  details: |
    With `clusterDef`, names come from the topology; an entry marked `template` also covers every name that
    starts with its own. KubeBlocks stops reconciling the whole Cluster over one that it lacks.
  sample:
    component: {name: dbs}
    cluster: {spec: {clusterDef: mysql}}
    objects: *topologies
    run: podplan validate -f sample.yaml
  miss: {component: {name: db}}

- code: cluster-being-deleted
  summary: The status of a 0.7 Cluster is asked for while the Cluster is being deleted.
  details: |
    KubeBlocks 0.7 treats a status pass over such a Cluster as an error, so the stored status is shown as it is.
  sample:
    objects:
      - apiVersion: apps.kubeblocks.io/v1alpha1
        kind: Cluster
        metadata: {name: demo, deletionTimestamp: "2024-01-01T00:00:00Z"}
        spec: {terminationPolicy: Delete}
    run: podplan status -f sample.yaml
  miss:
    objects:
      - apiVersion: apps.kubeblocks.io/v1alpha1
        kind: Cluster
        metadata: {name: demo, deletionTimestamp: "2024-01-01T00:00:00Z"}
        spec: {terminationPolicy: DoNotTerminate}

- code: progress-unknown
  summary: The progress of a running request cannot be worked out from the objects given.
  details: |
    The request has no snapshot, a workload's status cannot be decoded, or a 0.7 ClusterDefinition has an unknown
    `workloadType`. The stored progress is shown instead. Take the objects from the API server again, unedited.
  sample:
    component: {}
    objects: [{apiVersion: workloads.kubeblocks.io/v1, kind: InstanceSet, metadata: {name: demo-db}, status: {}}]
    scale: {scaleOut: {replicaChanges: 1}}
    request: {status: {phase: Running}}
    run: podplan status -f sample.yaml
  miss: {request: {status: {lastConfiguration: {components: {db: {replicas: 2}}}}}}

- code: incomplete-object
  summary: An object lacks something that the API server does not ask for, but KubeBlocks needs.
  details: |
    The object has no `spec`, a request names no Cluster or has no entry to scale, or a 1.x Cluster names its
    definition only in the older `clusterDefinitionRef`. It would be stored and then fail.
    `suggest` gives this warning for a patch of a Cluster that a snapshot or a share link has cut down.
  sample:
    scale: {scaleOut: {replicaChanges: 1}}
    request: {spec: {clusterName: ""}}
    run: podplan validate -f sample.yaml
  miss: {request: {spec: {clusterName: demo}}}

- code: unknown-definition
  summary: A Cluster names a ClusterDefinition, ClusterVersion or `componentDefRef` that is not among those supplied.
  details: |
    Others of the kind are in the input, so the name is probably misspelt. With none of the kind supplied, the note
    `unchecked` appears instead.
  sample:
    component: {}
    cluster: {spec: {clusterDef: mysq}}
    objects: *topologies
    run: podplan validate -f sample.yaml
  miss: {cluster: {spec: {clusterDef: mysql}}}

- code: outside-default-limits
  summary: A component has no replicas, or more than 16,384, and its ComponentDefinition was not supplied.
  details: |
    KubeBlocks refuses that count unless the definition's `replicasLimit` allows it. Supply the definition to get
    a verdict. To run no pod, `stop: true` works with any definition.
  sample:
    component: {componentDef: db, replicas: 0}
    run: podplan validate -f sample.yaml
  miss: {definition: {replicasLimit: {minReplicas: 0, maxReplicas: 5}}}

- code: deletion-refused
  summary: A Cluster is marked for deletion, but its `terminationPolicy` is `DoNotTerminate`.
  details: |
    KubeBlocks keeps it running, and deletes it as soon as the policy changes. The mark cannot be taken back.
  sample:
    component: {componentDef: db}
    cluster: {metadata: {deletionTimestamp: "2024-01-01T00:00:00Z"}, spec: {terminationPolicy: DoNotTerminate}}
    run: podplan validate -f sample.yaml
  miss: {cluster: {spec: {terminationPolicy: Delete}}}

- code: release-dependent
  summary: Whether the object is accepted depends on the release of KubeBlocks.
  details: |
    One release refuses or drops a field that another takes, and the object alone does not say which applies: 0.7
    and 0.9 share an `apiVersion`, as do 1.0, 1.1 and `main`. Name yours with `--release` to get its
    verdict alone. In a plan it is a note: the request and its Cluster are written for different releases.
    From `suggest` it is a note that the change needs 0.9.
  sample:
    component: &legacy {componentDefRef: mysql}
    cluster:
      apiVersion: apps.kubeblocks.io/v1alpha1
      spec: {clusterDefinitionRef: mysql, backup: {enabled: true}}
    run: podplan validate -f sample.yaml
  miss: {cluster: {spec: {backup: {method: xtrabackup}}}}

- code: unenforced-rule
  summary: An older Cluster breaks a rule that KubeBlocks declared just after 0.7, but that neither 0.7 nor 0.9 enforces.
  details: |
    The rules: `componentSpecs` is there; an update adds, removes and renames no component and changes no
    `componentDefRef`; a `mountPoint` is one folder at the root. With `--release` they are not checked.
  sample:
    component: *legacy
    cluster: &older {apiVersion: apps.kubeblocks.io/v1alpha1, spec: {clusterDefinitionRef: mysql}}
    edit: {componentDefRef: proxy}
    run: podplan validate -f sample.yaml
  miss: {edit: {componentDefRef: mysql}}

- code: incomplete-tls
  summary: An older Cluster turns `tls` on without an `issuer`, or has a `UserProvided` issuer without a `secretRef`.
  details: |
    The CRD accepts this, but KubeBlocks' webhook refuses it, and without the webhook no certificate is mounted.
  sample:
    component: {componentDefRef: mysql, tls: true}
    cluster: *older
    run: podplan validate -f sample.yaml
  miss: {component: {issuer: {name: KubeBlocks}}}

- code: invalid-resources
  summary: A component of an older Cluster requests more than its limit, or a resource other than CPU, memory and huge pages.
  details: |
    The CRD accepts this, but KubeBlocks' webhook refuses it, and Kubernetes creates no pod that requests more than its limit.
  sample:
    component: {componentDefRef: mysql, resources: {requests: {memory: 1025Mi}, limits: {memory: 1Gi}}}
    cluster: *older
    run: podplan validate -f sample.yaml
  miss: {component: {resources: {requests: {memory: 1024Mi}}}}

- code: claim-template-changed
  summary: An update of an older Cluster changes a component's claim templates in more than their sizes.
  details: |
    Existing claims cannot follow a new name, class or access mode, so KubeBlocks' webhook refuses the update.
  sample:
    component:
      componentDefRef: mysql
      volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 10Gi}}}}]
    cluster: *older
    edit:
      volumeClaimTemplates: [{name: data, spec: {storageClassName: fast, resources: {requests: {storage: 10Gi}}}}]
    run: podplan validate -f sample.yaml
  miss:
    edit:
      volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 20Gi}}}}]

- code: unknown-log
  summary: A value in `enabledLogs` is not among the `logConfigs` of the component's definition.
  details: |
    The CRD accepts this, but KubeBlocks then stops reconciling the Cluster. A definition without logs allows no value.
  sample:
    component: {componentDefRef: mysql, enabledLogs: [error, audit]}
    cluster: *older
    objects:
      - apiVersion: apps.kubeblocks.io/v1alpha1
        kind: ClusterDefinition
        metadata: {name: mysql}
        spec: {componentDefs: [{name: mysql, logConfigs: [{name: error}, {name: slow}]}]}
    run: podplan validate -f sample.yaml
  miss: {component: {enabledLogs: [error, slow]}}

- code: service-ref-conflict
  summary: Two service references of an older Cluster share a name but not a target.
  details: |
    KubeBlocks documents that they must agree. A reference's `cluster` beats its `serviceDescriptor`, and its
    `namespace` defaults to the Cluster's.
  sample:
    component: {componentDefRef: mysql, serviceRefs: [{name: etcd, cluster: east}, {name: etcd, cluster: west}]}
    cluster: *older
    run: podplan validate -f sample.yaml
  miss:
    component: {serviceRefs: [{name: etcd, cluster: east}, {name: etcd, cluster: east, serviceDescriptor: west}]}
