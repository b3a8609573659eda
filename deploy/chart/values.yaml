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
  # With Ignore, changes go through unreviewed while the webhook is down.
  failurePolicy: Ignore
  timeoutSeconds: 5
  namespaceSelector: {}
  # With neither `certManager.enabled` nor `secretName`, Helm makes a self-signed certificate.
  tls:
    certManager:
      enabled: false
      # Such as {kind: ClusterIssuer, name: internal}. If empty, the chart adds a CA of its own.
      issuerRef: {}
    # A kubernetes.io/tls Secret of yours for <release>-webhook.<namespace>.svc, and its CA as PEM.
    secretName: ""
    caBundle: ""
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
