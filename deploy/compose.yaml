# Put POSTGRES_PASSWORD, SEARXNG_SECRET and any NIGHTSIFT_ settings in .env beside this file.
name: nightsift

x-nightsift: &nightsift
  build: ..
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    NIGHTSIFT_DATABASE_URL: postgresql://nightsift@postgres/nightsift
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    NIGHTSIFT_SEARXNG_URL: http://searxng:8080
  volumes: [nightsift:/data]
  depends_on:
    postgres: { condition: service_healthy }
    searxng: { condition: service_started }

services:
  nightsift:
    <<: *nightsift
    ports: ["127.0.0.1:8470:8470"]

  worker:
    <<: *nightsift
    command: [worker]
    healthcheck: { disable: true }
    profiles: [workers]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: nightsift
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, nightsift]
      interval: 5s

  searxng:
    image: searxng/searxng
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?set it in .env}
    volumes: [./searxng.yml:/etc/searxng/settings.yml:ro]

volumes:
  nightsift:
  postgres:
