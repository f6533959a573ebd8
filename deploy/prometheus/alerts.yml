# docs/operations.md says what to do about each.
groups:
  - name: motet
    rules:
      - alert: MotetGatewayDown
        expr: >-
          absent(up{job="motet-gateway"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No gateway answers."

      - alert: MotetRequestsFailing
        expr: >-
          sum(rate(motet_requests_total{job="motet-gateway", status=~"5..", route!="refused"}[5m]))
          / sum(rate(motet_requests_total{job="motet-gateway"}[5m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Over 1% of requests get a server error."

      - alert: MotetOverloaded
        expr: >-
          sum(rate(motet_requests_total{job="motet-gateway", route="refused"}[5m]))
          / sum(rate(motet_requests_total{job="motet-gateway"}[5m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Over 1% of requests are turned away for lack of capacity."

      - alert: MotetStoreDown
        expr: >-
          sum(rate(motet_store_failures_total{job="motet-gateway"}[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "Keys, glossaries, memories and experiments cannot be read or saved."

      - alert: MotetServiceDown
        expr: >-
          min by (service) (motet_replicas{job="motet-gateway"}) == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "A gateway reaches no {{ $labels.service }}."

      - alert: MotetAnswersDegraded
        expr: >-
          sum by (service) (rate(motet_degraded_answers_total{job="motet-gateway"}[5m]))
          / on () group_left sum(rate(motet_requests_total{job="motet-gateway"}[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of answers are made without the {{ $labels.service }}."

      - alert: MotetSlow
        expr: >-
          histogram_quantile(0.95, sum by (le) (
          rate(motet_request_seconds_bucket{job="motet-gateway", route="/translate"}[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "One translation in twenty takes over a second."

      - alert: MotetCacheDown
        expr: >-
          sum(rate(motet_cache_failures_total{job="motet-gateway"}[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Translation goes on without the cache."

      - alert: MotetModelNotLoading
        expr: >-
          rate(motet_failed_model_loads_total[2m]) > 0
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot load a new model."
