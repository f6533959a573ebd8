# `docker compose up` serves the models at http://127.0.0.1:5000. With none, it trains the starter.
# docs/deployment.md covers scaling, profiles and your own models.
name: motet

x-motet: &motet
  image: motet:local
  pull_policy: never # it is built here, and a registry's image of that name is someone else's
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local } # rotates, which the default driver does not

x-service: &service
  <<: *motet
  restart: unless-stopped
  stop_grace_period: 65s
  networks: [private]
  volumes:
    - models:/models:ro
    - kernels:/cache
  depends_on:
    trainer: { condition: service_completed_successfully }

x-redis: &redis
  image: redis:7-alpine
  restart: unless-stopped
  networks: [private]
  healthcheck:
    test: [CMD, redis-cli, ping]
    interval: 5s

services:
  trainer: &trainer
    <<: *motet
    build: { context: ., dockerfile: deploy/Dockerfile }
    command: [starter, --if-empty, --out, /models]
    healthcheck: { disable: true }
    environment: &engine-keys
      MOTET_ENGINE_KEYS: ${MOTET_ENGINE_KEYS:-}
    volumes:
      - models:/models
      - kernels:/cache
      - hub:/hub

  # The only image with PyTorch. It starts only by `docker compose run neural-trainer train ...`.
  neural-trainer:
    <<: *trainer
    image: motet:neural
    build: { context: ., dockerfile: deploy/Dockerfile, args: { EXTRAS: "syntax,ja,neural" } }
    command: [train, --help]
    profiles: [neural-trainer]

  gateway:
    <<: *motet
    restart: unless-stopped
    stop_grace_period: 65s
    command: [gateway]
    environment:
      # Every address of a name is a replica, and the gateway asks each what it holds.
      MOTET_SERVICES: >-
        http://normalizer:5000 http://rescorer:5000 http://combiner:5000 http://decoders:5000
      MOTET_CACHE_URL: redis://cache:6379
      MOTET_STORE: redis://store:6379
      MOTET_ADMIN_KEY: ${MOTET_ADMIN_KEY:-}
      MOTET_REQUIRE_KEYS: ${MOTET_REQUIRE_KEYS:-false}
      MOTET_CORS_ORIGINS: ${MOTET_CORS_ORIGINS:-*}
      MOTET_KEEP_CORRECTIONS: ${MOTET_KEEP_CORRECTIONS:-false}
      MOTET_ROOT_PATH: ${MOTET_ROOT_PATH:-}
      MOTET_WORKERS: ${MOTET_WORKERS:-1}
    networks: [default, private]
    ports:
      - ${MOTET_HOST:-127.0.0.1}:${MOTET_PORT:-5000}:5000
    depends_on: # so that its first answers are whole
      normalizer: { condition: service_healthy }
      rescorer: { condition: service_healthy }
      combiner: { condition: service_healthy }
      decoder: { condition: service_healthy }
      cache: { condition: service_healthy }
      store: { condition: service_healthy }

  normalizer:
    <<: *service
    command: [service, normalizer]

  rescorer:
    <<: *service
    command: [service, rescorer]

  combiner:
    <<: *service
    command: [service, combiner]

  # It holds whichever systems the models have, views and `neural` included.
  decoder:
    <<: *service
    command: [service, decoder]
    environment:
      MOTET_SYSTEMS: ${MOTET_SYSTEMS:-trained}
    networks:
      private: &decoders { aliases: [decoders] }

  # It holds every outside engine, and is the only service with their keys and a way out.
  decoder-engines:
    <<: *service
    command: [service, decoder, --systems, engines]
    profiles: [engines, full]
    environment: *engine-keys
    networks: { private: *decoders, outside: }

  cache:
    <<: *redis
    command: >-
      redis-server --save "" --appendonly no --maxmemory 256mb --maxmemory-policy allkeys-lru
    tmpfs: [/data]

  store:
    <<: *redis
    command: >-
      redis-server --save "" --appendonly yes --appendfsync always --maxmemory-policy noeviction
      --maxmemory ${MOTET_STORE_MEMORY:-1gb} --dir /data
    volumes:
      - store:/data

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    networks: [private]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    environment: # anyone who reaches it may look, and there is no account to change anything
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/motet.json
    networks: [default, private]
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    volumes:
      - ./deploy/grafana:/etc/grafana/provisioning:ro

networks:
  private: { internal: true }
  outside:

volumes:
  models:
  kernels:
  hub:
  store:
  prometheus:
