{{- if .Values.webhook.enabled }}
{{- $name := printf "%s-webhook" (include "podplan.name" .) }}
{{- $labels := include "podplan.labels" (list . "webhook") }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $tls := .Values.webhook.tls }}
{{- $caBundle := $tls.caBundle | b64enc }}

{{- if and $tls.certManager.enabled $tls.caBundle }}
{{- fail "webhook.tls: set either certManager.enabled or caBundle, not both" }}
{{- else if and (not $tls.certManager.enabled) (ne (empty $tls.secretName) (empty $tls.caBundle)) }}
{{- fail "webhook.tls: a supplied certificate needs both secretName and caBundle" }}
{{- else if not (or $tls.certManager.enabled $tls.secretName) }}
{{- /* Made here because the registration needs its CA, and kept across upgrades. */}}
{{- $data := (lookup "v1" "Secret" .Release.Namespace (include "podplan.tlsSecret" .)).data }}
{{- if not $data }}
{{- $ca := genCA (printf "%s-ca" $name) 3650 }}
{{- $certificate := genSignedCert $name nil (list $host) 3650 $ca }}
{{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $certificate.Cert) "tls.key" (b64enc $certificate.Key) }}
{{- end }}
{{- $caBundle = get $data "ca.crt" }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "podplan.tlsSecret" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
type: kubernetes.io/tls
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}

{{- $selector := deepCopy .Values.webhook.namespaceSelector }}
{{- with .Values.watchNamespace }}
{{- $selector = mergeOverwrite $selector (dict "matchLabels" (dict "kubernetes.io/metadata.name" .)) }}
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels:
    {{- $labels | nindent 4 }}
  {{- if $tls.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $name }}
  {{- end }}
{{- $hasConditions := semverCompare ">=1.28.0-0" .Capabilities.KubeVersion.Version }}
{{- $policies := dict "scaling" .Values.webhook.failurePolicy "operations" "Ignore" }}
{{- /* Without conditions, Fail would hold up the deletion of a namespace while the webhook is down. */}}
{{- if and $hasConditions (eq (toString .Values.webhook.enforce) "all") }}
{{- $_ := set $policies "operations" .Values.webhook.failurePolicy }}
{{- end }}
# The first takes Cluster edits and scaling requests, the second deletions and other requests.
webhooks:
  {{- range $part := list "scaling" "operations" }}
  {{- $isScaling := eq $part "scaling" }}
  - name: {{ $part }}.podplan.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ get $policies $part }}
    timeoutSeconds: {{ $.Values.webhook.timeoutSeconds }}
    clientConfig:
      service:
        name: {{ $name }}
        namespace: {{ $.Release.Namespace | quote }}
        path: /validate
      {{- with $caBundle }}
      caBundle: {{ . }}
      {{- end }}
    {{- with $selector }}
    namespaceSelector:
      {{- toYaml . | nindent 6 }}
    {{- end }}
    rules:
      {{- if or $isScaling $hasConditions }}
      - apiGroups: [operations.kubeblocks.io, apps.kubeblocks.io]
        apiVersions: [v1alpha1]
        resources: [opsrequests]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      {{- end }}
      - apiGroups: [apps.kubeblocks.io]
        apiVersions: [v1, v1alpha1]
        resources: [clusters]
        operations: [{{ ternary "UPDATE" "DELETE" $isScaling }}]
        scope: Namespaced
    {{- if $hasConditions }}
    # The server passes these too; skipping the call keeps them flowing while it is down.
    matchConditions:
      - name: not-an-operator
        expression: {{ printf "!(request.userInfo.username in %s)" (include "podplan.operators" $) | quote }}
      - name: spec-changes
        expression: object == null || oldObject == null || object.metadata.generation != oldObject.metadata.generation
      - name: not-a-cancel
        expression: >-
          request.kind.kind == 'Cluster' || oldObject == null ||
          !(has(object.spec) && has(object.spec.cancel) && object.spec.cancel)
      - name: of-this-part
        expression: >-
          request.kind.kind == 'Cluster' ||
          (has(object.spec) && has(object.spec.type) && object.spec.type == 'HorizontalScaling') == {{ $isScaling }}
      {{- if not $isScaling }}
      - name: begins-a-deletion
        expression: >-
          request.operation != 'DELETE' || !(has(oldObject.metadata.deletionTimestamp) || request.userInfo.username in [
          'system:serviceaccount:kube-system:namespace-controller',
          'system:serviceaccount:kube-system:generic-garbage-collector', 'system:kube-controller-manager'])
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
