# See docs/install.md.
name: memdream

services:
  redis:
    image: redis:7-alpine
    # BullMQ breaks if Redis evicts a key.
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s
      retries: 12
    restart: unless-stopped

  worker:
    build: .
    # The owner of the notes.
    user: ${MEMDREAM_USER:-1000:1000}
    environment:
      REDIS_URL: redis://redis:6379
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      ANTHROPIC_WORKSPACE_ID:
    # A mistyped path must be an error, not a new and empty folder.
    volumes:
      - type: bind
        source: ${MEMDREAM_CONFIG:-./memdream.yaml}
        target: /data/memdream.yaml
        read_only: true
        bind: { create_host_path: false }
      - type: bind
        source: ${MEMDREAM_MEMORY:-./memory}
        target: /data/memory
        bind: { create_host_path: false }
      - type: bind
        source: ${MEMDREAM_TRANSCRIPTS:-./transcripts}
        target: /data/transcripts
        read_only: true
        bind: { create_host_path: false }
      - state:/state
    depends_on:
      redis: { condition: service_healthy }
    init: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    # A worker takes up to 30 s to finish or hand back its jobs.
    stop_grace_period: 40s
    restart: unless-stopped

volumes:
  redis:
  state:
