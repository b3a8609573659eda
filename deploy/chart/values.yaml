image:
  # No image is published: push the one from `make dist` to your registry, and name it here.
  repository: podplan
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Serve this namespace alone, with rights in no other. Empty is all of them.
watchNamespace: ""

# json or text.
logFormat: json

webhook:
  enabled: true
  replicas: 2
  # Hazard codes to deny, or `warnings` for all of them; and codes to silence.
  deny: []
  allow: []
  # `all` lets every edit, request and deletion be denied. With `scaling`, what podplan 0.1 did not deny only warns.
  enforce: scaling
  # Users whose writes are never reviewed: KubeBlocks' manager. This chart's controller is added.
  operators:
    - system:serviceaccount:kb-system:kubeblocks
  # While the webhook is down, Ignore lets changes through unreviewed. Fail blocks scaling requests and edits
  # of a Cluster's spec, and with `enforce: all` other requests and deletions too. From Kubernetes 1.28,
  # operators, cancels and writes that leave the spec alone go through even then.
  failurePolicy: Ignore
  timeoutSeconds: 5
  # Which namespaces are reviewed. Empty is all of them.
  namespaceSelector: {}
  # With neither `certManager.enabled` nor `secretName`, Helm makes a self-signed certificate. It is valid for
  # ten years and kept across upgrades; to renew it, delete its Secret and upgrade. Tools that only render the
  # chart, such as Argo CD, would make a new one each time, so give them one of the other two.
  # The webhook takes up a renewed certificate without a restart.
  tls:
    certManager:
      enabled: false
      # Such as {kind: ClusterIssuer, name: internal}. If empty, the chart adds a CA of its own.
      issuerRef: {}
    # A kubernetes.io/tls Secret of yours for <release>-webhook.<namespace>.svc, and its CA as PEM.
    secretName: ""
    caBundle: ""
  # Both programs cache what they watch, so raise the limit for very large installations.
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 512Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

controller:
  enabled: false
  # observe writes nothing; exclusive needs KubeBlocks' operations controller off; fenced runs beside it.
  mode: observe
  # The release of KubeBlocks, such as "1.0.2". By default the installed one.
  release: ""
  # Start beside a release on which the mode was not shown to work.
  allowUntestedRelease: false
  replicas: 1
  deny: []
  allow: []
  # Other namespaces whose Backups a request may restore from.
  backupNamespaces: []
  failureGrace: 2m
  # all, or warnings for fewer writes to the API server.
  events: all
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 512Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
