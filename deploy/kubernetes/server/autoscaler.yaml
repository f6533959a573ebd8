apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: motet
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: motet }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
