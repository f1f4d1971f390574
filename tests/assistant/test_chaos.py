"""Conversations in which the tracker, the back end and the network all fail at random."""

import re
import sys
from random import Random
from types import SimpleNamespace

import pytest

from pptod.assistant import Session
from pptod.booking.ledger import open_ledger

BOOK = {"people": {"description": "number of people", "type": "integer", "max": "8"}, "customer": "name"}
MESSAGES = [
    *[("Book Gull House for 2, I'm Ana", "inn: name = gull house; people = 2; customer = ana | | book")] * 3,
    *[("Yes", "inn: | | yes")] * 7,
    ("Book a repair for Bob", "repair: customer = bob | | book"),
    ("Yes, but 3 people", "inn: people = 3 | | yes"),
    ("Yes, for one", "inn: people = 1 | | yes"),
    ("Make it 30", "inn: people = 30 | |"),
    ("Move it to the south", "inn: area = south | |"),
    ("Another booking as well", "inn: | | book"),
    ("Change my booking", "inn: | |"),
    ("Cancel it", "inn: | | cancel"),
    ("No", "inn: | | no"),
    ("Another one", "inn: | | another"),
    ("Is it booked?", "inn: | reference |"),
    ("Start over", "none: | | restart"),
    ("Good bye", "none: | | bye"),
    ("Who won?", "none: | | off topic"),
]
TEMPLATES = ["", "Booked: [name]. Your reference is [reference].", "How about [name]? Would you like to book it?", "[x"]


@pytest.mark.parametrize("seed", range(3))
def test_only_a_yes_to_a_question_changes_the_bookings_and_the_session_keeps_up(talk_with, store, monkeypatch, seed):
    rng = Random(seed)
    function = SimpleNamespace(book=lambda _: rng.choice([None, None, {"status": "failed"}, {"status": "unknown"}]))
    monkeypatch.setitem(sys.modules, "front_desk", function)
    repair = {"book": {"customer": "name"}}
    talk = talk_with(store, others={"repair": repair}, book=BOOK, backend={"function": "front_desk:book"})

    def standing():
        with open_ledger(store, to_write=False) as ledger:
            return {entry.id: entry for entry in ledger.entries() if entry.stands}

    made = 0
    for _ in range(5):
        talk.session, reply, others = Session(), "", standing()
        before = others
        for _ in range(20):
            text, update = rng.choice(MESSAGES)
            message = (text, rng.choice(MESSAGES)[1] if rng.random() < 0.3 else update, rng.choice(TEMPLATES))
            sent, turn = talk.session, talk(*message)
            if turn.booking and turn.booking.status == "confirmed":
                talk.session = sent
                assert talk(*message).booking == turn.booking
            now = standing()
            if now.keys() != before.keys():
                assert text == "Yes" or (text == "Cancel it" and "cancel" in reply)
                assert re.search(r"Shall I (book|change|cancel|try again)", reply)
            for id in now.keys() - before.keys():
                made += 1
                assert all(f"{slot}: {value}" in reply for slot, value in now[id].slots.items())
            assert {each.booking.id for each in talk.session.standing()} == now.keys() - others.keys()
            assert ("Booked" in turn.response) <= bool(turn.booking and turn.booking.status == "confirmed")
            assert turn.response
            assert "[" not in turn.response
            before, reply = now, turn.response
    assert made
