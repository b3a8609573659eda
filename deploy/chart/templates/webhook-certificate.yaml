{{- if and .Values.webhook.enabled .Values.webhook.tls.certManager.enabled }}
{{- $name := printf "%s-webhook" (include "podplan.name" .) }}
{{- $labels := include "podplan.labels" (list . "webhook") }}
{{- $issuer := .Values.webhook.tls.certManager.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
spec:
  secretName: {{ include "podplan.tlsSecret" . | quote }}
  dnsNames:
    - {{ $name }}.{{ .Release.Namespace }}.svc
  issuerRef:
    {{- $issuer | default (dict "kind" "Issuer" "name" (printf "%s-ca" $name)) | toYaml | nindent 4 }}
{{- if not $issuer }}
---
# A long-lived CA, so that renewing the serving certificate never changes what the API server trusts.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: 87600h
  issuerRef:
    kind: Issuer
    name: {{ $name }}-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-self-signed
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
spec:
  ca:
    secretName: {{ $name }}-ca
{{- end }}
{{- end }}
