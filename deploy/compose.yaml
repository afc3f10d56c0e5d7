# Three members, each with the API and the console, on one PostgreSQL. docs/operations.md has the steps.
name: quorate

x-image: &image
  image: quorate
  pull_policy: never

x-member: &member
  <<: *image
  command: [start, --zoo-cfg, /etc/quorate/zoo.cfg]
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    key: { condition: service_completed_successfully }
    postgres: { condition: service_healthy }

x-environment: &environment
  QUORATE_KEY_FILE: /keys/platform.key
  QUORATE_PEER_SECRET: ${QUORATE_PEER_SECRET:?set it in .env to the output of openssl rand -hex 32}
  QUORATE_DATABASE: postgres://quorate@postgres/quorate
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env to the output of openssl rand -hex 32}

services:
  key:
    <<: *image
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [key, create, --if-missing]
    environment: { QUORATE_KEY_FILE: /keys/platform.key }
    volumes: [keys:/keys]

  quorate-1:
    <<: *member
    environment: { <<: *environment, QUORATE_MY_ID: 1 }
    volumes: [data-1:/data, keys:/keys, ./zoo.cfg:/etc/quorate/zoo.cfg:ro]
    ports: ['127.0.0.1:2181:2181', '127.0.0.1:8081:8080']

  quorate-2:
    <<: *member
    environment: { <<: *environment, QUORATE_MY_ID: 2 }
    volumes: [data-2:/data, keys:/keys, ./zoo.cfg:/etc/quorate/zoo.cfg:ro]
    ports: ['127.0.0.1:2182:2181', '127.0.0.1:8082:8080']

  quorate-3:
    <<: *member
    environment: { <<: *environment, QUORATE_MY_ID: 3 }
    volumes: [data-3:/data, keys:/keys, ./zoo.cfg:/etc/quorate/zoo.cfg:ro]
    ports: ['127.0.0.1:2183:2181', '127.0.0.1:8083:8080']

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment: { POSTGRES_USER: quorate, POSTGRES_PASSWORD: *password }
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, since the server that sets up a new database answers on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, quorate]
      interval: 2s
      retries: 30

volumes:
  keys:
  data-1:
  data-2:
  data-3:
  postgres:
