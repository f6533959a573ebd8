apiVersion: v1
kind: Namespace
metadata:
  name: motet
  labels:
    pod-security.kubernetes.io/enforce: restricted
