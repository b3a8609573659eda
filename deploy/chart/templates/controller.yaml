{{- if .Values.controller.enabled }}
{{- $name := include "podplan.name" . }}
{{- $part := list . "controller" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-controller
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "podplan.labels" $part | nindent 4 }}
spec:
  replicas: {{ .Values.controller.replicas }}
  selector:
    matchLabels:
      {{- include "podplan.selector" $part | nindent 6 }}
  template:
    metadata:
      {{- include "podplan.podMetadata" $part | nindent 6 }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "podplan.podSettings" $part | nindent 6 }}
      containers:
        - {{ include "podplan.container" $part | indent 10 | trim }}
            - --listen=0.0.0.0:8080
            - --mode={{ .Values.controller.mode }}
            {{- with .Values.controller.release }}
            - {{ printf "--release=%s" . | quote }}
            {{- end }}
            {{- if .Values.controller.allowUntestedRelease }}
            - --allow-untested-release
            {{- end }}
            - --events={{ .Values.controller.events }}
            - {{ printf "--failure-grace=%s" .Values.controller.failureGrace | quote }}
            {{- with .Values.controller.backupNamespaces }}
            - {{ printf "--backup-namespaces=%s" (join "," .) | quote }}
            {{- end }}
            {{- if ne .Values.controller.mode "observe" }}
            - --leader-elect
            - --leader-elect-namespace={{ .Release.Namespace }}
            - --leader-elect-id={{ $name }}
            {{- end }}
            {{- if eq .Values.controller.mode "fenced" }}
            - --fence-policy={{ $name }}-fence
            {{- end }}
          ports:
            - name: http
              containerPort: 8080
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
{{- end }}
