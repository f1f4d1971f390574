"""Calls the user's function or webhook. Both take one payload and give one kind of answer."""

import copy
import importlib
import inspect
import json
import runpy
import urllib.error
import urllib.request
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pptod.booking.records import Outcome
from pptod.database import expand_variables
from pptod.dialogue import BookingStatus
from pptod.errors import InputError
from pptod.schema import Hook

PAYLOAD_VERSION = 1
_MOST_BYTES = 65_536  # of an answer
_UNDECIDED = (408, 409, 425, 429)  # the 4xx statuses that ask for a later try


class Rejected(Exception):
    """The webhook turned the request away unread."""


class _Answer(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    status: Literal["confirmed", "cancelled", "failed", "unknown"]
    reference: str | None = Field(None, max_length=100)
    results: dict[str, str] = {}
    slot: str | None = None


@dataclass(frozen=True)
class Caller:
    send: Callable[[dict[str, Any]], Any]
    timeout: float

    def call(self, payload: dict[str, Any]) -> Outcome:
        """Raises TimeoutError after `timeout`, however slowly a name resolves or an answer trickles in."""
        future: Future[Any] = Future()

        def run() -> None:
            try:
                future.set_result(self.send(copy.deepcopy(payload)))
            except Exception as error:
                future.set_exception(error)

        Thread(target=run, daemon=True).start()
        return _read_answer(future.result(self.timeout), payload["action"])


def open_caller(hook: Hook, folder: Path, place: str) -> Caller:
    if hook.function:
        return Caller(_import_function(hook.function, folder, place), hook.timeout)
    url = expand_variables(hook.webhook or "", place)
    if not _is_web_address(url):
        raise InputError(f"{place}: `webhook` must be an http(s) URL with no user or password; put those in `headers`.")
    headers = {name: expand_variables(value, place).strip() for name, value in hook.headers.items()}
    return Caller(partial(_post, url, headers, hook.timeout), hook.timeout)


def _read_answer(content: Any, action: str) -> Outcome:
    done, opposite = ("cancelled", "confirmed") if action == "cancel" else ("confirmed", "cancelled")
    if content is None or (isinstance(content, dict) and content.keys() <= {"reference", "results"}):
        content = {"status": done, **(content or {})}
    try:
        answer = _Answer.model_validate(content)
    except ValidationError:
        answer = None
    if answer is None or answer.status == opposite:
        raise InputError(f'an answer that is neither empty nor has the "status" "{done}" or "failed"')
    return Outcome(status=BookingStatus(answer.status), **answer.model_dump(exclude={"status"}))


def _import_function(target: str, folder: Path, place: str) -> Callable[[dict[str, Any]], Any]:
    source, _, name = target.rpartition(":")
    file = folder / (source if source.endswith(".py") else f"{source}.py")
    try:
        is_file = source.endswith(".py") or file.is_file()
        function = (runpy.run_path(str(file)) if is_file else vars(importlib.import_module(source))).get(name)
    except Exception as error:  # the user's module may raise anything
        raise InputError(f"{place}: {source} cannot be imported ({type(error).__name__}: {error}).") from error
    if not callable(function):
        raise InputError(f"{place}: {source} has no function {name!r}. Check `function`.")
    if inspect.iscoroutinefunction(function):
        raise InputError(f"{place}: {name!r} is `async`. Name a plain function, which may call it with asyncio.run.")
    return function


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https") and bool(parts.hostname) and "@" not in parts.netloc and parts.port != 0
        )
    except ValueError:
        return False


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would turn the POST into a GET, and take the headers' secrets to another host."""

    def redirect_request(self, *_: Any) -> None:
        return None


def _post(url: str, headers: dict[str, str], timeout: float, payload: dict[str, Any]) -> Any:
    # Under the booking's own key, a receiver would answer a cancellation with its stored confirmation.
    key = payload["id"] + ("-cancel" if payload["action"] == "cancel" else "")
    headers = {"User-Agent": "pptod", **headers, "Content-Type": "application/json", "Idempotency-Key": key}
    request = urllib.request.Request(url, json.dumps(payload).encode(), headers)
    try:
        response = urllib.request.build_opener(_NoRedirects).open(request, timeout=timeout)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        status, body = response.status, response.read(_MOST_BYTES)
        is_empty = not body.strip() and not response.length  # a body that was cut off raises nothing
    try:
        content = None if is_empty else json.loads(body)
    except ValueError:
        content = body
    is_refusal = 400 <= status < 500 and isinstance(content, dict) and content.get("status") == "failed"
    if status == 202 and not (isinstance(content, dict) and "status" in content):
        return {"status": "unknown"}  # accepted, and not yet decided
    if status < 300 or is_refusal:
        return content
    raise (Rejected if 400 <= status < 500 and status not in _UNDECIDED else InputError)(f"HTTP status {status}")
