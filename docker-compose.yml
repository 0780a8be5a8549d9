# docker compose up --build --scale worker=3
# docker compose exec api cat /data/admin-token
name: crosscheck

x-crosscheck: &crosscheck
  build: .
  init: true
  restart: unless-stopped
  # Longer than a render may take, so that stopping finishes the jobs in hand.
  stop_grace_period: 35s
  environment:
    # These follow from this file. Your shell may have them for other programs, so they are not taken from it.
    HOST: 0.0.0.0
    PORT: "8080"
    DATABASE_URL: postgresql://crosscheck:${POSTGRES_PASSWORD:-crosscheck}@postgres:5432/crosscheck
    REDIS_URL: redis://redis:6379
    CROSSCHECK_DATA_DIR: /data
    # Left empty, each is generated in the volume that the API and the workers share.
    CROSSCHECK_ADMIN_TOKEN: ${CROSSCHECK_ADMIN_TOKEN:-}
    CROSSCHECK_ENCRYPTION_KEY: ${CROSSCHECK_ENCRYPTION_KEY:-}
    CROSSCHECK_NEW_ENCRYPTION_KEY: ${CROSSCHECK_NEW_ENCRYPTION_KEY:-}
    # Paths within the containers.
    CROSSCHECK_FUNCTIONS: ${CROSSCHECK_FUNCTIONS:-}
    CROSSCHECK_CACHE_DIR: ${CROSSCHECK_CACHE_DIR:-}
    DOCKER_CONFIG: ${CROSSCHECK_DOCKER_CONFIG:-}
    NODE_EXTRA_CA_CERTS: ${CROSSCHECK_EXTRA_CA_CERTS:-}
    # The rest.
    CROSSCHECK_PUBLIC_URL: ${CROSSCHECK_PUBLIC_URL:-}
    CROSSCHECK_REGISTRIES: ${CROSSCHECK_REGISTRIES:-}
    CROSSCHECK_RUN_FUNCTIONS: ${CROSSCHECK_RUN_FUNCTIONS:-}
    CROSSCHECK_CONCURRENCY: ${CROSSCHECK_CONCURRENCY:-}
    CROSSCHECK_RENDER_SECONDS: ${CROSSCHECK_RENDER_SECONDS:-}
    CROSSCHECK_RENDER_MEGABYTES: ${CROSSCHECK_RENDER_MEGABYTES:-}
    CROSSCHECK_RATE_LIMIT: ${CROSSCHECK_RATE_LIMIT:-}
    CROSSCHECK_QUEUE_LIMIT: ${CROSSCHECK_QUEUE_LIMIT:-}
    CROSSCHECK_METRICS_PORT: ${CROSSCHECK_METRICS_PORT:-}
    CROSSCHECK_LOG_LEVEL: ${CROSSCHECK_LOG_LEVEL:-}
    CROSSCHECK_OIDC_ISSUER: ${CROSSCHECK_OIDC_ISSUER:-}
    CROSSCHECK_OIDC_CLIENT_ID: ${CROSSCHECK_OIDC_CLIENT_ID:-}
    CROSSCHECK_OIDC_CLIENT_SECRET: ${CROSSCHECK_OIDC_CLIENT_SECRET:-}
    CROSSCHECK_OIDC_SCOPES: ${CROSSCHECK_OIDC_SCOPES:-}
    CROSSCHECK_OIDC_GROUPS_CLAIM: ${CROSSCHECK_OIDC_GROUPS_CLAIM:-}
    CROSSCHECK_OIDC_ADMINS: ${CROSSCHECK_OIDC_ADMINS:-}
    CROSSCHECK_OIDC_SESSION_HOURS: ${CROSSCHECK_OIDC_SESSION_HOURS:-}
    HTTPS_PROXY: ${HTTPS_PROXY:-}
    HTTP_PROXY: ${HTTP_PROXY:-}
    NO_PROXY: ${NO_PROXY:-}
  volumes:
    - keys:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  api:
    <<: *crosscheck
    command: [serve, --no-worker]
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch(`http://127.0.0.1:$${process.env.PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))",
        ]
      interval: 10s

  worker:
    <<: *crosscheck
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: crosscheck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-crosscheck}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that runs while the image initialises listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, crosscheck]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only news of jobs. Workers find in the database whatever it loses.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  keys:
  postgres:
