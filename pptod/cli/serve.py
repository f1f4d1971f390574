"""`pptod serve`."""

import gc
import sys
from argparse import Namespace

from pptod.errors import InputError
from pptod.files import validate
from pptod.serving.settings import Settings

_EXTRA = ("fastapi", "fastapi_offline", "prometheus_client", "starlette", "uvicorn")


def run(arguments: Namespace) -> None:
    flags = {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}
    for name, value in flags.items():
        validate(Settings, {name: value}, f"--{name.replace('_', '-')}")
    settings = Settings(**flags)
    try:
        from pptod.serving import access, app, logs, server
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA:
            raise
        raise InputError(f'Serving needs {error.name}. In the checkout, run: pip install ".[serve]"') from error
    from pptod.assistant import load_assistant
    from pptod.booking import open_store

    token = access.read_token(settings.host)
    with server.bind(settings) as bound:
        logs.log_to_standard_error()
        store = open_store(arguments.store)
        assistant = load_assistant(arguments.model, arguments.domain, arguments.backend, store=store)
        served = app.create_app(assistant, store, settings, token)
        # The command line collects cycles seldom, which suits a corpus. Requests leave cycles behind.
        gc.freeze()
        gc.set_threshold(2000, 10, 10)
        bound.listen()
        url = server.url_of(bound)
        print(f"Chat at {url}/ and see the API at {url}/docs. Ctrl-C stops the server.", file=sys.stderr)
        server.server_for(served).run([bound])
