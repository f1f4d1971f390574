import pytest

from pptod.assistant import Session
from pptod.assistant.model import Understanding

CAB = {"book": {"end": "place to go to", "time": {"type": "time"}}}
FIRST, SECOND = "Yes, we will come at 15:00.", "I also need a cab to Dover."


def reading(talk_with, updates):
    talk = talk_with(others={"cab": CAB})
    notation = talk.model.prompter.notation
    talk.model.understand = lambda contexts, _: [
        Understanding(None, notation.read_update(updates[each.history[-1]], each)) for each in contexts
    ]
    talk.session = Session(history=["An inn, please", "Shall I book Gull House?"], topic="inn")
    return talk


def test_each_half_gives_its_values_to_its_own_domain(talk_with):
    whole = f"{FIRST} {SECOND}"
    updates = {
        whole: "cab: end = dover; time = 15:00 | |",
        FIRST: "inn: time = 15:00 | |",
        SECOND: "cab: end = dover | |",
    }
    turn = reading(talk_with, updates)(whole)
    assert (turn.domain, turn.state) == ("cab", {"inn": {"time": "15:00"}, "cab": {"end": "Dover"}})
    assert turn.response.startswith("I have not made that inn booking yet.")
    assert turn.booking is None


def test_a_search_that_is_left_behind_is_no_booking_to_speak_of(talk_with):
    first = "I would like the north."
    updates = {f"{first} {SECOND}": "cab: | |", first: "inn: area = north | |", SECOND: "cab: end = dover | |"}
    turn = reading(talk_with, updates)(f"{first} {SECOND}")
    assert turn.state["inn"] == {"area": "north"}
    assert "not made" not in turn.response


@pytest.mark.parametrize(
    ("first", "second"), [("cab: time = 15:00", "cab: end = dover"), ("inn: time = 15:00", "inn:")]
)
def test_the_whole_stands_unless_the_halves_are_of_two_domains(talk_with, first, second):
    whole = f"{FIRST} {SECOND}"
    updates = {whole: "cab: end = dover; time = 15:00 | |", FIRST: f"{first} | |", SECOND: f"{second} | |"}
    assert reading(talk_with, updates)(whole).state == {"cab": {"end": "Dover", "time": "15:00"}}


def test_a_message_that_stays_in_its_domain_is_read_once(talk_with):
    whole = f"{FIRST} I also need parking."
    turn = reading(talk_with, {whole: "inn: time = 15:00; parking = yes | |"})(whole)
    assert turn.state == {"inn": {"time": "15:00", "parking": "yes"}}


def test_a_row_that_is_brought_up_keeps_the_values_of_its_half(talk_with):
    first, second = "Find the Copper Kettle for 15:00.", "I also need a cab."
    talk = reading(talk_with, {f"{first} {second}": "cab: | |", first: "inn: time = 15:00 | |", second: "cab: | |"})
    assert talk(f"{first} {second}").state == {"inn": {"time": "15:00", "name": "Copper Kettle"}}
