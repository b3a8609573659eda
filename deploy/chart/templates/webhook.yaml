{{- if .Values.webhook.enabled }}
{{- $name := printf "%s-webhook" (include "podplan.name" .) }}
{{- $part := list . "webhook" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "podplan.labels" $part | nindent 4 }}
spec:
  replicas: {{ .Values.webhook.replicas }}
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
            - --listen=0.0.0.0:9443
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            {{- if eq (toString .Values.webhook.enforce) "all" }}
            - --enforce=all
            {{- end }}
            {{- range include "podplan.operators" . | fromJsonArray }}
            - {{ printf "--operator=%s" . | quote }}
            {{- end }}
          ports:
            - name: https
              containerPort: 9443
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
          readinessProbe:
            {{- if eq .Values.webhook.failurePolicy "Ignore" }}
            # With no pod ready every change would pass in silence, where a stale pod still reads afresh or warns.
            httpGet: {path: "/readyz?exclude=watches", port: https, scheme: HTTPS}
            {{- else }}
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            {{- end }}
            periodSeconds: 5
          {{- if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}
          # API servers go on calling a pod until they have seen it leave the Service.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          {{- end }}
          volumeMounts:
            - name: tls
              mountPath: /tls
              readOnly: true
      volumes:
        - name: tls
          secret:
            secretName: {{ include "podplan.tlsSecret" . | quote }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "podplan.labels" $part | nindent 4 }}
spec:
  selector:
    {{- include "podplan.selector" $part | nindent 4 }}
  ports:
    - name: https
      port: 443
      targetPort: https
{{- if gt (int .Values.webhook.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "podplan.labels" $part | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "podplan.selector" $part | nindent 6 }}
{{- end }}
{{- end }}
