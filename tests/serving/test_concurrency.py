import asyncio
import json
from collections import Counter

import sqlalchemy

from pptod.assistant import Assistant
from pptod.cores import ONE_THREAD, core_count

from .conftest import until


def queue_up(server, pool, messages):
    """Sends messages, each once the one before is in the queue, while the model stands still."""
    server.model.gate.clear()
    answers = []
    for message in messages:
        answers.append(pool.submit(server.send, *message))
        until(lambda: server.metric("pptod_queue_messages") == len(answers))
    return answers


def release(server, answers):
    server.model.gate.set()
    return [answer.result() for answer in answers]


def test_messages_to_one_conversation_apply_in_the_order_they_came(server, pool):
    prices = ["70", "50", "90", "65", "80"]
    answers = release(server, queue_up(server, pool, [("a", f"under {price}") for price in prices]))
    assert [turn["state"]["inn"]["price"] for turn in server.turns("a")] == prices
    assert [answer.json() for answer in answers] == server.turns("a")


def test_waiting_turns_share_a_batch_and_keep_their_own_states(serve, pool):
    server = serve(model_workers=1, batch_size=4)
    answers = queue_up(server, pool, [(price, f"under {price}") for price in range(100, 108)])
    states = [answer.json()["state"] for answer in release(server, answers)]
    assert states == [{"inn": {"price": str(price)}} for price in range(100, 108)]
    assert max(map(len, server.model.batches)) == 4


def test_one_client_never_waits_for_a_batch_to_fill(serve, monkeypatch):
    server, waits = serve(batch_wait_ms=123), []
    sleep = asyncio.sleep
    monkeypatch.setattr("asyncio.sleep", lambda seconds: waits.append(seconds) or sleep(seconds))
    for _ in range(5):
        server.say("a", "The north")
    assert 0.123 not in waits


def test_only_batches_that_run_side_by_side_are_kept_to_one_thread(serve, pool):
    server, kept = serve(model_workers=max(2, core_count())), {}
    understand = server.model.understand

    def note(contexts, memories):
        kept[contexts[0].history[-1]] = ONE_THREAD.get()
        return understand(contexts, memories)

    server.model.understand = note
    server.model.gate.clear()
    answers = []
    for text in ("first", "beside it"):
        answers.append(pool.submit(server.send, text, text))
        until(lambda: len(kept) == len(answers))
    release(server, answers)
    server.say("a", "alone")
    assert kept == {"first": False, "beside it": True, "alone": False}


def test_a_turn_that_fails_spares_its_batch(serve, pool):
    server = serve(model_workers=1)
    messages = [("a", "hello"), ("b", "The north"), ("c", "break down"), ("d", "The south"), ("e", "parking")]
    answers = release(server, queue_up(server, pool, messages))
    assert any("break down" in batch and len(batch) > 1 for batch in server.model.batches)
    assert [answer.status_code for answer in answers] == [200, 200, 500, 200, 200]


def test_a_reply_that_is_worded_again_enters_the_history_once(serve, pool, monkeypatch):
    speak, sizes = Assistant.speak, []

    def fail_at_the_end_of_a_batch(assistant, plans):
        sizes.append(len(plans))
        results = speak(assistant, plans)
        return results if len(plans) == 1 else 1 / 0

    monkeypatch.setattr(Assistant, "speak", fail_at_the_end_of_a_batch)
    server = serve(model_workers=1, batch_wait_ms=200)
    answers = release(server, queue_up(server, pool, [(id, "The north") for id in "abcd"]))
    with server.store.transaction() as connection:
        sessions = connection.exec_driver_sql("SELECT session FROM pptod_conversations").scalars().all()
    assert max(sizes) > 1
    assert [json.loads(each)["history"] for each in sessions] == [["The north", answers[0].json()["response"]]] * 4


def test_a_message_that_fails_does_not_block_its_conversation(server):
    server.ask_to_book("a")
    assert server.send("a", "break down").status_code == 500
    assert server.say("a", "yes")["booking"]["status"] == "confirmed"


def test_a_full_queue_refuses_at_once_and_one_conversation_cannot_fill_it(serve, pool):
    server = serve(queue=4)
    answers = queue_up(server, pool, [("a", "one"), ("a", "two")])
    assert server.send("a", "three").status_code == 429
    answers += [pool.submit(server.send, id, "hello") for id in "bc"]
    until(lambda: server.metric("pptod_queue_messages") == 4)

    refused = server.send("d", "hello")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert server.client.get("/health").status_code == 200
    assert {answer.status_code for answer in release(server, answers)} == {200}
    assert server.say("d", "hello")["number"] == 1


def test_a_retry_gets_the_first_answer_even_while_that_is_being_made(server, pool):
    first, second = release(server, queue_up(server, pool, [("a", "The north", "k")] * 2))
    server.say("a", "The south")
    server.client.put("/conversations/a/turns/1/state", json={"state": {}}).raise_for_status()

    assert first.content == second.content == server.send("a", "The north", "k").content
    assert list(server.model.batches) == [["The north"], ["The south"]]


def test_a_key_belongs_to_one_text_of_one_conversation(server):
    server.say("a", "The north", "k")
    assert server.send("a", "The south", "k").status_code == 422
    assert server.say("b", "The south", "k")["state"] == {"inn": {"area": "south"}}
    assert len(server.turns("a")) == 1


def test_two_servers_on_one_store_apply_each_message_once(serve, store, pool):
    servers = serve(store=store), serve(store=store)
    messages = [(server, f"under {price}") for price in range(100, 110) for server in servers]
    answers = list(pool.map(lambda each: each[0].say("a", each[1], key=each[1]), messages))

    assert answers[::2] == answers[1::2]
    assert servers[0].turns("a") == sorted(answers[::2], key=lambda turn: turn["number"])
    assert [turn["number"] for turn in servers[1].turns("a")] == list(range(1, 11))


def test_a_second_server_waits_for_a_booking_that_the_first_is_making(serve, store, webhook, pool):
    holds = {}

    def is_renewed():
        with first.store.transaction() as connection:
            revision, end = connection.exec_driver_sql("SELECT revision, held_until FROM pptod_conversations").one()
        return end > holds.setdefault(revision, end)  # a takeover would change the revision

    first, second = (serve(store=store, domain=webhook.domain()) for _ in range(2))
    first.ask_to_book("a")
    yes = pool.submit(first.say, "a", "yes")
    until(lambda: webhook.keys)
    no = pool.submit(second.say, "a", "no")
    until(lambda: second.metric("pptod_queue_messages"))
    until(is_renewed)
    webhook.answering.set()

    assert (yes.result()["number"], no.result()["number"]) == (3, 4)
    assert yes.result()["booking"]["status"] == "confirmed"
    assert len(webhook.keys) == len(first.bookings()) == 1


def test_of_32_clients_one_gets_the_last_place(serve, store, pool):
    servers = [serve(store=store, domain={"capacity": 1}) for _ in range(2)]
    list(pool.map(lambda id: servers[id % 2].ask_to_book(id, f"Guest {id}"), range(32)))
    turns = list(pool.map(lambda id: servers[id % 2].say(id, "yes"), range(32)))

    assert Counter(turn["booking"]["status"] for turn in turns) == {"confirmed": 1, "failed": 31}
    assert Counter(entry.status for entry in servers[0].bookings())["confirmed"] == 1


def test_hanging_back_ends_hold_up_no_other_conversation(serve, webhook, pool):
    server = serve(domain=webhook.domain(), model_workers=1)
    list(pool.map(server.ask_to_book, range(8)))
    hanging = [pool.submit(server.say, id, "yes") for id in range(8)]
    until(lambda: len(webhook.keys) == 8)

    assert server.say("other", "The north")["db"]["matches"] == 2
    assert not any(each.done() for each in hanging)
    webhook.answering.set()
    assert {each.result()["booking"]["status"] for each in hanging} == {"confirmed"}


def test_a_webhook_that_books_and_hangs_is_unknown_and_a_retry_books_once(serve, webhook):
    server = serve(domain=webhook.domain(timeout=0.5))
    server.ask_to_book("a")
    assert server.say("a", "yes")["booking"] == {"status": "unknown", "reference": None}

    webhook.answering.set()
    until(lambda: server.say("a", "yes")["booking"]["status"] == "confirmed")  # a busy machine may time out again
    assert len(webhook.keys) >= 2
    assert set(webhook.keys) == {server.bookings()[0].id}
    assert len(server.bookings()) == 1


def test_a_late_turn_costs_the_database_what_an_early_one_does(server):
    steps, costs = [], []

    @sqlalchemy.event.listens_for(server.store.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    for _ in range(60):
        steps.clear()
        server.say("a", "The north")
        with server.store.transaction() as connection:
            size = connection.exec_driver_sql("SELECT length(session) FROM pptod_conversations").scalar()
        costs.append((len(steps), size))
    assert min(costs[5:10]) == min(costs[-5:])  # the least, as a chore's query may fall into a turn
