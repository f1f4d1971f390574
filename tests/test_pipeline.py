import json
import shutil

import pytest
from transformers import pipeline

import pptod.pipeline  # noqa: F401  (registers the task)
from pptod.errors import InputError

TASK = "task-oriented-dialogue"
TEXTS = ["I want a pottery workshop", "Something on Tuesday for 30 euros or less, please", "hello", "bye"]


@pytest.fixture(scope="module")
def bot(tiny_assistant):
    return pipeline(TASK, model=str(tiny_assistant))


def test_a_turn_is_plain_json_with_the_documented_keys(bot):
    turn = bot(TEXTS[0])
    assert json.loads(json.dumps(turn)) == turn
    assert list(turn) == ["response", "intent", "acts", "state", "db", "booking", "session"]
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
    assert bot(messages) == bot({"text": TEXTS[1], "session": {**first["session"], "salt": TEXTS[0]}})
    assert bot([messages, TEXTS[0]]) == [bot(messages), first]


def test_a_batch_gives_what_each_input_gives_alone(bot):
    assert bot(TEXTS, batch_size=3) == [bot(text) for text in TEXTS]
    assert bot([]) == []


def test_a_session_of_format_1_opens_whole(bot):
    row = {"title": "Knots", "craft": "weaving"}
    booking = {"id": "a1", "domain": "workshop", "row": row, "values": {"people": "2", "customer": "Ana"}}
    stored = {
        "version": 1,
        "history": ["Book it", "Shall I book Knots (people: 2, customer: Ana)?"],
        "state": {"workshop": {"people": "2"}},
        "topic": "workshop",
        "threads": {
            "workshop": {"mentioned": "Knots", "offer": row, "named": True, "shown": ["Looms"], "wanted": True}
        },
        "question": {"action": "book", "booking": booking},
        "attempts": [{"booking": booking, "outcome": {"status": "unknown", "reference": None, "results": {}}}],
        "salt": "f00d",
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
