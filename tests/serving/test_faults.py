import signal
import socket
import sqlite3
import sys
from contextlib import closing, contextmanager, suppress

import httpx2
import pytest
import sqlalchemy

from pptod.cli import main

from . import scripted
from .conftest import TOKEN, until


def test_killed_between_a_booking_and_its_turn_it_loses_and_doubles_nothing(spawn, serve, store, webhook, pool):
    doomed = spawn(store=store, domain=webhook.domain())
    for id in ("retried", "forgotten"):
        doomed.ask_to_book(id)
    answered = doomed.turns("retried")
    lost = [pool.submit(doomed.say, id, "yes", "k") for id in ("retried", "forgotten")]
    until(lambda: len(webhook.keys) == 2)
    doomed.process.kill()
    assert all(isinstance(each.exception(), httpx2.TransportError) for each in lost)

    with doomed.store.transaction() as connection:  # as if the webhook's time-out had passed
        connection.exec_driver_sql("UPDATE pptod_bookings SET busy_until = busy_until - 61")
    webhook.answering.set()
    server = serve(store=store, domain=webhook.domain())
    retried = server.say("retried", "yes", "k")
    [forgotten] = until(lambda: server.turns("forgotten")[2:])
    assert server.turns("retried") == [*answered, retried]
    assert {entry.reference for entry in server.bookings()} == {
        each["booking"]["reference"] for each in (retried, forgotten)
    }
    assert len(set(webhook.keys)) == len(server.bookings()) == 2


@pytest.mark.parametrize("confirm", [True, False])
def test_a_booking_whose_turn_could_not_be_stored_is_found_again(serve, monkeypatch, confirm):
    monkeypatch.setattr("pptod.serving.store.HOLD_SECONDS", 0.1)
    server = serve(domain={"confirm": confirm})
    *before, last = ["An inn in the south, book it at 18:00 for Zoë", *["yes"] * confirm]
    for text in before:
        server.say("a", text)
    with server.store.transaction() as connection:
        connection.exec_driver_sql(
            "CREATE TRIGGER broken BEFORE INSERT ON pptod_turns BEGIN SELECT * FROM nowhere; END"
        )
    assert server.send("a", last).status_code == 503
    [booked] = server.bookings()

    scripted.write_domain(server.folder, [scripted.ROWS[2] | {"phone": "0444"}])  # as a back end that counts down does
    with server.store.transaction() as connection:
        connection.exec_driver_sql("DROP TRIGGER broken")
    server.say("a", "hello")
    assert server.turns("a")[-2]["booking"] == {"status": "confirmed", "reference": booked.reference}
    assert server.bookings() == [booked]


def administer(url, *statements):
    engine = sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


@contextmanager
def outage(url):
    host, _, name = url.rpartition("/")
    cut_off = f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    administer(f"{host}/postgres", f"ALTER DATABASE {name} ALLOW_CONNECTIONS false", cut_off)
    yield
    administer(f"{host}/postgres", f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_tables_whose_database_is_down_give_503_and_show_in_health(serve, postgres):
    columns = "'Gull House' AS name, 'north' AS area, true AS parking, 85 AS price, '0111' AS phone"
    administer(postgres, f"CREATE TABLE inns AS SELECT {columns}")
    server = serve(domain={"table": "inns", "database": postgres})
    with outage(postgres):
        refused, health = server.send("a", "An inn in the north"), server.client.get("/health")

    assert (refused.status_code, health.status_code, list(health.json()["problems"])) == (503, 503, ["tables"])
    assert server.say("a", "An inn in the north")["response"] == "How about Gull House?"
    assert server.client.get("/health").json()["status"] == "ok"


def test_a_store_that_is_down_gives_503_and_needs_no_restart(serve, postgres):
    server = serve(store=postgres)
    server.say("a", "An inn in the north")
    with outage(postgres):
        refused = [server.send("a", "parking"), *map(server.client.get, ("/conversations/a", "/export", "/health"))]

    assert {response.status_code for response in refused} == {503}
    assert refused[-1].json()["status"] == "down"
    assert server.say("a", "parking")["number"] == 2
    assert server.client.get("/health").json()["status"] == "ok"


def test_a_database_that_stalls_gives_503_and_the_retry_applies_once(server, monkeypatch):
    server.say("a", "An inn in the north")
    with monkeypatch.context() as patch, closing(sqlite3.connect(server.store.file)) as other:
        patch.setattr("pptod.serving.store._PATIENCE_SECONDS", 0.2)
        other.execute("BEGIN IMMEDIATE")
        assert server.send("a", "parking", "k").status_code == 503
    assert server.say("a", "parking", "k")["number"] == len(server.turns("a")) == 2


def test_sigterm_finishes_the_turn_in_hand_and_the_log_keeps_every_secret(spawn, postgres, webhook, pool):
    store = postgres.replace("test@", "test:${SECRET}@")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECRET", "private-password")
        server = spawn(store=store, domain=webhook.domain(), PPTOD_TOKEN=TOKEN)
    server.send("private-id", "break down, private words")
    server.client.post("/conversations/private-id/messages?private", json={"private": "words"})
    server.client.get("/private-id")
    server.ask_to_book("private-id", "Private Person")
    yes = pool.submit(server.say, "private-id", "yes", "private-key")
    until(lambda: webhook.keys)

    def is_closed():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", server.client.base_url.port)):
            return False
        return True

    server.process.terminate()
    until(is_closed)
    webhook.answering.set()
    assert yes.result()["booking"]["status"] == "confirmed"
    assert server.process.wait(60) == -signal.SIGTERM
    log = server.log.read_text()
    assert "RuntimeError" in log and "send_message 500" in log and "send_message 200" in log
    assert "private" not in log.lower() and TOKEN not in log


def refusal(capsys, *flags):
    assert main(["serve", "no-model", *map(str, flags)]) == 2
    return capsys.readouterr().err


def test_another_address_than_loopback_needs_a_token(capsys):
    assert "PPTOD_TOKEN" in refusal(capsys, "--host", "0.0.0.0")


def test_a_short_token_is_refused_and_not_shown(capsys, monkeypatch):
    monkeypatch.setenv("PPTOD_TOKEN", "hunter2")
    message = refusal(capsys)
    assert "16 or more" in message and "hunter2" not in message


def test_a_taken_port_is_named_before_the_model_is_read(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(capsys, "--port", taken.getsockname()[1])


def test_a_bad_flag_is_named(capsys):
    assert "--batch-size" in refusal(capsys, "--batch-size", 0)


def test_without_the_extra_it_says_what_to_install(capsys, monkeypatch):
    monkeypatch.delattr("pptod.serving.server")
    monkeypatch.delitem(sys.modules, "pptod.serving.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert '".[serve]"' in refusal(capsys)


def test_a_store_of_another_schema_version_is_refused(serve, store):
    with serve(store=store).store.transaction() as connection:
        connection.exec_driver_sql("UPDATE pptod_versions SET version = 99 WHERE name = 'conversations'")
    with pytest.raises(ValueError, match="schema version 99"):
        serve(store=store)
