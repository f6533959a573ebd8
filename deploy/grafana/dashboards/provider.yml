apiVersion: 1
providers:
  - name: Motet
    type: file
    options: { path: /etc/grafana/provisioning/dashboards }
