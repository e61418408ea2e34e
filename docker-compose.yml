# Set POSTGRES_PASSWORD, PODIUM_SECRET_KEY and PODIUM_URL in .env; docs/operator.md has the steps.
name: podium

x-podium: &podium
  build: .
  restart: unless-stopped
  init: true
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://podium:${POSTGRES_PASSWORD:?set it in .env}@postgres/podium
    CELERY_BROKER_URL: redis://redis/0
    PODIUM_SECRET_KEY: ${PODIUM_SECRET_KEY:?set it in .env}
    PODIUM_URL: ${PODIUM_URL:?set it in .env}
    PODIUM_LOG_LEVEL: ${PODIUM_LOG_LEVEL:-INFO}
  volumes: [files:/data, kernels:/cache]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, podium, manage, migrate, --check, --skip-checks]
    interval: 60s
    timeout: 30s

services:
  migrate:
    <<: *podium
    command: podium manage migrate --no-input
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck: { disable: true }

  web:
    <<: *podium
    command: podium run web --host 0.0.0.0 --port 8000
    # On loopback, for a TLS proxy on the same machine to reach.
    ports: ["${PODIUM_PUBLISH:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 15s
      start_period: 30s

  scoring:
    <<: *podium
    command: podium run scoring --workers 1
    deploy: { replicas: 2 }

  baselines:
    <<: *podium
    command: podium run baselines

  scheduler:
    <<: *podium
    command: podium run scheduler

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: podium
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --username, podium, --host, 127.0.0.1]
      interval: 5s

  # It needs no volume: every job is a row in the database.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
  files:
  kernels:
