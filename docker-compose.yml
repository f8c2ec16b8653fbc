# A whole fleet on one machine. See docs/deployment.md.
#
#   docker compose up --build --wait --scale worker=3
#   docker compose run --rm -T cli enqueue - --wait < urls.txt
#
# The dashboard is at http://127.0.0.1:9464. Add `--profile monitoring` for Prometheus and Grafana, and
# `--profile browser` for a worker that renders.
name: pagemill

x-fleet: &fleet
  PAGEMILL_REDIS: redis://redis:6379

x-corpus: &corpus
  PAGEMILL_TO: s3://pagemill/corpus

x-store: &store
  AWS_ENDPOINT_URL: http://minio:9000
  AWS_REGION: us-east-1
  AWS_ACCESS_KEY_ID: &minio-user ${MINIO_ROOT_USER:-pagemill}
  AWS_SECRET_ACCESS_KEY: &minio-password ${MINIO_ROOT_PASSWORD:-pagemill-secret}

x-pagemill: &pagemill
  build: { context: ., dockerfile: infra/Dockerfile }
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s
  logging:
    driver: local

x-ready: &ready
  test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9464/readyz"]
  interval: 10s
  timeout: 5s
  start_period: 60s

services:
  redis:
    image: redis:8-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    restart: unless-stopped
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      # While Redis loads its log it answers with an error, and redis-cli still exits with 0.
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 30

  minio:
    image: ${MINIO_IMAGE:-quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z}
    command: [server, /data]
    restart: unless-stopped
    environment:
      MINIO_ROOT_USER: *minio-user
      MINIO_ROOT_PASSWORD: *minio-password
      MINIO_UPDATE: "off"
      MINIO_BROWSER: "off"
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["minio:/data"]
    healthcheck:
      # The sink waits for this check, so it also makes the bucket.
      test:
        - CMD-SHELL
        - >-
          mc alias set self http://127.0.0.1:9000 "$$MINIO_ROOT_USER" "$$MINIO_ROOT_PASSWORD" &&
          mc mb --ignore-existing self/pagemill
      interval: 5s
      retries: 20

  sink:
    <<: *pagemill
    command: [sink, --port, "9464", --bind, 0.0.0.0]
    environment:
      <<: [*fleet, *corpus, *store]
      PAGEMILL_CACHE: /data
    volumes: [index:/data]
    ports: ["127.0.0.1:9464:9464"]
    healthcheck: *ready
    depends_on:
      redis: { condition: service_healthy }
      minio: { condition: service_healthy }

  # Workers hold no storage credentials.
  worker:
    <<: *pagemill
    command: [worker, --port, "9464"]
    environment: *fleet
    healthcheck: *ready
    depends_on:
      redis: { condition: service_healthy }

  browser-worker:
    <<: *pagemill
    profiles: [browser]
    build: { context: ., dockerfile: infra/Dockerfile, target: browser }
    command: [worker, --port, "9464", --browser, chromium]
    environment: *fleet
    healthcheck: *ready
    tmpfs: [/tmp]
    # Chromium's own sandbox needs user namespaces, which Docker's default profile forbids.
    security_opt: ["no-new-privileges:true", "seccomp:unconfined"]
    depends_on:
      redis: { condition: service_healthy }

  # Fires the schedules.
  producer:
    <<: *pagemill
    command: [producer, --port, "9464"]
    healthcheck: *ready
    environment:
      <<: [*fleet, *store]
    depends_on:
      redis: { condition: service_healthy }
      minio: { condition: service_healthy }

  # For one-off commands: docker compose run --rm cli status
  cli:
    <<: *pagemill
    profiles: [cli]
    restart: "no"
    environment:
      <<: [*fleet, *corpus, *store]
      PAGEMILL_CACHE: /data
    volumes: [index:/data]

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./infra/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 10s

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-admin}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/pagemill.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./infra/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./infra/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 60s
    depends_on: [prometheus]

volumes:
  redis:
  minio:
  prometheus:
  grafana:
  index:
