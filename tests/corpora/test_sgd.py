import json

import pytest

from pptod.corpora import open_corpus
from pptod.dialogue import Act, BookingStatus, Move
from pptod.errors import InputError

SERVICE = {
    "service_name": "Kayaks_1",
    "description": "Kayak hire",
    "slots": [
        {"name": "harbour", "description": "Where to start", "possible_values": []},
        {"name": "hour", "description": "When to start", "possible_values": []},
        {"name": "has_sail", "description": "With a sail", "possible_values": ["True", "False"]},
    ],
    "intents": [
        {"name": "HireKayak", "is_transactional": True, "required_slots": ["harbour", "hour"], "optional_slots": {}}
    ],
}


def action(act, slot="", value=None):
    return {"act": act, "slot": slot, "values": [value] if value else [], "canonical_values": [value] if value else []}


def user(text, actions, values, asked=()):
    state = {"active_intent": "HireKayak", "requested_slots": list(asked), "slot_values": values}
    return {
        "speaker": "USER",
        "utterance": text,
        "frames": [{"service": "Kayaks_1", "actions": actions, "state": state}],
    }


def system(text, actions, spans=(), **more):
    slots = [
        {"slot": slot, "start": text.index(said), "exclusive_end": text.index(said) + len(said)} for slot, said in spans
    ]
    return {
        "speaker": "SYSTEM",
        "utterance": text,
        "frames": [{"service": "Kayaks_1", "actions": actions, "slots": slots, **more}],
    }


TURNS = [
    user("Hire me a kayak at six", [action("INFORM_INTENT", "intent", "HireKayak")], {"hour": ["six"]}),
    system(
        "I see 2 harbours. Try Oban.",
        [action("INFORM_COUNT", "count", "2"), action("OFFER", "harbour", "Oban")],
        [("harbour", "Oban")],
        service_results=[{"harbour": "Mull", "has_sail": "True"}, {"harbour": "Oban", "has_sail": "False"}],
    ),
    user("Yes. Has it a sail?", [action("AFFIRM")], {"hour": ["6 am", "six"], "harbour": ["Oban"]}, ["has_sail"]),
    system("Hired. It has none.", [action("NOTIFY_SUCCESS"), action("INFORM", "has_sail", "False")]),
]


def write(folder, turns):
    (folder / "train").mkdir()
    (folder / "train" / "schema.json").write_text(json.dumps([SERVICE]))
    (folder / "train" / "dialogues_007.json").write_text(
        json.dumps([{"dialogue_id": "7_0", "services": ["Kayaks_1"], "turns": turns}])
    )
    return folder


def test_every_label_is_read(tmp_path):
    corpus = open_corpus(write(tmp_path, TURNS))
    [dialogue] = corpus.dialogues("train")
    first, second = dialogue.turns
    assert list(corpus.schema.domains["Kayaks_1"].tracked) == ["harbour", "hour"]
    assert (first.intent, first.moves, first.matches, first.offer) == ("HireKayak", (Move.BOOK,), 2, "Oban")
    assert first.template == "I see [count] harbours. Try [harbour]."
    assert first.acts == (Act("Kayaks_1", "inform", ("count",)), Act("Kayaks_1", "recommend", ("harbour",)))
    assert first.entity == {"harbour": "Oban", "has_sail": "no"}
    assert (second.asked, second.moves, second.booking) == (("has_sail",), (Move.YES,), BookingStatus.CONFIRMED)
    assert second.state == {"Kayaks_1": {"hour": "six", "harbour": "Oban"}}


def test_a_broken_dialogue_is_named(tmp_path):
    corpus = open_corpus(write(tmp_path, [TURNS[0], {"speaker": "SYSTEM"}]))
    with pytest.raises(InputError, match=r"dialogues_007.json, dialogue 1"):
        list(corpus.dialogues("train"))


def test_the_real_dev_split_is_read_whole(corpora):
    assert sum(1 for _ in open_corpus(corpora("sgd")).dialogues("dev")) == 2098
