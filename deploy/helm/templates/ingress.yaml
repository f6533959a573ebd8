{{- with .Values.ingress }}
{{- if .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $.Release.Name }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tls }}
  tls:
    - hosts: [{{ quote .host }}]
      secretName: {{ .tlsSecret | default (printf "%s-tls" $.Release.Name) | quote }}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths: # the gateway knows its root path, so no controller has to rewrite it
          - path: {{ $.Values.gateway.rootPath | default "/" | quote }}
            pathType: Prefix
            backend:
              service: { name: {{ $.Release.Name }}-gateway, port: { name: http } }
{{- end }}
{{- end }}
