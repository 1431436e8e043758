# Gives the replicas the GPU too. Name it after docker-compose.gpu.yml and docker-compose.replicas.yml.
services:
  replica:
    environment:
      TSQA_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
