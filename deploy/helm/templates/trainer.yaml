{{- define "motet.trainerPod" -}}
{{- $trainer := .Values.trainer }}
{{- $args := toStrings $trainer.args }}
{{- $command := toJson (list $args (toString $trainer.run)) | sha256sum | trunc 16 -}}
metadata:
  labels: {{- include "motet.labels" (list . "trainer") | nindent 4 }}
spec:
  {{- include "motet.pod" (list . 10001) | nindent 2 }}
  {{- include "motet.besideTheVolumes" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: motet
      image: {{ $trainer.image | default (include "motet.image" .) | quote }}
      # The volume remembers what has been run, since a Job comes back with each new image.
      command:
        - sh
        - -c
        - 'test -e "$0" || { motet "$@" && touch "$0"; }'
        - /models/.done-{{ $command }}
      args: {{ toJson $args }}
      env:
        {{- include "motet.fromSecret" (list . "MOTET_ENGINE_KEYS" "engine-keys") | nindent 8 }}
      resources: {{ toJson $trainer.resources }}
      {{- include "motet.containerSecurity" . | nindent 6 }}
      volumeMounts:
        - { name: models, mountPath: /models }
        - { name: kernels, mountPath: /cache }
        - { name: scratch, mountPath: /tmp }
        - { name: hub, mountPath: /hub }
        {{- if $trainer.corpusClaim }}
        - { name: corpus, mountPath: /corpus, readOnly: true }
        {{- end }}
  volumes:
    - { name: scratch, emptyDir: {} }
    - { name: hub, emptyDir: {} }
    {{- include "motet.sharedVolumes" . | indent 4 }}
    {{- with $trainer.corpusClaim }}
    - { name: corpus, persistentVolumeClaim: { claimName: {{ quote . }} } }
    {{- end }}
{{- end }}

{{- $pod := include "motet.trainerPod" . }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so a different one needs a different name.
  name: {{ .Release.Name }}-trainer-{{ sha256sum $pod | trunc 8 }}
  labels: {{- include "motet.labels" (list . "trainer") | nindent 4 }}
spec:
  backoffLimit: 2
  template: {{- $pod | nindent 4 }}
