from dataclasses import replace

import pytest

from pptod.assistant import load_assistant
from pptod.dialogue import Dialogue, Turn
from pptod.scoring.rollout import predict
from pptod.simulation import generate_dialogues


@pytest.fixture(scope="module")
def assistant(tiny_assistant):
    return load_assistant(tiny_assistant)


@pytest.fixture(scope="module")
def dialogues(assistant):
    return list(generate_dialogues(assistant.database.schema, assistant.database, 6, 99))


def test_predictions_ignore_the_test_labels(assistant, dialogues):
    predictions = predict(assistant, dialogues)
    assert len({turn.response for turns in predictions.values() for turn in turns}) > 1
    bare = [Dialogue(each.id, tuple(Turn(turn.user, turn.reply) for turn in each.turns)) for each in dialogues]
    scrambled = [
        replace(
            each,
            turns=tuple(
                replace(other, user=turn.user, reply=turn.reply)
                for turn, other in zip(each.turns, reversed(each.turns), strict=True)
            ),
        )
        for each in dialogues
    ]
    assert predict(assistant, bare) == predict(assistant, scrambled) == predictions


def test_a_turn_sees_the_corpus_history_but_not_the_reply_that_it_is_scored_against(assistant, monkeypatch):
    seen, respond = [], assistant.respond

    def spy(messages):
        seen.extend([*session.history[-1:], text] for session, text in messages)
        return respond(messages)

    monkeypatch.setattr(assistant, "respond", spy)
    predict(assistant, [Dialogue("one", (Turn("first", "clerk one"), Turn("second", "clerk two")), opening="welcome")])
    assert seen == [["welcome", "first"], ["clerk one", "second"]]
