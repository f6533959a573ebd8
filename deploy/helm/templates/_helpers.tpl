{{/* The Deployments of Motet's image, as YAML: for each component, its name in `overrides` and its arguments. */}}
{{- define "motet.servers" -}}
{{- $servers := dict "gateway" (dict "name" "gateway" "args" (list "gateway" "--linger" "10")) }}
{{- range list "normalizer" "rescorer" "combiner" }}
  {{- $_ := set $servers . (dict "name" . "args" (list "service" .)) }}
{{- end }}
{{- range .Values.systems }}
  {{- $component := printf "decoder-%s" (regexReplaceAll "[^a-z0-9]+" (lower .) "-" | trimSuffix "-") }}
  {{- if hasKey $servers $component }}
    {{- fail (printf "two systems would both be %s: list each once" $component) }}
  {{- end }}
  {{- if gt (len (printf "%s-%s" $.Release.Name $component)) 63 }}
    {{- fail (printf "%s-%s has over 63 characters: use a shorter release name" $.Release.Name $component) }}
  {{- end }}
  {{- $_ := set $servers $component (dict "name" . "args" (list "service" "decoder" "--systems" .)) }}
{{- end }}
{{- toYaml $servers }}
{{- end }}

{{/* Takes the root context and a component. */}}
{{- define "motet.labels" -}}
app.kubernetes.io/name: motet
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "motet.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* What every pod has. Takes the root context and a user id. */}}
{{- define "motet.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "motet.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* A variable from the Secret. Takes the root context, the variable's name and the key. */}}
{{- define "motet.fromSecret" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef: { name: {{ (first .).Values.secret | quote }}, key: {{ last . }}, optional: true }
{{- end }}

{{- define "motet.sharedVolumes" -}}
{{- range list "models" "kernels" }}
- name: {{ . }}
  persistentVolumeClaim:
    claimName: {{ (get $.Values.volumes .).existingClaim | default (printf "%s-%s" $.Release.Name .) | quote }}
{{- end }}
{{- end }}

{{/* Keeps the pods that mount those on one node, if only one node can. */}}
{{- define "motet.besideTheVolumes" -}}
{{- if eq .Values.volumes.accessMode "ReadWriteOnce" -}}
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: { app.kubernetes.io/name: motet, app.kubernetes.io/instance: {{ quote .Release.Name }} }
          matchExpressions:
            - { key: app.kubernetes.io/component, operator: NotIn, values: [gateway, cache, store] }
{{- end }}
{{- end }}
