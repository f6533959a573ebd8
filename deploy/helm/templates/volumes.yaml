{{- range $name := list "models" "kernels" }}
{{- $volume := get $.Values.volumes $name }}
{{- if not $volume.existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [{{ $.Values.volumes.accessMode }}]
  {{- with $.Values.volumes.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ $volume.size }} }
{{- end }}
{{- end }}
