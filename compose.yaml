# A school's installation: PostgreSQL, the web app and its workers. See docs/deployment.md.
# It takes its settings, and the model's key, from .env beside this file.
name: examsmith

x-examsmith: &examsmith
  build:
    context: .
    args: [PIP_INDEX_URL]
  env_file: .env
  environment:
    EXAMSMITH_DATABASE_URL: postgresql://examsmith:${POSTGRES_PASSWORD:?Set it in .env}@database:5432/examsmith
    # A container knows only its own address, which no student can reach.
    EXAMSMITH_PUBLIC_URL: ${EXAMSMITH_PUBLIC_URL:?Set it in .env to the address that students will use}
    EXAMSMITH_HOME: /data
    EXAMSMITH_MODELS: /data/models
  # It holds only the models. Sharing it saves each worker a download.
  volumes:
    - home:/data
  depends_on:
    database:
      condition: service_healthy
  init: true
  restart: unless-stopped

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: examsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      POSTGRES_DB: examsmith
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while the image sets up a new database, its socket already answers.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, examsmith]
      interval: 5s
      retries: 24
    restart: unless-stopped

  serve:
    <<: *examsmith
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-browser, --slots, "0"]
    ports:
      - "8000:8000"

  # For more of them: docker compose up --detach --scale worker=4
  worker:
    <<: *examsmith
    command: [worker]
    scale: 2
    # The image's check asks the web app, and a worker has no port.
    healthcheck:
      disable: true

volumes:
  database:
  home:
