{{/* Short enough for a Service once "-webhook" is added. */}}
{{- define "podplan.name" -}}
{{- ternary .Release.Name (printf "%s-podplan" .Release.Name) (contains "podplan" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{/* The templates below take (list $ "webhook") or (list $ "controller"). */}}

{{- define "podplan.selector" -}}
app.kubernetes.io/name: podplan
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "podplan.labels" -}}
{{ include "podplan.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{- define "podplan.podMetadata" -}}
labels:
  {{- include "podplan.labels" . | nindent 2 }}
{{- with (get (first .).Values (last .)).podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{- define "podplan.podSettings" -}}
{{- $values := get (first .).Values (last .) -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "podplan.selector" . | nindent 8 }}
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key := list "nodeSelector" "tolerations" "affinity" }}
{{- with get $values $key }}
{{ $key }}:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end -}}

{{/* Ends in the list of arguments, which the caller continues. */}}
{{- define "podplan.container" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
name: {{ last . }}
image: {{ printf "%s:%s" $root.Values.image.repository ($root.Values.image.tag | default $root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
resources:
  {{- toYaml $values.resources | nindent 2 }}
args:
  - {{ last . }}
  - --log-format={{ $root.Values.logFormat }}
  {{- with $root.Values.watchNamespace }}
  - --namespace={{ . }}
  {{- end }}
  {{- range $values.deny }}
  - {{ printf "--deny=%s" . | quote }}
  {{- end }}
  {{- range $values.allow }}
  - {{ printf "--allow=%s" . | quote }}
  {{- end }}
{{- end -}}

{{/* A role and its binding, from a dict of root, component, account, name, rules and namespace (empty for all). */}}
{{- define "podplan.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) -}}
{{- $metadata := dict "name" .name "labels" (include "podplan.labels" (list .root .component) | fromYaml) -}}
{{- if .namespace }}{{ $_ := set $metadata "namespace" .namespace }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- .rules | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ .account }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end -}}

{{/* The users whose writes the webhook passes, as a JSON list. */}}
{{- define "podplan.operators" -}}
{{- $users := .Values.webhook.operators -}}
{{- if .Values.controller.enabled -}}
{{- $users = append $users (printf "system:serviceaccount:%s:%s" .Release.Namespace (include "podplan.name" .)) -}}
{{- end -}}
{{- toJson $users -}}
{{- end -}}

{{- define "podplan.tlsSecret" -}}
{{- .Values.webhook.tls.secretName | default (printf "%s-webhook-tls" (include "podplan.name" .)) -}}
{{- end -}}
