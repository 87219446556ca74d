# `docker compose up --build`, then open http://localhost:8000.
# NERTZ_PUBLIC_URL, if set, is the address that links are given.
# NERTZ_REPLAY_DAYS is how long replays are kept, or "forever".
name: nertz

x-role: &role
  build: .
  restart: unless-stopped
  environment: &environment
    NERTZ_REDIS_URL: redis://valkey:6379
  depends_on:
    valkey:
      condition: service_healthy

services:
  # It has no password, so its port is not published.
  valkey:
    image: valkey/valkey:9.1.0-alpine
    command: valkey-server --appendonly yes --appendfsync always --maxmemory-policy noeviction --save ""
    restart: unless-stopped
    volumes:
      - store:/data
    healthcheck:
      # valkey-cli exits with 0 even when the answer is that the server is still loading.
      test: valkey-cli ping | grep -q PONG
      interval: 2s
      timeout: 2s
      start_period: 5m

  gateway:
    <<: *role
    command: nertz gateway --host 0.0.0.0 --port 8000
    environment:
      <<: *environment
      NERTZ_PUBLIC_URL: ${NERTZ_PUBLIC_URL:-}
    ports:
      - "8000:8000"
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import httpx; httpx.get("http://127.0.0.1:8000/readyz", trust_env=False).raise_for_status()
      interval: 10s
      timeout: 5s
      start_period: 30s

  sequencer:
    <<: *role
    command: nertz sequencer

  projector:
    <<: *role
    command: nertz projector
    environment:
      <<: *environment
      NERTZ_REPLAY_DAYS: ${NERTZ_REPLAY_DAYS:-30}

  bots:
    <<: *role
    command: nertz bots

volumes:
  store:
