# Any image with Python 3.11 or later and its venv module will do.
ARG BASE_IMAGE=python:3.11-slim-bookworm
FROM ${BASE_IMAGE}

ENV PATH=/opt/tsqa/bin:$PATH \
    PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    HOME=/var/cache/tsqa \
    USER=tsqa \
    TSQA_CACHE_DIR=/var/cache/tsqa

# PyPI's torch brings CUDA along. An index of CPU builds makes the image several GB smaller.
ARG TORCH_INDEX=
COPY requirements.txt /src/
RUN python3 -m venv /opt/tsqa \
    && pip install ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} --no-deps --constraint /src/requirements.txt torch \
    && pip install --constraint /src/requirements.txt torch

# Training and asking the demo download and export the encoders, so a container never calls out.
# Compose runs as the owner of the mounted folder, so the cache is open to any user.
COPY . /src
RUN pip install --constraint /src/requirements.txt /src \
    && useradd --uid 1000 --create-home --home-dir "$HOME" tsqa \
    && python -P -c "from app.cli.demo import demo_directory; from app.settings import Settings; demo_directory(Settings(), trained=True)" \
    && tsqa ask "Who was the first President of the United States?" | grep "^George Washington" \
    && tsqa ask --mode embedding "Who was President of France in 2001?" \
    && chmod -R a+rwX "$HOME"

USER 1000
# A mount at model_artifacts/ here hides nothing: the shipped parser is installed with the package.
WORKDIR /srv/tsqa
ENV TSQA_HOST=0.0.0.0
EXPOSE 8000
# With no proxy, whatever HTTP_PROXY says.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as u; u.build_opener(u.ProxyHandler({})).open(f'http://127.0.0.1:{os.environ.get(\"TSQA_PORT\", 8000)}/ready')"]
CMD ["tsqa", "serve"]
