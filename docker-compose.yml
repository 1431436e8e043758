services:
  tsqa:
    image: tsqa
    build:
      context: .
      args:
        - BASE_IMAGE
        - TORCH_INDEX
    user: ${HOST_UID:-1000}:${HOST_GID:-1000} # must be allowed to write to model_artifacts/
    init: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    stop_grace_period: 30s # longer than TSQA_DRAIN_SECONDS
    ports:
      - 127.0.0.1:${TSQA_PORT:-8000}:8000
    volumes:
      - ./model_artifacts:/srv/tsqa/model_artifacts
    environment:
      TSQA_REDIS_URL: redis://redis:6379/0
      TSQA_MODEL_DIR: ${TSQA_MODEL_DIR:-}
      TSQA_UPLOAD_DIR: model_artifacts/uploads # on the mount, so that uploads outlast the container
      TSQA_API_KEY: ${TSQA_API_KEY:-}
      TSQA_ALLOWED_HOSTS: tsqa,replica,balancer,${TSQA_ALLOWED_HOSTS:-} # as other services call it
      TSQA_ALLOWED_ORIGINS: ${TSQA_ALLOWED_ORIGINS:-}
      TSQA_WORKERS: ${TSQA_WORKERS:-1}
    healthcheck:
      test: # with no proxy, whatever HTTP_PROXY says
        - CMD
        - python
        - -c
        - import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/ready')
      interval: 10s
      timeout: 5s
      start_period: 60s
    depends_on:
      redis:
        condition: service_healthy

  redis:
    image: redis:7.4-alpine
    user: redis
    # It is only a cache: nothing is saved, and the least used keys make room.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 3s
