"""What every request passes: the limits on its way in, and the headers, log line and timing on its way out."""

import asyncio
import logging
import time

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pptod.serving.access import is_local
from pptod.serving.metrics import Metrics
from pptod.serving.refusals import Failed, Forbidden, Refusal, TooLarge, TooSlow

MOST_BYTES = 64 * 1024  # the longest message fits even if JSON escapes each character, in up to 12 bytes
_BODY_SECONDS = 30
_POLICY = (
    "default-src 'none'; script-src 'self'{inline}; style-src 'self'{inline}; img-src 'self' data:; "
    "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY.format(inline=""),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_DOCS_HEADERS = _HEADERS | {"Content-Security-Policy": _POLICY.format(inline=" 'unsafe-inline'")}
_POLLED = ("health", "metrics")

_log = logging.getLogger(__name__)


class Gate:
    def __init__(self, app: ASGIApp, metrics: Metrics, only_local: bool) -> None:
        self._app = app
        self._metrics = metrics
        self._only_local = only_local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), None

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_DOCS_HEADERS if scope["path"] == "/docs" else _HEADERS)
            await send(message)

        try:
            request = Request(scope, receive)
            if self._only_local and not is_local(request.headers):
                raise Forbidden
            await self._app(scope, _replaying(await _read_body(request), receive), send_with_headers)
        except ClientDisconnect:
            return None
        except Exception as error:
            if status is not None:
                raise  # breaks the connection, so that half an answer is not taken for a whole one
            if not isinstance(error, Refusal):
                _log.exception("A request failed")
            await (error if isinstance(error, Refusal) else Failed()).response()(scope, receive, send_with_headers)
        # The route's name and not its path, which holds the conversation's id.
        route, seconds = getattr(scope.get("route"), "name", "other"), time.perf_counter() - started
        self._metrics.requests.labels(route, status).observe(seconds)
        if route not in _POLLED or status != 200:
            _log.info("%s %s %.0f ms", route, status, seconds * 1000)
        return None


async def _read_body(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise TooLarge
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise TooLarge
    except TimeoutError:
        raise TooSlow from None
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
