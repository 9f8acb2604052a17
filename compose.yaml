# The site on PostgreSQL. Its settings come from a file named .env beside this one: see docs/deployment.md.
name: tdag

services:
  site:
    build:
      context: .
      dockerfile: Containerfile
    env_file: .env
    environment:
      DATABASE_URL: postgres://tdag@database/tdag
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    # On loopback, for a proxy on this machine that adds TLS.
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/var/lib/tdag
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m
    init: true
    restart: unless-stopped
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: tdag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it sets itself up, the image runs a server that has only a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tdag]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

volumes:
  data:
  database:
