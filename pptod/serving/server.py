"""Runs the app under uvicorn."""

import socket

import uvicorn
from fastapi import FastAPI

from pptod.errors import InputError
from pptod.serving.settings import Settings

_SHUTDOWN_SECONDS = 30
_IDLE_SECONDS = 75  # longer than a proxy keeps a connection, so that none is closed under a request


def bind(settings: Settings) -> socket.socket:
    """Takes the port, and refuses connections until the server runs."""
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = found[0]
        bound = socket.socket(family, kind, protocol)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(address)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", "not a host's name")
        place = f"{settings.host}, port {settings.port}"
        raise InputError(f"Cannot listen on {place} ({reason}). Choose another --host or --port.") from error
    return bound


def url_of(bound: socket.socket) -> str:
    host, port = bound.getsockname()[:2]
    return f"http://[{host}]:{port}" if bound.family == socket.AF_INET6 else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    """On SIGTERM or Ctrl-C it takes no more connections, and answers the messages in hand."""
    config = uvicorn.Config(
        app,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,  # its lines hold conversation ids
        server_header=False,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
