# Aradus on one Docker host. docs/deploying.md has the steps; settings go in .env beside this file.
name: aradus

x-aradus: &aradus
  build: {context: .., dockerfile: deploy/Dockerfile}
  env_file: .env
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  volumes: ["home:/var/lib/aradus"]
  depends_on:
    database: {condition: service_healthy}

x-serving: &serving
  <<: *aradus
  # Whatever opens strangers' files gets only the role that row-level security binds.
  environment: {DATABASE_OWNER_URL: "", POSTGRES_PASSWORD: ""}
  restart: unless-stopped
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  database:
    image: postgres:17
    # Left to itself, PostgreSQL logs the rows that an error is about.
    command: >-
      postgres -c shared_buffers=256MB -c jit=off -c random_page_cost=1.1 -c max_connections=200
      -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    shm_size: 256m
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 60

  prepare:
    <<: *aradus
    profiles: [once]
    command: [prepare_database, "postgresql://postgres:${POSTGRES_PASSWORD}@database/postgres"]

  migrate:
    <<: *aradus
    command: [migrate]

  web:
    <<: *serving
    command: [serve, --role, web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz?role=web')"]
      start_period: 30s

  fast:
    <<: *serving
    command: [serve, --role, fast]

  slow:
    <<: *serving
    command: [serve, --role, slow]

  outside:
    <<: *serving
    command: [serve, --role, outside]

volumes:
  database:
  home:
