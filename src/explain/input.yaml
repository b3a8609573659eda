# Input that cannot be read, and fields that are not what their schema asks for.
# src/explain/sample.rs describes `sample` and `miss`.

- code: unreadable-input
  summary: A file or folder cannot be opened, or its bytes are not text.
  details: |
    Check the path and its permissions. Text must be UTF-8, or UTF-16 with a byte-order mark, as PowerShell
    writes it.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    run: podplan plan -f sampel.yaml
  miss: {run: null}

- code: invalid-syntax
  summary: The text is neither YAML nor JSON.
  details: |
    The position is where reading stopped. The cause, such as an unclosed quote or bracket, may be a few lines
    earlier.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    text: "data: [a, b\n"
  miss: {text: "data: [a, b]\n"}

- code: tab-indentation
  summary: A line is indented with a tab.
  details: YAML allows only spaces there. Replace the tabs, and set the editor to insert spaces.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    text: "data:\n\tkey: value\n"
  miss: {text: "data:\n  key: value\t# A tab is fine here.\n"}

- code: unrendered-template
  summary: The text is a Helm template, not a manifest.
  details: Render it first, as in `helm template CHART | podplan plan -f live.yaml -f -`.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    text: "replicas: {{ .Values.replicas }}\n"
  miss: {text: "summary: \"{{ .Labels.pod }} is down\"\n"}

- code: render-failed
  summary: The command of `--render` failed on one side of a diff.
  details: |
    The error has the end of the command's own message. podplan compares nothing then, because what is missing from
    one side would read as created or deleted.
  sample:
    component: {}
    run: podplan diff . . --render 'cat samples.yaml'
  miss: {run: podplan diff . . --render 'cat sample.yaml'}

- code: empty-input
  summary: A file holds no object.
  details: |
    Most often a command that should have written the file failed. One empty file among others is a warning;
    input with no object at all is an error.
  sample: {text: "# Nothing but a comment.\n"}
  miss:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}

- code: nothing-to-plan
  summary: The input holds no change.
  details: |
    A change is a request without a `status.phase`, a second Cluster of the same name, a `--delete`, or a
    running request with `cancel: true`. A request with a phase counts as present state; remove its `status` to
    plan it anew.
  sample: {component: {}}
  miss: {scale: {scaleOut: {replicaChanges: 1}}}

- code: duplicate-cluster
  summary: One side of a diff has two different Clusters of one name and namespace.
  details: |
    podplan cannot tell which of them is applied. Most often they are a Kustomize base and its patch, which need
    rendering first, or belong to two environments, which need a diff each.
  sample:
    component: {componentDef: db}
    edit: {replicas: 4}
    run: podplan diff /dev/null sample.yaml
  miss: {edit: null}

- code: input-too-large
  summary: The input is larger than 256 MiB, or holds more values than fit in bounded memory.
  details: |
    The message names the largest file. Give fewer objects, such as those of one namespace; `podplan snapshot`
    collects those of one Cluster, and `--live` has no such limit. In JavaScript and on the page the limit is 64 MiB.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    run: head -c 270000000 /dev/zero | podplan plan -f sample.yaml -f -
  miss:
    run: head -c 700000 /dev/zero | tr '\0' '#' | podplan plan -f sample.yaml -f -

- code: nesting-too-deep
  summary: Lists and mappings nest more than 128 deep.
  details: No Kubernetes object needs that. Check what produced the file.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    run: (printf '%200s' | tr ' ' '['; printf '%200s' | tr ' ' ']') | podplan plan -f sample.yaml -f -
  miss:
    run: (printf '%100s' | tr ' ' '['; printf '%100s' | tr ' ' ']') | podplan plan -f sample.yaml -f -

- code: too-many-aliases
  summary: YAML aliases expand to far more than the text holds.
  details: Aliases of aliases grow exponentially. Write the repeated parts out, or repeat less.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    text: |
      a: &a [x, x, x, x, x, x, x, x, x, x]
      b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
      c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
      d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
      e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
      f: &f [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
      g: &g [*f, *f, *f, *f, *f, *f, *f, *f, *f, *f]
      h: &h [*g, *g, *g, *g, *g, *g, *g, *g, *g, *g]
  miss:
    text: |
      a: &a [x, x, x, x, x, x, x, x, x, x]
      b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]

