apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: motet
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: motet }
