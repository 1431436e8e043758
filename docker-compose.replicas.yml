# docker compose -f docker-compose.yml -f docker-compose.replicas.yml up --build
# The balancer sends changes to `tsqa`, the only writer, and everything else to the replicas.
services:
  tsqa:
    ports: !reset []
    environment:
      TSQA_MODEL_DIR: ${TSQA_MODEL_DIR:?name a directory under model_artifacts/ for the replicas to share}

  replica:
    extends:
      file: docker-compose.yml
      service: tsqa
    build: !reset null
    pull_policy: never # it runs the image that `tsqa` builds
    ports: !reset []
    volumes:
      - ./model_artifacts:/srv/tsqa/model_artifacts:ro
    environment:
      TSQA_READ_ONLY: "true"
    deploy:
      replicas: 2

  balancer:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    restart: unless-stopped
    ports:
      - 127.0.0.1:${TSQA_PORT:-8000}:8080
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8080/ready"]
      interval: 10s
      timeout: 5s
    depends_on:
      tsqa:
        condition: service_healthy
      replica:
        condition: service_healthy
