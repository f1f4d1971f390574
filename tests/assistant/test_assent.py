import pytest

from pptod.assistant.assent import is_plain_no, is_plain_yes
from pptod.assistant.session import Question
from pptod.booking import Booking


def question(action="book"):
    return Question(action=action, booking=Booking(id="a", domain="inn", row=None, values={}))


@pytest.mark.parametrize(
    "text",
    [
        "Yeah, that works. Thanks for your help!",
        *("y", "yess!", "👍", "That works for me", "Yes, make the booking", "I'd like that", "Sure, why not"),
        *("No problem", "Go for it", "Yes, book that one for me", "Yes thanks, bye", "Fine by me", "Yes I would"),
        *("Yes, please book me a room", "Yes I would like to make a booking", "That will work", "Ok, book the inn"),
    ],
)
def test_people_agree_in_many_words(text):
    assert is_plain_yes(text, question())
    assert not is_plain_no(text, question())


@pytest.mark.parametrize(
    "text",
    ["Yes, for one", "Yes, just me", "Good bye", "Ok, bye", "Right now", "I want to go", "I'm good", "Can I book"],
)
def test_words_of_assent_that_say_something_else_are_no_yes(text):
    assert not is_plain_yes(text, question())


@pytest.mark.parametrize(("text", "agrees"), [("Yes, cancel the booking", True), ("Ok", True), ("It's fine", False)])
def test_a_cancellation_needs_more_than_praise(text, agrees):
    assert is_plain_yes(text, question("cancel")) == agrees


@pytest.mark.parametrize("action", ["change", "cancel"])
@pytest.mark.parametrize("text", ["Change my booking", "I'd like to make a booking", "Ok, I want a table"])
def test_a_new_request_is_no_yes(action, text):
    assert not is_plain_yes(text, question(action))


@pytest.mark.parametrize(("text", "declines"), [("Never mind", True), ("Not yet", True), ("No, for one", False)])
def test_a_no_that_gives_a_value_is_no_plain_no(text, declines):
    assert is_plain_no(text, question()) == declines