- code: invalid-option
  summary: An option has a value that podplan does not know.
  details: |
    `--deny` and `--allow` take codes, or `warnings` for all of them. A misspelt code is an error, so that a
    policy never silently stops applying. Refusals cannot be allowed.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    run: podplan plan -f sample.yaml --deny deletes-volume
  miss: {run: podplan plan -f sample.yaml --deny deletes-volumes}

- code: wrong-type
  summary: A field holds another type than its schema asks for, such as a quoted number.
  details: The API server would reject the object. For a number or a boolean, remove the quotes.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: "1"}}
  miss: {scale: {scaleOut: {replicaChanges: 1}}}

- code: missing-field
  summary: A required field is absent.
  details: |
    The API server would reject the object. Add the field, and check the indentation around it. As a note, it says
    that the API server fills in a value that may surprise.
  sample:
    component: {instances: [{name: large, replicas: 1}]}
    scale: {scaleOut: {instances: [{name: large}]}}
  miss: {scale: {scaleOut: {instances: [{name: large, replicaChanges: 1}]}}}

- code: invalid-value
  summary: A field's value is outside what its schema allows.
  details: Counts are never negative. To remove replicas, put a positive count under `scaleIn`.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: -1}}
  miss: {scale: {scaleOut: null, scaleIn: {replicaChanges: 1}}}

- code: duplicate-name
  summary: Two entries of a list have the same name.
  details: Components, templates and a request's entries are each unique by name. Merge the two, or rename one.
  sample:
    component: {}
    scale: {scaleOut: {newInstances: [{name: large}, {name: large}]}}
  miss: {scale: {scaleOut: {newInstances: [{name: large, replicas: 2}]}}}

- code: conflicting-fields
  summary: Two fields exclude each other.
  details: |
    One entry changes either the shard count or the replicas, and gives either a total or a change. Split the
    request in two, or drop one of the fields.
  sample:
    sharding: {}
    scale: {shards: 4, scaleOut: {replicaChanges: 1}}
  miss: {scale: {scaleOut: null}}

- code: unsupported-field
  summary: A field has no effect in the release that the object is written for, or no equivalent today.
  details: |
    The `instances` and `nodes` lists of 0.8 act only with `rsmTransformPolicy: ToPod`, and `fromBackup` needs
    KubeBlocks 1.0. podplan refuses the request instead of planning something other than what it says.
  sample:
    component: {}
    cluster: {apiVersion: apps.kubeblocks.io/v1alpha1}
    scale: {replicas: 2, instances: [demo-db-1]}
    request: {apiVersion: apps.kubeblocks.io/v1alpha1}
  miss: {scale: {instances: null}}

- code: unknown-field
  summary: A field is not in the schema, so KubeBlocks never sees it.
  details: The plan is made without the field. The help names the nearest real one.
  sample:
    component: {}
    scale: {scaleOut: {replicaChange: 1}}
  miss: {scale: {scaleOut: {replicaChange: null, replicaChanges: 1}}}

- code: duplicate-key
  summary: A mapping has the same key twice.
  details: |
    As in kubectl, the last one wins. Remove the other, or put `---` between two objects. A merge (`<<`) likewise
    overrides the keys before it, which other tools keep, so put it first.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    text: "replicas: 1\nreplicas: 2\n"
  miss: {text: "replicas: 1\n---\nreplicas: 2\n"}

- code: object-ignored
  summary: A document looks like a Cluster or a request, but is not read as one.
  details: |
    Objects of other kinds are passed over in silence. This one has a KubeBlocks field under a wrong `kind`,
    `apiVersion` or `spec.type`, lacks `kind` or `apiVersion` as the items of a `PodList` do, or is no object at all.
    From `suggest` it is a note on a change that the goal does not build on.
  sample:
    component: {}
    scale: {scaleOut: {replicaChanges: 1}}
    request: {kind: OpRequest}
  miss: {request: null}
