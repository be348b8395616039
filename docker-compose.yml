# Twinmark on PostgreSQL and Redis. See docs/deployment.md.
name: twinmark

x-twinmark: &twinmark
  build: .
  init: true
  restart: unless-stopped
  environment:
    TWINMARK_DATABASE_URL: postgres://twinmark:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/twinmark
    TWINMARK_BROKER_URL: redis://redis/0
    TWINMARK_URL: ${TWINMARK_URL:-http://127.0.0.1:8000}
  volumes:
    - home:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *twinmark
    command: web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *twinmark
    command: worker default

  model-worker:
    <<: *twinmark
    command: worker ml

  sweeper:
    <<: *twinmark
    command: sweeper

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: twinmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=twinmark]
      interval: 5s

  # It holds only job numbers, which the sweeper can publish again, so it needs no volume.
  redis:
    image: redis:7.2
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  home:
  postgres:
