import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from pptod.booking import open_store
from pptod.booking.ledger import open_ledger
from pptod.serving.app import create_app
from pptod.serving.server import bind, server_for, url_of
from pptod.serving.settings import Settings

from . import scripted

TOKEN = "a-token-for-the-tests"


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def connect(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)


class Served:
    """What a test does with a server, whether that is a thread or a process."""

    def send(self, id, text, key=None):
        headers = {"Idempotency-Key": key} if key else {}
        return self.client.post(f"/conversations/{id}/messages", json={"text": text}, headers=headers)

    def say(self, id, text, key=None):
        return self.send(id, text, key).raise_for_status().json()

    def turns(self, id):
        return self.client.get(f"/conversations/{id}").raise_for_status().json()["turns"]

    def ask_to_book(self, id, customer="Zoë"):
        self.say(id, "An inn in the south")
        assert self.say(id, f"book it at 18:00 for {customer}")["response"].startswith("Shall I book")

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (.+)$", self.client.get("/metrics").text, re.MULTILINE)[1])

    def bookings(self):
        with open_ledger(self.store, to_write=False) as ledger:
            return ledger.entries()


class ServerThread(Served):
    def __init__(self, folder, store, token, settings):
        self.folder, self.store = folder, open_store(store)
        assistant = scripted.load_assistant(folder, store=self.store)
        self.model = assistant.model
        self._server = server_for(create_app(assistant, self.store, settings, token))
        bound = bind(settings)
        bound.listen()
        self.url = url_of(bound)
        self.client = connect(self.url, token)
        self._thread = threading.Thread(target=self._server.run, args=([bound],), daemon=True)
        self._thread.start()

    def stop(self):
        self.model.gate.set()
        self.client.close()
        self._server.should_exit = True
        self._thread.join()
        self.store.engine.dispose()


class ServerProcess(Served):
    def __init__(self, folder, store, flags, environment):
        self.store, self.log = open_store(store), folder / f"{id(self)}.log"
        command = [sys.executable, scripted.__file__, "serve", folder, "--port", "0", "--store", store, *flags]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
        self.url = until(self._address)
        self.client = connect(self.url, environment.get("PPTOD_TOKEN"))

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"(http://\S+)/ ", self.log.read_text())
        return found and found[1]

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.client.close()
        self.store.engine.dispose()


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("PPTOD_TOKEN", raising=False)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A slow machine is not a stalled database."""
    monkeypatch.setattr("pptod.serving.store._PATIENCE_SECONDS", 60)


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(tmp_path, servers):
    """Starts the real server in a thread, with the scripted model. A test's servers share their store."""

    def start(token=None, rows=None, domain=None, store=None, **settings):
        scripted.write_domain(tmp_path, rows, **domain or {})
        settings = {"model_workers": 2} | settings  # whatever the machine's cores
        server = ServerThread(tmp_path, store or str(tmp_path / "store.sqlite"), token, Settings(port=0, **settings))
        servers.callback(server.stop)
        return server

    return start


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def spawn(tmp_path, servers):
    """Starts `pptod serve` as a process, with the scripted model."""

    def start(*flags, domain=None, store=None, **environment):
        scripted.write_domain(tmp_path, **domain or {})
        server = ServerProcess(tmp_path, store or str(tmp_path / "store.sqlite"), flags, environment)
        servers.callback(server.stop)
        return server

    return start


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    return request.getfixturevalue("postgres") if request.param == "postgres" else str(tmp_path / "store.sqlite")


@pytest.fixture
def pool():
    threads = ThreadPoolExecutor(32)
    yield threads
    threads.shutdown(wait=False)


@pytest.fixture
def webhook():
    """Notes each call's key, and then hangs until `answering` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            hook.keys.append(self.headers["Idempotency-Key"])
            hook.answering.wait()
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hook:
        hook.keys, hook.answering = [], threading.Event()
        hook.domain = lambda timeout=60: {
            "backend": {"webhook": f"http://127.0.0.1:{hook.server_port}", "timeout": timeout}
        }
        threading.Thread(target=hook.serve_forever, args=(0.02,), daemon=True).start()
        yield hook
        hook.answering.set()
        hook.shutdown()
