{{- if and .Values.controller.enabled (eq .Values.controller.mode "fenced") }}
{{- $name := printf "%s-fence" (include "podplan.name" .) }}
# KubeBlocks labels a request with its type before it does anything else to it. While this policy
# denies that label on HorizontalScaling requests, KubeBlocks leaves them to podplan.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "podplan.labels" (list . "controller") | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [operations.kubeblocks.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [opsrequests]
  variables:
    - name: key
      expression: "'operations.kubeblocks.io/ops-type'"
  validations:
    - expression: >-
        object.spec.type != 'HorizontalScaling' ||
        object.metadata.?labels[?variables.key].orValue('') != 'HorizontalScaling' ||
        oldObject.metadata.?labels[?variables.key].orValue('') == 'HorizontalScaling'
      message: podplan carries out HorizontalScaling requests in this cluster
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "podplan.labels" (list . "controller") | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
  {{- with .Values.watchNamespace }}
  # Requests elsewhere have no other controller, and stay with KubeBlocks.
  matchResources:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote . }}
  {{- end }}
{{- end }}
