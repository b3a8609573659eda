{{- define "podplan.controllerRules" }}
{{- $writes := ne .Values.controller.mode "observe" }}
- apiGroups: [operations.kubeblocks.io]
  resources: [opsrequests]
  verbs: [get, list, watch{{ if $writes }}, patch, delete{{ end }}]
- apiGroups: [apps.kubeblocks.io]
  resources: [clusters]
  verbs: [get, list, watch{{ if $writes }}, patch{{ end }}]
- apiGroups: [apps.kubeblocks.io]
  resources: [components]
  verbs: [get, list, watch]
- apiGroups: [workloads.kubeblocks.io]
  resources: [instancesets]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch]
- apiGroups: [dataprotection.kubeblocks.io]
  resources: [restores]
  verbs: [get, list, watch{{ if $writes }}, create, delete{{ end }}]
{{- include "podplan.backupRules" . }}
{{- if $writes }}
- apiGroups: [operations.kubeblocks.io]
  resources: [opsrequests/status]
  verbs: [patch]
# To make a request the owner of its Restores, where the API server enforces that.
- apiGroups: [operations.kubeblocks.io]
  resources: [opsrequests/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
# Only for requests with the annotation operations.kubeblocks.io/disable-ha.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, update]
{{- end }}
{{- end }}

{{- define "podplan.backupRules" }}
- apiGroups: [dataprotection.kubeblocks.io]
  resources: [backups]
  verbs: [get]
{{- end }}

{{- define "podplan.leaseRules" }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, update]
{{- end }}

{{- if .Values.controller.enabled }}
{{- $name := include "podplan.name" . }}
{{- $grant := dict "root" . "component" "controller" "account" $name }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "podplan.labels" (list . "controller") | nindent 4 }}
{{- include "podplan.grant" (merge (dict "name" (printf "%s-controller" $name) "namespace" .Values.watchNamespace "rules" (include "podplan.controllerRules" .)) $grant) }}
{{- include "podplan.grant" (merge (dict "name" (printf "%s-controller-definitions" $name) "rules" (include "podplan.definitionRules" .)) $grant) }}
{{- if ne .Values.controller.mode "observe" }}
{{- include "podplan.grant" (merge (dict "name" (printf "%s-leader-election" $name) "namespace" .Release.Namespace "rules" (include "podplan.leaseRules" .)) $grant) }}
{{- end }}
{{- if .Values.watchNamespace }}
{{- range uniq .Values.controller.backupNamespaces }}
{{- include "podplan.grant" (merge (dict "name" (printf "%s-backups" $name) "namespace" . "rules" (include "podplan.backupRules" $)) $grant) }}
{{- end }}
{{- end }}
{{- end }}
