{{- if .Values.networkPolicy.enabled }}
{{- $release := toJson (dict "app.kubernetes.io/name" "motet" "app.kubernetes.io/instance" .Release.Name) }}
{{- $monitoring := toJson (dict "kubernetes.io/metadata.name" .Values.networkPolicy.monitoringNamespace) }}
{{- $gateway := include "motet.labels" (list . "gateway") }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}-private
spec:
  podSelector: { matchLabels: {{ $release }} }
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- $gateway | nindent 14 }}
    - from:
        - namespaceSelector: { matchLabels: {{ $monitoring }} }
      ports: [{ port: http }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}-anyone-to-gateway
spec:
  podSelector:
    matchLabels: {{- $gateway | nindent 6 }}
  ingress:
    - ports: [{ port: http }]
---
# Only outside engines' decoders and the trainer, which downloads, may connect to anything else.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}-no-way-out
spec:
  podSelector:
    matchLabels: {{ $release }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: NotIn, values: [decoder-engines, trainer] }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector: { matchLabels: {{ $monitoring }} }
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- range .Values.networkPolicy.egress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
