# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up --build
services:
  tsqa:
    image: tsqa:gpu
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
