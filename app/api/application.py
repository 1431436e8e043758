"""Puts the routes, the page and the gate together."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.types import ASGIApp

from app.api.access import Access
from app.api.agents import AgentEndpoint
from app.api.answerer import Answerer
from app.api.facts import add_fact_routes
from app.api.gate import DOCS_ASSETS, STATIC, Gate
from app.api.json_route import JsonRoute
from app.api.live import LiveModel
from app.api.operations import add_operation_routes
from app.api.problems import handle_problems
from app.api.questions import add_question_routes
from app.api.served import Roll, Served
from app.api.sources import add_source_routes
from app.settings import Settings

WEB = Path(__file__).resolve().parent.parent / "web"
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # the page's address holds the question
    "Cache-Control": "no-cache",
}


def create_app(served: Served, settings: Settings, roll: Roll, secret: str | None) -> ASGIApp:
    model, access = LiveModel(served, settings, roll), Access(settings, secret)
    app = FastAPIOffline(
        title="tsqa",
        version="1",
        description="Plain-English questions about dated facts. The examples fit the demo.",
        redoc_url=None,
        static_url=DOCS_ASSETS,
        swagger_ui_parameters={"validatorUrl": None},  # else it shows a badge from another host
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.router.route_class = JsonRoute
    app.state.max_body_bytes = settings.max_body_bytes
    handle_problems(app)
    answerer = Answerer(model, settings)
    add_question_routes(app, answerer, settings)
    app.router.routes.append(AgentEndpoint(answerer, settings).route)
    add_fact_routes(app, served, settings)
    add_source_routes(app, served, model, access, settings)
    add_operation_routes(app, model)
    _add_page(app)
    _complete_schema(app)
    return Gate(app, settings, access)


def _add_page(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(WEB / "index.html", headers=PAGE_HEADERS)

    app.mount(STATIC, StaticFiles(directory=WEB, check_dir=False))


def _complete_schema(app: FastAPI) -> None:
    """FastAPI knows nothing of the gate's key, and puts examples where /docs does not fill them in."""
    generate = app.openapi

    def openapi() -> dict[str, object]:
        schema = generate()
        for operation in (each for methods in schema["paths"].values() for each in methods.values()):
            for parameter in operation.get("parameters", ()):
                if examples := parameter["schema"].get("examples"):
                    parameter["example"] = examples[0]
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        return schema | {"security": [{"key": []}]}

    app.openapi = openapi  # type: ignore[method-assign]
