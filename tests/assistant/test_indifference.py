import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Any area is fine",
        "The part of town doesn't matter",
        "I don't really care about the area",
        "I do not mind which part of town",
        "It doesn't matter where",
        "Anywhere will do",
    ],
)
def test_a_slot_that_is_said_not_to_matter_is_dontcare(talk, text):
    assert talk(text).state == {"inn": {"area": "dontcare"}}


@pytest.mark.parametrize(
    "text",
    [
        "Is there anywhere to stay?",
        "I don't care about anything except area",
        "I don't care about that but the area must be quiet",
    ],
)
def test_other_words_of_a_slot_are_no_indifference(talk, text):
    assert talk(text).state == {}


def test_indifference_that_the_tracker_gave_to_another_slot_is_moved(talk):
    turn = talk("In the south. I don't care about the price.", "inn: area = dontcare | |")
    assert turn.state == {"inn": {"price": "dontcare", "area": "south"}}


def test_indifference_to_a_second_slot_stays(talk):
    turn = talk("Wherever. I don't care about the price.", "inn: area = dontcare; price = dontcare | |")
    assert turn.state == {"inn": {"area": "dontcare", "price": "dontcare"}}


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("I don't mind as long as it has parking", {"parking": "yes"}),
        ("It doesn't matter, so long as we stay in the south", {"area": "south"}),
        ("I don't mind, but I would like the south", {"area": "south"}),
        ("I don't mind as long as it isn't in the south", None),
        ("Anywhere but the south", None),
    ],
)
def test_a_wish_after_words_of_indifference_is_heard(talk, text, wish):
    assert talk(text).state.get("inn") == wish


def test_a_plain_wish_beats_indifference_to_something_else(talk):
    turn = talk("I'd like the south. I don't mind what you pick.", "inn: area = dontcare | |")
    assert turn.state == {"inn": {"area": "south"}}


@pytest.mark.parametrize("text", ["I said north. Whatever you have, really.", "South is nice. Any area is fine."])
def test_a_value_that_is_named_and_then_waived_is_dontcare(talk, text):
    talk("North", "inn: area = north | |")
    assert talk(text, "inn: area = dontcare | |").state == {"inn": {"area": "dontcare"}}
