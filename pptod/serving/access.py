"""Who may reach the server, and who is staff."""

import ipaddress
import os
import re
import secrets

from starlette.datastructures import Headers

from pptod.errors import InputError
from pptod.serving.refusals import Unauthorised

TOKEN_VARIABLE = "PPTOD_TOKEN"
_MAKE_ONE = f"export {TOKEN_VARIABLE}=$(openssl rand -hex 24)"
_FROM_A_PROXY = ("forwarded", "x-forwarded-for", "x-real-ip")


def read_token(host: str) -> str | None:
    """The token of a server bound to `host`. Only loopback may do without one."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not _is_loopback(host):
        raise InputError(f"Other machines can reach {host}, so the server needs a token. Set one: {_MAKE_ONE}")
    if token and not re.fullmatch(r"[!-~]{16,}", token):
        raise InputError(f"{TOKEN_VARIABLE} needs 16 or more ASCII characters and no space. Set another: {_MAKE_ONE}")
    return token or None


def is_staff(token: str | None, given: str | None) -> bool:
    """A wrong token is refused, and not taken for a customer, so that its owner learns of it."""
    if token and given is not None and not secrets.compare_digest(given.encode(), token.encode()):
        raise Unauthorised("The token is wrong.")
    return not token or given is not None


def is_local(headers: Headers) -> bool:
    """False for what another site makes a browser send: that names the site as its origin or, by DNS, as its host.

    False also for what a proxy says that it passed on, as a proxy opens a loopback port to other machines.
    """
    if any(name in headers for name in _FROM_A_PROXY):
        return False
    host = headers.get("host", "").lower()
    name = re.sub(r":\d+$", "", host).strip("[]")
    return _is_loopback(name) and headers.get("origin") in (None, f"http://{host}")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
