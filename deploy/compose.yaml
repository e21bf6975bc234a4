# Write DOMAIN=… and DATABASE_PASSWORD=… (letters and digits) into deploy/.env. Then:
#   docker compose -f deploy/compose.yaml up --detach --build
#   docker compose -f deploy/compose.yaml logs site      # the link that creates the admin
name: citystories
services:
  site:
    build: { context: .., dockerfile: deploy/Dockerfile }
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      CITYSTORIES_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
      CITYSTORIES_DATABASE_URL: postgres://citystories:${DATABASE_PASSWORD}@database/citystories
    volumes: ["data:/data", "backups:/backups"]
    depends_on:
      database: { condition: service_healthy }
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: citystories
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username citystories
      interval: 5s
      retries: 24
  proxy:
    image: caddy:2
    restart: unless-stopped
    configs: [{source: caddyfile, target: /etc/caddy/Caddyfile}]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
configs:
  caddyfile: # The site cannot tell a visitor's X_Forwarded_For from the proxy's X-Forwarded-For.
    content: |
      ${DOMAIN} {
        request_header -*_*
        reverse_proxy site:8000
      }
volumes:
  data:
  backups:
  database:
  certificates:
