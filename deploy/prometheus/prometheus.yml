global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# The dashboard and the alerts know gateways by the job `motet-gateway`.
scrape_configs:
  - job_name: motet-gateway
    dns_sd_configs:
      - { names: [gateway], type: A, port: 5000, refresh_interval: 10s }

  - job_name: motet-services
    dns_sd_configs:
      - type: A
        port: 5000
        refresh_interval: 10s
        names: [normalizer, rescorer, combiner, decoders]
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: component }
