"""What the serving benchmarks run on: server processes, a PostgreSQL of their own, and a client that costs little."""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from tests.postgres import INITDB, running
from tests.serving import scripted

Json = dict[str, Any]
CLIENTS = 32
CUT_OFF = (ConnectionError, asyncio.IncompleteReadError)


class Server:
    """`pptod serve` on a free loopback port."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], log: Path) -> None:
        self._command = [sys.executable, *command, "--port", "0"]
        self._environment = {**os.environ, "PPTOD_TOKEN": "", **environment}
        self._log = log
        self.port: int | None = None  # while it is up

    async def start(self) -> None:
        with self._log.open("w") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log, env=self._environment)
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)/ ", self._log.read_text())):
            if self._process.poll() is not None:
                raise RuntimeError(f"The server did not start:\n{self._log.read_text()}")
            await asyncio.sleep(0.05)
        self.port = int(found[1])

    def kill(self) -> None:
        self.port = None
        self._process.kill()
        self._process.wait()

    async def megabytes(self) -> float:
        with Client(self) as client:
            _, metrics = await client.request("GET", "/metrics")
        return round(float(re.findall(rb"\nprocess_resident_memory_bytes (\S+)", metrics)[0]) / 1e6, 1)


@asynccontextmanager
async def serving(
    model: Path | None,
    store: str | None = None,
    processes: int = 1,
    flags: Sequence[str] = (),
    environment: Mapping[str, str] = {},
    **domain: Any,
) -> AsyncIterator[tuple[list[Server], str]]:
    """Servers, and the store that they share: by default a new SQLite file.

    With no `model` they are the real server around the tests' scripted model, whose domain takes the keys of `domain`.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store = store or str(folder / "store.sqlite")
        scripted.write_domain(folder, **domain)
        command = ["-m", "pptod", "serve", str(model)] if model else [scripted.__file__, "serve", name]
        servers: list[Server] = []
        try:
            for number in range(processes):
                servers.append(Server([*command, "--store", store, *flags], environment, folder / f"{number}.log"))
                await servers[-1].start()
            yield servers, store
        finally:
            for server in servers:
                server.kill()


@contextmanager
def postgres() -> Iterator[str]:
    """The URL of a new PostgreSQL on a free loopback port. It syncs each commit to disk, as one in service does."""
    if INITDB is None:
        sys.exit("This part needs PostgreSQL's programs. Install them.")
    with running("pptod") as address:
        yield f"postgresql://{address}/postgres"


class Client:
    """One kept connection and bare HTTP/1.1. A library's client would take its share of the server's cores."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        if self._streams:
            self._streams[1].close()

    async def request(self, method: str, path: str, body: bytes = b"", key: str = "") -> tuple[int, bytes]:
        if self._server.port is None:
            raise ConnectionError
        reader, writer = self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._server.port)
        headers = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        headers += f"Idempotency-Key: {key}\r\n" if key else ""
        writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n".encode() + body)
        head = await reader.readuntil(b"\r\n\r\n")
        return int(head[9:12]), await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))

    async def send(self, id: str, text: str, key: str = "") -> tuple[int, Json]:
        body = json.dumps({"text": text}).encode()
        status, answer = await self.request("POST", f"/conversations/{id}/messages", body, key)
        return status, json.loads(answer)

    async def say(self, id: str, text: str, key: str = "") -> Json:
        status, turn = await self.send(id, text, key)
        if status != 200:
            raise RuntimeError(f"{text!r} got {status}: {turn}")
        return turn

    async def turns(self, id: str) -> list[Json]:
        _, answer = await self.request("GET", f"/conversations/{id}")
        return json.loads(answer).get("turns", [])


async def share_out[Item](
    work: Callable[[Client, Item], Awaitable[object]], items: Iterable[Item], servers: Sequence[Server], clients: int
) -> None:
    """Each client takes the next item as soon as it has finished one."""
    left = iter(items)

    async def run(server: Server) -> None:
        with Client(server) as client:
            for item in left:
                await work(client, item)

    await asyncio.gather(*(run(servers[number % len(servers)]) for number in range(clients)))
