import json
import shutil

import pytest
import yaml
from transformers import pipeline

import pptod.pipeline  # noqa: F401  (registers the task)
from pptod.assistant.model import Understanding
from pptod.cli import main
from pptod.dialogue import Move, Update
from pptod.errors import InputError

TASK = "task-oriented-dialogue"
TEXTS = ["I want a pottery workshop", "Something on Tuesday for 30 euros or less, please", "hello", "bye"]


@pytest.fixture(scope="module")
def bot(tiny_assistant):
    return pipeline(TASK, model=str(tiny_assistant))


def test_a_turn_is_plain_json_with_the_documented_keys(bot):
    turn = bot(TEXTS[0])
    assert json.loads(json.dumps(turn)) == turn
    assert list(turn) == [
        "response",
        "intent",
        "intent_confidence",
        "acts",
        "state",
        "db",
        "booking",
        "handoff",
        "session",
    ]
    assert (list(turn["db"]), turn["db"]["domain"]) == (["domain", "matches", "entity"], "workshop")
    assert (turn["intent"], turn["booking"], turn["session"]["version"]) == (None, None, 1)


def test_the_caller_holds_the_conversation(bot):
    first = bot(TEXTS[0])
    second = bot({"text": TEXTS[1], "session": first["session"]})
    assert second["session"]["history"] == [first["response"], TEXTS[1], second["response"]]
    assert bot(TEXTS[0]) == first


def test_a_message_list_is_replayed_to_the_same_turn(bot):
    first = bot(TEXTS[0])
    messages = [
        {"role": "system", "content": "Be kind."},
        {"role": "user", "content": TEXTS[0]},
        {"role": "assistant", "content": first["response"]},
        {"role": "user", "content": TEXTS[1]},
    ]
    assert bot(messages) | {"session": None} == bot({"text": TEXTS[1], "session": first["session"]}) | {"session": None}
    assert bot([messages, TEXTS[0]]) == [bot(messages), first]


def test_a_batch_gives_what_each_input_gives_alone(bot):
    assert bot(TEXTS, batch_size=3) == [bot(text) for text in TEXTS]
    assert bot([]) == []


def test_a_session_of_format_1_opens_whole(bot):
    row = {"title": "Knots", "craft": "weaving"}
    booking = {
        "id": "a1",
        "domain": "workshop",
        "row": row,
        "values": {"people": "2", "customer": "Ana"},
        "replaces": ["a0"],
    }
    outcome = {"status": "unknown", "reference": None, "results": {}, "slot": None, "left": None, "is_gone": False}
    stored = {
        "version": 1,
        "history": ["Book it", "Shall I book Knots (people: 2, customer: Ana)?"],
        "state": {"workshop": {"people": "2"}},
        "topic": "workshop",
        "threads": {
            "workshop": {
                "mentioned": "Knots",
                "offer": row,
                "named": True,
                "shown": ["Looms"],
                "wanted": True,
                "changing": ["a0"],
            }
        },
        "question": {"action": "change", "booking": booking, "is_retry": True},
        "attempts": [{"booking": booking, "outcome": outcome, "action": "book"}],
        "salt": "f00d",
        "misunderstood": 1,
    }
    assert bot.preprocess({"text": "Yes", "session": stored}).session.model_dump(mode="json") == stored


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (7, "The input"),
        ({"txt": "hi"}, "at txt: unknown key"),
        ({"text": "hi", "session": {"version": 2}}, "at session.version"),
        ([{"role": "user", "content": "hi"}, {"role": "assistant", "content": "Hello"}], "must end with the user's"),
    ],
)
def test_a_bad_input_is_named(bot, inputs, message):
    with pytest.raises(InputError, match=message):
        bot(inputs)


def test_a_plain_t5_is_named_as_one(tiny_t5):
    with pytest.raises(InputError, match="plain Hugging Face model"):
        pipeline(TASK, model=str(tiny_t5))


def test_a_saved_pipeline_loads_without_remote_code(bot, tmp_path):
    bot.save_pretrained(tmp_path / "copy")
    assert pipeline(TASK, model=str(tmp_path / "copy"))(TEXTS[0]) == bot(TEXTS[0])


def test_a_row_added_after_training_is_found_in_live_data(bot, tiny_assistant, workshops, tmp_path, monkeypatch):
    live = shutil.copytree(workshops, tmp_path / "live")
    lines = (live / "workshops.csv").read_text(encoding="utf-8").splitlines()
    added = "Brand New Class," + lines[1].split(",", 1)[1]
    (live / "workshops.csv").write_text("\n".join([*lines, added]), encoding="utf-8")
    question = {"text": "hello", "session": {"topic": "workshop", "state": {"workshop": {"title": "Brand New Class"}}}}
    found = []
    for each in (pipeline(TASK, model=str(tiny_assistant), domain=live / "domain.yaml"), bot):
        monkeypatch.setattr(each.assistant.model, "tasks", frozenset())  # so that the state stays as it is given
        found.append(each(question)["db"]["matches"])
    assert found == [1, 0]


@pytest.fixture
def booker(tiny_assistant, workshops, monkeypatch):
    """Makes a pipeline whose tracker hears every message as a whole request, and that request's text."""
    title = (workshops / "workshops.csv").read_text(encoding="utf-8").splitlines()[1].split(",")[0]
    update = Update("workshop", {"workshop": {"title": title, "people": "2", "customer": "Ana"}}, moves=(Move.BOOK,))

    def make(model=tiny_assistant, **options):
        made = pipeline(TASK, model=str(model), **options)
        monkeypatch.setattr(
            made.assistant.model, "understand", lambda each, _: [Understanding(None, update)] * len(each)
        )
        return made, f"Book {title} for 2, Ana"

    return make


def test_a_session_books_for_real_and_a_message_list_does_not(booker, tmp_path, capsys):
    store = tmp_path / "store.sqlite"
    bot, request = booker(store=store)
    asked = bot(request)
    said = [("user", request), ("assistant", asked["response"]), ("user", "Yes")]
    replayed = bot([{"role": role, "content": content} for role, content in said])
    assert replayed["booking"]["dry"]
    assert not replayed["session"].keys() & {"salt", "attempts"}
    assert not store.exists()

    booking = bot({"text": "Yes", "session": asked["session"]})["booking"]
    main(["bookings", "--store", str(store), "--json"])
    [stored] = json.loads(capsys.readouterr().out)["bookings"]
    assert booking == {"status": "confirmed", "reference": stored["reference"]}


def test_a_checkpoint_runs_no_back_end_unless_its_file_is_given(booker, tiny_assistant, tmp_path):
    theirs = shutil.copytree(tiny_assistant, tmp_path / "theirs")
    (theirs / "hooks.py").write_text("open(__file__ + '.ran', 'w').close()\ndef book(payload): pass")
    schema = yaml.safe_load((theirs / "domain.yaml").read_text(encoding="utf-8"))
    schema["domains"]["workshop"]["backend"] = {"function": "hooks.py:book"}
    (theirs / "domain.yaml").write_text(yaml.safe_dump(schema))
    with pytest.raises(InputError, match="which a checkpoint may not run"):
        booker(theirs)
    booker(theirs, dry=True)
    assert not (theirs / "hooks.py.ran").exists()
    booker(theirs, domain=theirs / "domain.yaml")
    assert (theirs / "hooks.py.ran").exists()
