"""Puts the API, its docs and the chat page together."""

import logging
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from pptod import __version__
from pptod.assistant import Assistant
from pptod.booking import Store, StoreError
from pptod.serving import chores, routes
from pptod.serving.conversations import Conversations
from pptod.serving.gate import Gate
from pptod.serving.metrics import Metrics
from pptod.serving.refusals import Invalid, Refusal
from pptod.serving.settings import Settings
from pptod.serving.store import ConversationStore

_PAGE = Path(__file__).with_name("page")
_NOT_JSON = "The body must be a JSON object in UTF-8, sent with `Content-Type: application/json`."

_log = logging.getLogger(__name__)


def create_app(assistant: Assistant, store: Store, settings: Settings, token: str | None) -> FastAPI:
    """Without a token every caller is staff, and only loopback names are answered."""
    metrics = Metrics()
    conversations = Conversations(assistant, ConversationStore(store), settings, metrics)
    app = FastAPIOffline(
        title="pptod",
        summary="Talk to an assistant that searches and books.",
        version=__version__,
        redoc_url=None,
        lifespan=lambda _: chores.running(conversations, settings),
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={Refusal: _refuse, RequestValidationError: _refuse_invalid, 400: _refuse_unreadable},
    )
    app.state.conversations = conversations
    app.state.metrics = metrics
    app.state.settings = settings
    app.state.token = token
    app.add_middleware(Gate, metrics=metrics, only_local=token is None)
    for router in (routes.chat, routes.staff, routes.status):
        app.include_router(router)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    app.mount("/assets", StaticFiles(directory=_PAGE), "assets")
    return app


async def _refuse(_: Request, refusal: Refusal) -> Response:
    if refusal.status >= 500 and (cause := refusal.__cause__):
        # Any other error's message may quote a query's values.
        _log.error("%s", cause if isinstance(cause, StoreError) else f"A database failed with {type(cause).__name__}")
    return refusal.response()


async def _refuse_unreadable(*_: object) -> Response:
    """FastAPI's own answer to bytes that it cannot decode is a 400 that names no mend."""
    return Invalid(_NOT_JSON).response()


async def _refuse_invalid(_: Request, error: RequestValidationError) -> Response:
    """The first fault and its place, without the input, which FastAPI would send back whole."""
    fault = error.errors()[0]
    if fault["type"] == "json_invalid" or fault["loc"] == ("body",):
        return Invalid(_NOT_JSON).response()
    if fault["loc"] == ("body", "text") and fault["type"] == "string_pattern_mismatch":
        return Invalid("The message is empty. Type something.").response()
    return Invalid(f"At {'.'.join(map(str, fault['loc']))}: {fault['msg']}.").response()
