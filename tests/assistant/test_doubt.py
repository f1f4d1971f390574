import pytest

from pptod.assistant import Session
from pptod.assistant.model import Understanding
from pptod.dialogue import Update
from pptod.errors import InputError

LOST = [("Who won?", "inn: | | off topic"), ("qwfp", "inn: | |"), ("Mmm", "inn: customer = wendy | |")]


@pytest.fixture
def north(talk):
    talk("North", "inn: area = north | |", "How about [name]?")
    return talk


@pytest.mark.parametrize(
    ("update", "label"), [("customer = wendy", "name for the booking"), ("time = 08:00", "time of arrival")]
)
def test_a_value_that_nobody_said_gets_a_question(north, update, label):
    turn = north("Let me see", f"inn: {update} | |")
    assert turn.state == {"inn": {"area": "north"}}
    assert turn.response == f"I'm sorry, I did not catch that. Which {label} would you like?"


def test_a_made_up_value_is_dropped_from_among_good_ones(talk):
    assert talk("In the north", "inn: area = north; price = 40 | |").state == {"inn": {"area": "north"}}


@pytest.mark.parametrize(
    ("text", "update", "value"),
    [
        ("That price", "price = 60", "60"),
        ("Fifty at most", "price = 50", "50"),
        ("That one", "name = copper kettle", "Copper Kettle"),
    ],
)
def test_the_offered_row_and_number_words_support_a_value(north, text, update, value):
    assert value in north(text, f"inn: {update} | |").state["inn"].values()


@pytest.mark.parametrize(
    "message", [("Your boss, now", "inn: | | human"), ("Can I talk to a real person?", "inn: | |")]
)
def test_asking_for_a_person_hands_off(north, message):
    turn = north(*message)
    assert (turn.handoff, turn.state) == (True, {"inn": {"area": "north"}})
    assert "member of staff" in turn.response


def test_the_third_misunderstood_turn_in_a_row_hands_off(north):
    messages = [*LOST[:2], ("Its phone?", "inn: | phone |"), *LOST, LOST[0]]
    assert [north(*message).handoff for message in messages] == [False] * 5 + [True, False]
    assert north.session.state == {"inn": {"area": "north"}}


def test_an_intent_out_of_scope_is_off_topic_unless_the_tracker_heard_something(north):
    north.model.understand = lambda *_: [Understanding("out_of_scope", Update("inn"), 0.25)]
    turn = north("Sing").as_turn()
    assert (turn["intent_confidence"], "I can help with" in turn["response"]) == (0.25, True)
    north.model.understand = lambda *_: [Understanding("out_of_scope", Update("inn", asked=("phone",)))]
    assert north("Phone?").response == "The phone number is 0111."


def test_plans_of_different_batches_are_spoken_together(talk):
    plans = []
    for area in ("north", "south"):
        talk.model.update = f"inn: area = {area} | |"
        plans += map(talk.assistant.plan, talk.assistant.understand([(Session(), area)]))
    north, south = talk.assistant.speak(plans)
    assert [row["name"] for row in north.rows] == ["Copper Kettle", "Gull House"]
    assert (south.changes, list(south.timings)) == ({"inn": {"area": "south"}}, ["understand", "plan", "speak"])


def test_a_corrected_state_is_typed_and_asked_about_again(talk):
    talk("Book Gull House at 18:00 for Ana", "inn: name = gull house; time = 18:00; customer = ana | | book")
    talk.session = talk.assistant.correct(
        talk.session, {"inn": {"name": "gull house", "time": "7pm", "customer": "Ana"}}
    )
    assert talk("Yes", "inn: | | yes").response == "Shall I book Gull House (time: 19:00, customer: Ana)?"


@pytest.mark.parametrize("state", [{"ferry": {"to": "Oban"}}, {"inn": {"phone": "1"}}, {"inn": {"time": "soon"}}])
def test_a_correction_outside_the_schema_is_refused(talk, state):
    with pytest.raises(InputError, match="The state"):
        talk.assistant.correct(Session(), state)
