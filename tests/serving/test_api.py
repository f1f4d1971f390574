import json
import re
import socket

import pytest

from pptod.assistant import Session
from pptod.corpora import open_corpus

from . import scripted
from .conftest import until


def test_a_message_to_a_new_id_gets_the_pipelines_turn_without_its_session(server):
    turn = server.say("mine", "An inn in the north with parking")

    assistant = scripted.load_assistant(server.folder, store=server.store)
    expected = assistant.respond([(Session(), "An inn in the north with parking")])[0].as_turn()
    del expected["session"]
    assert {name: turn[name] for name in expected} == expected
    assert "session" not in turn
    assert turn["response"] == "How about Gull House?"
    assert turn["changes"] == {"inn": {"area": "north", "parking": "yes"}}
    assert [row["name"] for row in turn["rows"]] == ["Gull House"]


def test_a_conversation_outlives_its_server(serve, store):
    first = serve(store=store)
    answers = [first.say("a", "An inn in the north")]
    first.stop()

    second = serve(store=store)
    answers.append(second.say("a", "with parking"))
    assert answers[1]["state"] == {"inn": {"area": "north", "parking": "yes"}}
    assert second.turns("a") == answers
    assert [(turn["number"], turn["text"]) for turn in answers] == [(1, "An inn in the north"), (2, "with parking")]


def test_a_conversation_begun_under_another_schema_goes_on(serve):
    serve().say("a", "An inn in the north with parking")
    server = serve(domain={"search": {"area": "part of town"}})
    assert server.say("a", "The south")["state"] == {"inn": {"area": "south"}}
    assert len(server.turns("a")) == 2


def test_any_text_survives_the_store(serve, store):
    server = serve(store=store)
    name = "Zoë 李 🙂 </s> '; drop table <script>"
    server.ask_to_book("ü ' %25", name)
    assert server.turns("ü ' %25")[1]["state"]["inn"]["customer"] == name


def test_deleting_leaves_no_turn_and_keeps_the_booking(serve, store):
    server = serve(store=store)
    server.say("other", "An inn in the north")
    server.ask_to_book("a")
    server.say("a", "yes", key="k")

    assert server.client.delete("/conversations/a").status_code == 204
    assert server.client.get("/conversations/a").status_code == 404
    assert server.client.delete("/conversations/a").status_code == 404
    assert server.say("a", "hello", key="k")["state"] == {}
    assert (len(server.turns("a")), len(server.turns("other")), len(server.bookings())) == (1, 1, 1)


def test_an_idle_conversation_expires_and_a_recent_one_stays(serve, store):
    server = serve(store=store)
    server.say("old", "An inn in the north")
    with server.store.transaction() as connection:
        connection.exec_driver_sql("UPDATE pptod_conversations SET updated = updated - 7300")
    server.say("recent", "An inn in the north")
    with server.store.transaction() as connection:
        connection.exec_driver_sql("UPDATE pptod_conversations SET updated = updated - 7100 WHERE id = 'recent'")

    server = serve(store=store, expire_hours=2)
    until(lambda: server.client.get("/conversations/old").status_code == 404)
    with server.store.transaction() as connection:
        assert connection.exec_driver_sql("SELECT conversation FROM pptod_turns").all() == [("recent",)]


def test_staff_see_the_latest_conversations_and_which_need_a_person(server):
    for id, text in [
        ("a", "The north"),
        ("b", "Get me a person"),
        ("b", "The south"),
        ("c", "hello"),
        ("a", "parking"),
    ]:
        server.say(id, text)
    listed = server.client.get("/conversations").json()["conversations"]
    assert [(each["id"], each["turns"], each["handoff"]) for each in listed] == [
        ("a", 2, False),
        ("c", 1, False),
        ("b", 2, True),
    ]
    assert server.client.get("/conversations?limit=1&offset=1").json()["conversations"] == listed[1:2]


def correct(server, id, number, **values):
    return server.client.put(f"/conversations/{id}/turns/{number}/state", json={"state": {"inn": values}})


def test_the_conversation_goes_on_from_a_correction_of_its_latest_turn(server):
    server.say("a", "An inn in the north under 90")
    turn = correct(server, "a", 1, area="South", time="6:30 pm").json()

    assert turn["state"] == {"inn": {"area": "north", "price": "90"}}
    assert turn["correction"] == {"inn": {"area": "south", "time": "18:30"}}
    assert server.turns("a") == [turn]
    assert server.say("a", "parking")["state"] == {"inn": {"area": "south", "time": "18:30", "parking": "yes"}}


def test_a_correction_of_an_earlier_turn_is_only_a_label(server):
    server.say("a", "An inn in the north")
    server.say("a", "under 90")
    assert correct(server, "a", 1, area="south").status_code == 200
    assert server.say("a", "hello")["state"] == {"inn": {"area": "north", "price": "90"}}


def test_a_withdrawn_correction_leaves_no_trace(server):
    turn = server.say("a", "An inn in the north")
    correct(server, "a", 1, area="south")
    assert server.client.delete("/conversations/a/turns/1/state").json() == turn
    assert server.say("a", "hello")["state"] == {"inn": {"area": "north"}}


@pytest.mark.parametrize(("change", "bookings"), [({}, 1), ({"time": "19:00"}, 0)])
def test_an_open_question_survives_an_approval_but_not_a_change(server, change, bookings):
    server.ask_to_book("a")
    correct(server, "a", 2, **server.turns("a")[1]["state"]["inn"] | change).raise_for_status()
    server.say("a", "yes")
    assert len(server.bookings()) == bookings


@pytest.mark.parametrize(
    ("number", "values", "status", "named"),
    [
        (1, {"colour": "red"}, 422, "colour"),
        (1, {"time": "teatime"}, 422, "teatime"),
        (1, {"customer": "a\0b"}, 422, "Unicode"),
        (2, {"area": "south"}, 404, "turn 2"),
    ],
)
def test_a_bad_correction_is_named_and_changes_nothing(server, number, values, status, named):
    turn = server.say("a", "An inn in the north")
    response = correct(server, "a", number, **values)
    assert response.status_code == status
    assert named in response.json()["detail"]
    assert server.turns("a") == [turn]


def test_finetune_reads_the_export_and_finds_only_staffs_labels(server, monkeypatch):
    monkeypatch.setattr("pptod.serving.export._IDS_AT_ONCE", 2)
    server.client.post("/conversations")
    for id in "abc":
        server.say(id, f"An inn in the north, {id}")
    server.say("b", "with parking")
    server.say("b", "hello")
    correct(server, "b", 2, area="north", parking="no")

    (server.folder / "dialogues.jsonl").write_bytes(server.client.get("/export").content)
    dialogues = list(open_corpus(server.folder).dialogues("train"))
    assert [[(turn.user, turn.state) for turn in each.turns] for each in dialogues] == [
        [("An inn in the north, a", None)],
        [
            ("An inn in the north, b", None),
            ("with parking", {"inn": {"area": "north", "parking": "no"}}),
            ("hello", None),
        ],
        [("An inn in the north, c", None)],
    ]
    assert {(turn.intent, turn.acts, turn.template) for each in dialogues for turn in each.turns} == {(None,) * 3}
    one = server.client.get("/conversations/b/export").text
    assert server.client.get("/export?only_corrected=true").text == one
    assert json.loads(one)["messages"][1]["content"] == server.turns("b")[0]["response"]
    assert json.loads(one)["messages"][2]["previous_state"] == {"inn": {"area": "north"}}


def test_a_label_after_a_booking_starts_from_the_state_that_the_booking_left(server):
    server.ask_to_book("a")
    for turn in (server.say("a", "yes"), server.say("a", "with parking")):
        correct(server, "a", turn["number"], **turn["state"]["inn"]).raise_for_status()

    (server.folder / "dialogues.jsonl").write_bytes(server.client.get("/export").content)
    [dialogue] = open_corpus(server.folder).dialogues("train")
    assert dialogue.turns[-1].previous == {"inn": {"area": "south"}}


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (b'{"text": " "}', 422, "empty"),
        (b'{"text": 5}', 422, "body.text"),
        (b'{"text": "a", "session": {}}', 422, "session"),
        (b'{"text": "a\\u0000"}', 422, "Unicode"),
        (b'{"text": "a\\ud800"}', 422, "nicode"),
        (b'{"text": "a", "\\ud800": NaN}', 422, ""),
        (b'{"text": ', 422, "JSON"),
        ('{"text": "Zoë"}'.encode("latin-1"), 422, "UTF-8"),
        (b"", 422, "JSON"),
        (json.dumps({"text": "a" * 4001}), 413, "4,000"),
    ],
)
def test_a_bad_message_gets_one_sentence_and_no_turn(server, body, status, named):
    response = server.client.post(
        "/conversations/a/messages", content=body, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == status
    assert named in response.json()["detail"]
    assert server.client.get("/conversations/a").status_code == 404


def test_the_longest_message_fits_however_json_escapes_it(server):
    body, headers = json.dumps({"text": "🙂" * 4000}), {"Content-Type": "application/json"}
    assert server.client.post("/conversations/a/messages", content=body, headers=headers).status_code == 200


@pytest.mark.parametrize(
    "rest",
    [b"Content-Length: 1000000000\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n20000\r\n" + b"a" * 0x20000],
    ids=["declared", "chunked"],
)
def test_a_huge_body_is_refused_before_it_has_all_been_sent(server, rest):
    with socket.create_connection(("127.0.0.1", server.client.base_url.port), timeout=20) as connection:
        connection.sendall(b"POST /conversations/a/messages HTTP/1.1\r\nHost: localhost\r\n" + rest)
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_changed_table_is_served_and_a_broken_one_shows_in_health(server):
    assert server.client.get("/health").json() == {"status": "ok", "problems": {}}
    scripted.write_domain(server.folder, [scripted.ROWS[2] | {"name": "New Moon"}])
    until(lambda: "New Moon" in server.say("a", "An inn in the south")["response"])

    (server.folder / "inns.csv").write_text("something,else\n1,2\n")
    until(lambda: server.client.get("/health").json()["status"] == "degraded")
    assert "inns.csv" in server.client.get("/health").raise_for_status().json()["problems"]["tables"]
    assert server.say("b", "An inn in the south")["response"] == "How about New Moon?"

    scripted.write_domain(server.folder)
    until(lambda: server.client.get("/health").json()["status"] == "ok")


def test_metrics_count_requests_and_bookings_and_name_no_conversation(server):
    server.ask_to_book("a-private-id")
    server.say("a-private-id", "yes", key="k")
    server.say("a-private-id", "yes", key="k")

    assert server.metric('pptod_request_seconds_count{route="send_message",status="200"}') == 4
    assert server.metric('pptod_bookings_total{status="confirmed"}') == 1
    assert server.metric('pptod_bookings_total{status="unknown"}') == 0
    assert "a-private-id" not in server.client.get("/metrics").text


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_the_pages_load_only_what_the_server_holds(server, path):
    page = server.client.get(path)
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self'")
    assert ("unsafe-inline" in page.headers["Content-Security-Policy"]) == (path == "/docs")
    files = re.findall(r'<(?:script|link)[^>]*(?:src|href)="(?!data:)([^"]+)"', page.text)
    assert files
    assert not [file for file in files if "//" in file]
    assert {server.client.head(file).status_code for file in files} == {200}
