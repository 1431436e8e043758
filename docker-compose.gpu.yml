# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up --build
# The image keeps its name, which the replicas share; --build puts CUDA in it.
services:
  tsqa:
    build:
      args:
        TORCH_INDEX: "" # PyPI's torch, which has CUDA
    environment:
      TSQA_DEVICE: cuda # fails at once if the GPU did not reach the container
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
