"""The ways in which a request is turned down. Each is one sentence for people, with its HTTP status."""

import json
from typing import ClassVar

from starlette.responses import Response

_RETRY = {"Retry-After": "1"}


class Refusal(Exception):
    status: ClassVar[int]
    usual: ClassVar[str]
    headers: ClassVar[dict[str, str]] = {}

    def __init__(self, detail: str | None = None) -> None:
        super().__init__(detail or self.usual)

    def response(self) -> Response:
        # In ASCII, because a refusal may quote text that is not valid Unicode.
        return Response(json.dumps({"detail": str(self)}), self.status, self.headers, "application/json")


class Unauthorised(Refusal):
    status = 401
    usual = "Send the server's token as `Authorization: Bearer TOKEN`, or use an id from `POST /conversations`."
    headers = {"WWW-Authenticate": "Bearer"}


class Forbidden(Refusal):
    status = 403
    usual = "Without a token this server answers only its own page, at a loopback address. Set PPTOD_TOKEN."


class Missing(Refusal):
    status = 404
    usual = "There is no such conversation. It may have been deleted, or have expired."


class TooSlow(Refusal):
    status = 408
    usual = "The request's body did not arrive in time."


class TooLarge(Refusal):
    status = 413
    usual = "The request is too large. Send a shorter message."


class Invalid(Refusal):
    status = 422
    usual = "The request is not valid."


class Busy(Refusal):
    status = 429
    usual = "The server is busy. Send the message again in a moment."
    headers = _RETRY


class Failed(Refusal):
    status = 500
    usual = "The server failed. Its log says where."


class Unavailable(Refusal):
    status = 503
    usual = "The database cannot be reached. Try again in a moment."
    headers = _RETRY
