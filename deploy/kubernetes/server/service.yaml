apiVersion: v1
kind: Service
metadata:
  name: motet
spec:
  clusterIP: None # DNS gives every pod's address, and the gateway does the balancing
  selector: { app.kubernetes.io/name: motet }
  ports:
    - { name: http, port: 5000, targetPort: http }
