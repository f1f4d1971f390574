import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace

import pytest

from pptod.errors import InputError


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        status, body = self.server.answer
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        if body is None:
            self.send_header("Content-Length", "20")
        self.end_headers()
        with suppress(OSError):
            while body == "trickle" and not self.server.done.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write((body or "").encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.requests, server.answer, server.done = [], (200, ""), Event()
        server.url = f"http://127.0.0.1:{server.server_port}/bookings"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture
def with_function(office, monkeypatch):
    def open_office(function, timeout=10, **settings):
        monkeypatch.setitem(sys.modules, "front_desk", SimpleNamespace(book=function))
        return office(backend={"function": "front_desk:book", "timeout": timeout}, **settings)

    return open_office


def test_a_webhook_gets_the_documented_payload(office, webhook, monkeypatch, tmp_path):
    monkeypatch.setenv("TOKEN", "s3cret")
    opened = office(backend={"webhook": webhook.url, "headers": {"Authorization": "Bearer ${TOKEN}"}})
    reference = opened.book("a").reference
    webhook.answer = (201, '{"status": "confirmed", "reference": 4711}')
    assert opened.book("b", replaces=("a",), people="3").reference == "4711"
    webhook.answer = (204, "")
    assert opened.cancel("b").status == "cancelled"

    headers, payloads = zip(*webhook.requests, strict=True)
    assert payloads[0] == {
        "version": 1,
        "action": "book",
        "id": "a",
        "reference": reference,
        "domain": "sauna",
        "row": {"name": "Birch"},
        "values": {"date": "2031-05-09", "time": "18:00", "people": "2", "customer": "Ana"},
        "replaces": [],
    }
    assert (payloads[1]["action"], payloads[1]["replaces"]) == ("change", [{"id": "a", "reference": reference}])
    assert (payloads[2]["action"], payloads[2]["reference"]) == ("cancel", "4711")
    assert [each["Idempotency-Key"] for each in headers] == ["a", "b", "b-cancel"]
    assert headers[0]["Authorization"] == "Bearer s3cret"
    assert not any(b"s3cret" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ((200, "{}"), "confirmed"),
        ((200, '{"status": "failed"}'), "failed"),
        ((409, '{"status": "failed"}'), "failed"),
        ((401, "Who are you?"), "failed"),
        ((202, ""), "unknown"),
        ((200, None), "unknown"),  # the connection breaks before the body that was announced
        ((200, '{"ok": false}'), "unknown"),
        ((200, "<h1>Log in</h1>"), "unknown"),
        ((302, ""), "unknown"),
        ((429, ""), "unknown"),
        ((500, '{"status": "confirmed"}'), "unknown"),
    ],
)
def test_only_a_clear_answer_settles_a_booking(office, webhook, answer, status):
    webhook.answer = answer
    opened = office(backend={"webhook": webhook.url})
    outcome = opened.book("a")
    assert (outcome.status, opened.statuses()) == (status, {"a": status})
    assert bool(outcome.reference) == (status == "confirmed")


def test_an_answer_that_never_ends_is_unknown_and_holds_its_places_for_the_retry(office, webhook):
    webhook.answer = (200, "trickle")
    assert office(backend={"webhook": webhook.url, "timeout": 0.3}).book("a").status == "unknown"
    opened = office(backend={"webhook": webhook.url}, capacity=2)
    assert opened.book("b").status == "failed"
    webhook.answer = (401, "")
    assert opened.book("a").status == "unknown"
    webhook.answer = (200, "")
    assert opened.book("a").status == "confirmed"
    assert {payload["id"] for _, payload in webhook.requests} == {"a"}


def test_the_attempt_is_stored_before_the_function_is_called(with_function):
    seen = []
    opened = with_function(lambda _: seen.append(opened.statuses()))
    opened.book("a")
    assert seen == [{"a": "unknown"}]


def test_a_function_that_raises_is_logged_without_its_message(with_function, caplog):
    assert with_function(lambda payload: payload[payload["values"]["customer"]]).book("a").status == "unknown"
    assert "KeyError" in caplog.text
    assert "Ana" not in caplog.text


def test_one_booking_sent_twice_at_once_reaches_the_function_once(with_function):
    calls = []
    opened = with_function(lambda payload: calls.append(payload) or time.sleep(0.2))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(opened.book, "aa")
    assert (first, first.status, len(calls)) == (second, "confirmed", 1)


@pytest.mark.parametrize("late", ["confirmed", "unknown"])
def test_an_answer_that_is_stored_late_does_not_undo_what_came_after(with_function, monkeypatch, late):
    def stall(_):
        other = with_function(lambda _: None)
        assert (other.book("a").status, other.cancel("a").status) == ("confirmed", "cancelled")
        return {"status": late}

    monkeypatch.setattr("pptod.booking.backend._GRACE", -100)  # the first caller's time is up at once
    opened = with_function(stall, timeout=60)
    assert (opened.book("a").status, opened.statuses()) == ("unknown", {"a": "cancelled"})


def test_a_refused_change_or_cancellation_leaves_the_booking(with_function):
    opened = with_function(
        lambda payload: None if payload["action"] == "book" else {"status": "failed", "slot": "time"}
    )
    opened.book("a")
    assert (opened.book("b", replaces=("a",)).slot, opened.cancel("a").status) == ("time", "failed")
    assert opened.statuses() == {"a": "confirmed", "b": "failed"}


def test_what_a_function_booked_is_not_cancelled_behind_its_back(with_function, office):
    with_function(lambda _: None).book("a")
    plain = office()
    assert (plain.cancel("a").status, plain.book("b", replaces=("a",)).status) == ("failed", "failed")
    assert plain.statuses()["a"] == "confirmed"


def test_a_function_is_read_from_a_file_beside_the_schema(office, tmp_path):
    (tmp_path / "hooks.py").write_text(
        "DOOR = '0042'\ndef book(payload):\n    return {'results': {'door': DOOR, 'internal': 'x'}}"
    )
    opened = office(backend={"function": "hooks.py:book"}, returns={"door": "door code"})
    assert opened.book("a").results == {"door": "0042"}


@pytest.mark.parametrize(
    ("backend", "message"),
    [
        ({"function": "absent.py:book"}, "absent.py cannot be imported"),
        ({"function": "json:book"}, "json has no function 'book'"),
        ({"function": "asyncio:sleep"}, "plain function"),
        ({"webhook": "${PPTOD_UNSET}"}, "needs the environment variable PPTOD_UNSET"),
        ({"webhook": "shop.example/book"}, "must be an http"),
        ({"webhook": "https://app:hunter2@shop.example/"}, "no user or password"),
        ("withheld", "a checkpoint does not hold its back end"),
    ],
)
def test_a_back_end_that_cannot_work_is_refused_when_it_is_opened(office, backend, message):
    with pytest.raises(InputError, match=message):
        office(backend=backend)
