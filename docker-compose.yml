# `docker compose up` trains the starter model once, then serves it at http://127.0.0.1:5000.
name: motet

x-motet: &motet
  image: motet:local
  pull_policy: never # it is built here, and a registry's image of that name is someone else's
  init: true

x-service: &service
  <<: *motet
  restart: unless-stopped
  stop_grace_period: 25s
  volumes:
    - models:/models:ro
    - kernels:/cache
  depends_on:
    trainer: { condition: service_completed_successfully }

services:
  trainer:
    <<: *motet
    build: { context: ., dockerfile: deploy/Dockerfile }
    command: [starter, --out, /models]
    healthcheck: { disable: true }
    volumes:
      - models:/models
      - kernels:/cache

  normalizer:
    <<: *service
    command: [service, normalizer]

  decoder-phrase:
    <<: *service
    command: [service, decoder, --systems, phrase]

  decoder-btg-bound:
    <<: *service
    command: [service, decoder, --systems, btg-bound]

  rescorer:
    <<: *service
    command: [service, rescorer]

  combiner:
    <<: *service
    command: [service, combiner]

  cache:
    image: redis:7-alpine
    restart: unless-stopped
    command:
      [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  gateway:
    <<: *motet
    restart: unless-stopped
    stop_grace_period: 25s
    command: [gateway]
    environment:
      MOTET_CACHE_URL: redis://cache:6379
      MOTET_SERVICES: >-
        http://normalizer:5000,
        http://decoder-phrase:5000,
        http://decoder-btg-bound:5000,
        http://rescorer:5000,
        http://combiner:5000
    ports:
      - ${MOTET_HOST:-127.0.0.1}:${MOTET_PORT:-5000}:5000
    depends_on:
      normalizer: { condition: service_healthy }
      decoder-phrase: { condition: service_healthy }
      decoder-btg-bound: { condition: service_healthy }
      rescorer: { condition: service_healthy }
      combiner: { condition: service_healthy }
      cache: { condition: service_healthy }

volumes:
  models:
  kernels:
