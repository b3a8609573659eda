{{- define "podplan.webhookRules" }}
# KubeBlocks 0.9 serves its requests in the apps group.
- apiGroups: [apps.kubeblocks.io]
  resources: [clusters, components, opsrequests]
  verbs: [get, list, watch]
- apiGroups: [operations.kubeblocks.io]
  resources: [opsrequests]
  verbs: [get, list, watch]
- apiGroups: [workloads.kubeblocks.io]
  resources: [instancesets]
  verbs: [list, watch]
- apiGroups: [dataprotection.kubeblocks.io]
  resources: [backups]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [pods, persistentvolumeclaims]
  verbs: [list, watch]
{{- if not .Values.watchNamespace }}
# To tell the release of KubeBlocks from its operator's image.
- apiGroups: [apps]
  resources: [deployments]
  verbs: [list]
{{- end }}
{{- end }}

{{- define "podplan.definitionRules" }}
- apiGroups: [apps.kubeblocks.io]
  resources: [clusterdefinitions, componentdefinitions, componentversions, shardingdefinitions]
  verbs: [get, list, watch]
{{- end }}

{{- define "podplan.webhookClusterRules" }}
{{- include "podplan.definitionRules" . }}
# To tell whether a claim can grow, and whether its data outlives it.
- apiGroups: [storage.k8s.io]
  resources: [storageclasses]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [persistentvolumes]
  verbs: [get, list, watch]
{{- end }}

{{- if .Values.webhook.enabled }}
{{- $name := printf "%s-webhook" (include "podplan.name" .) }}
{{- $grant := dict "root" . "component" "webhook" "account" $name }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "podplan.labels" (list . "webhook") | nindent 4 }}
{{- include "podplan.grant" (merge (dict "name" $name "namespace" .Values.watchNamespace "rules" (include "podplan.webhookRules" .)) $grant) }}
{{- include "podplan.grant" (merge (dict "name" (printf "%s-definitions" $name) "rules" (include "podplan.webhookClusterRules" .)) $grant) }}
{{- end }}
