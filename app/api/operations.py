"""The routes for whoever runs the service."""

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST

from app.api import metrics
from app.api.live import LiveModel
from app.api.problems import problems
from app.api.replies import Health, Readiness


def add_operation_routes(app: FastAPI, model: LiveModel) -> None:
    @app.get("/health", tags=["operations"], openapi_extra={"security": []})
    async def health() -> Health:
        """The process is alive."""
        return Health(status="ok")

    @app.get("/ready", tags=["operations"], openapi_extra={"security": []})
    async def ready() -> Readiness:
        """The model is loaded, and on which device. Until then the server takes no connection."""
        return Readiness(status="ready", device=model.pipeline.device)

    sample = {"content": {"text/plain": {"example": 'tsqa_reloads_total{result="loaded"} 1.0'}}}

    @app.get("/metrics", response_class=Response, responses={200: sample, **problems()}, tags=["operations"])
    def prometheus_metrics() -> Response:
        """Prometheus metrics, summed over the workers."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
