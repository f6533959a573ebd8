{{- $servers := include "motet.servers" . | fromYaml }}
{{- $addresses := list }}
{{- range $component, $_ := omit $servers "gateway" }}
  {{- $addresses = append $addresses (printf "http://%s-%s:5000" $.Release.Name $component) }}
{{- end }}

{{- range $component, $server := $servers }}
{{- $name := printf "%s-%s" $.Release.Name $component }}
{{- $labels := include "motet.labels" (list $ $component) }}
{{- $own := mergeOverwrite (deepCopy $.Values.server) (get $.Values.overrides $server.name | default dict) }}
{{- $isGateway := eq $component "gateway" }}
{{- $autoscales := gt (int $own.maxReplicas) (int $own.replicas) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  {{- if not $autoscales }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  minReadySeconds: 30 # cluster DNS can take this long to show gateways a new pod
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "5000"
    spec:
      {{- include "motet.pod" (list $ 10001) | nindent 6 }}
      terminationGracePeriodSeconds: 75
      {{- if not $isGateway }}
      {{- include "motet.besideTheVolumes" $ | nindent 6 }}
      initContainers:
        - name: wait-for-a-model
          image: {{ include "motet.image" $ | quote }}
          command: [sh, -c, "until ls /models/*/manifest.json 2>/dev/null; do sleep 5; done"]
          {{- include "motet.containerSecurity" $ | nindent 10 }}
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
      {{- end }}
      containers:
        - name: motet
          image: {{ include "motet.image" $ | quote }}
          args: {{ toJson $server.args }}
          env:
            {{- if $isGateway }}
            {{- with $.Values.gateway }}
            - { name: MOTET_SERVICES, value: {{ join " " $addresses | quote }} }
            - { name: MOTET_REQUIRE_KEYS, value: {{ quote .requireKeys }} }
            - { name: MOTET_CORS_ORIGINS, value: {{ quote .corsOrigins }} }
            - { name: MOTET_KEEP_CORRECTIONS, value: {{ quote .keepCorrections }} }
            - { name: MOTET_ROOT_PATH, value: {{ quote .rootPath }} }
            {{- end }}
            - { name: MOTET_CACHE_URL, value: "redis://{{ $.Release.Name }}-cache:6379" }
            {{- if $.Values.store.external }}
            - name: MOTET_STORE
              valueFrom:
                secretKeyRef: { name: {{ quote $.Values.secret }}, key: store-url }
            {{- else }}
            - { name: MOTET_STORE, value: "redis://{{ $.Release.Name }}-store:6379" }
            {{- end }}
            {{- include "motet.fromSecret" (list $ "MOTET_ADMIN_KEY" "admin-key") | nindent 12 }}
            {{- else if eq $component "decoder-engines" }}
            {{- include "motet.fromSecret" (list $ "MOTET_ENGINE_KEYS" "engine-keys") | nindent 12 }}
            {{- end }}
            {{- range $variable, $value := $own.env }}
            - { name: {{ quote $variable }}, value: {{ quote $value }} }
            {{- end }}
          ports:
            - { name: http, containerPort: 5000 }
          startupProbe: # a first start may compile kernels
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          resources: {{ toJson $own.resources }}
          {{- include "motet.containerSecurity" $ | nindent 10 }}
          volumeMounts:
            - { name: scratch, mountPath: /tmp }
            {{- if not $isGateway }}
            - { name: models, mountPath: /models, readOnly: true }
            - { name: kernels, mountPath: /cache }
            {{- end }}
      volumes:
        - { name: scratch, emptyDir: {} }
        {{- if not $isGateway }}
        {{- include "motet.sharedVolumes" $ | indent 8 }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  {{- if not $isGateway }}
  clusterIP: None # DNS gives every pod's address, and the gateway does the balancing
  {{- end }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: http, port: 5000, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- if $autoscales }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $name }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }} }
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ $own.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
{{- end }}
{{- end }}
