import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pptod.assistant import Session


@pytest.fixture
def offered(talk):
    talk("North, please", "inn: area = north | |", "How about [name]?")
    return talk


def test_placeholders_are_filled_from_the_row_and_the_search(talk):
    turn = talk(
        "North, under 90", "inn: area = north; price = 90 | |", "I have [count] under [price]. [name] costs [price]."
    )
    assert turn.response == "I looked for area: north, price: at most 90. I have 2 under 90. Copper Kettle costs 60."
    assert turn.template.endswith("I have [count] under [price]. [name] costs [price].")


@pytest.mark.parametrize(
    "invention",
    [
        "It costs 25 euros.",
        "It is in the south.",
        "It has free parking.",
        "Try Gull House.",
        "The fax number is [fax].",
        "Your reference is [reference].",
        "I have booked it for you.",
        "Your reservation has been made.",
        "Booking was successful, anything else?",
        "Sorry, it is fully booked.",
        "There are no inns like that.",
        "Yes, it does.",
        "I have [name] and [name].",
        "All [count] of them cost [price].",
        "It is in the [area",
        "It costs twenty euros.",
        "It is not in the [area].",
        "There is parking, no problem.",
        "There is parking, and no fee.",
        "Great, I've booked it, anything else?",
        "Booking it now.",
        "Your reservation is for tonight.",
    ],
)
def test_a_sentence_that_the_data_does_not_bear_out_is_dropped(offered, invention):
    assert offered("Go on", template=f"It is in the [area]. {invention}").response == "It is in the north."


@pytest.mark.parametrize(
    ("template", "response"),
    [
        ("No, it does not.", "No, it does not."),
        ("It has no parking.", "It has no parking."),
        ("Yes, it does.", "No, it does not have free parking."),
        ("Yes, [name] has free parking. Shall I book it?", "No, it does not have free parking. Shall I book it?"),
        ("", "No, it does not have free parking."),
    ],
)
def test_yes_and_no_come_from_the_row(offered, template, response):
    assert offered("Does it have parking?", "inn: | parking |", template).response == response
    assert offered.model.shown.facts.answers == {"parking": "no"}


def test_an_empty_cell_is_answered_as_unknown(talk):
    talk("Gull House", "inn: name = gull house | |", "I have [name].")
    turn = talk("Its number?", "inn: | phone |", "It is [phone]. Just ring the bell.")
    assert turn.response == "I'm sorry, I have no information on the phone number."


def test_what_was_asked_is_answered_and_the_row_is_named(talk):
    turn = talk("The phone of one in the north", "inn: area = north | phone |", "Anything else?")
    assert turn.response == "I have Copper Kettle. The phone number is 0111. Anything else?"


def test_a_model_may_word_that_nothing_matches(talk):
    turn = talk("In the east", "inn: area = east | |", "There are no inns in the [area]. [name] is nice. Another area?")
    assert turn.response == "I looked for area: east. There are no inns in the east. Another area?"


def test_a_users_text_is_never_filled_in(talk):
    turn = talk("Gull House at 19:00 for [phone]", "inn: name = gull house; time = 19:00; customer = [phone] | | book")
    assert turn.response == "Shall I book Gull House (time: 19:00, customer: [phone])?"


PIECES = [
    "[name]",
    "[phone]",
    "[count]",
    "[reference]",
    "[time]",
    "[x]",
    "[",
    "]",
    "Yes",
    "no",
    ".",
    "?",
    "booked",
    "it",
]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    update=st.sampled_from(
        [
            "",
            "none: | | hello",
            "inn: | phone, time, reference | book",
            "inn: area = east | phone |",
            "inn: area = south | parking | thanks",
            "inn: | | another",
        ]
    ),
    template=st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join),
)
def test_no_reply_is_empty_or_holds_a_placeholder(talk, update, template):
    talk.session = Session()
    response = talk("Hello", update, template).response
    assert any(character.isalnum() for character in response)
    assert not set(response) & set("[]")


def test_an_article_agrees_with_its_value(talk):
    assert (
        talk("In the north", "inn: area = north | |", "[name] is an [area] inn.").response
        == "Copper Kettle is a north inn."
    )


def test_a_row_is_named_before_a_booking_of_it_is_offered(talk):
    assert (
        talk("North", "inn: area = north | |", "Shall I book it?").response == "I have Copper Kettle. Shall I book it?"
    )


def test_a_value_that_the_user_gave_is_not_asked_for(talk):
    turn = talk("North", "inn: area = north | |", "Which part of town? At what price?")
    assert turn.response == "I looked for area: north. I found 2 matches. At what price?"


@pytest.mark.parametrize("template", ["How about [name]?", "Yes, it has free parking. How about [name]?"])
def test_a_new_row_is_named_before_anything_is_said_of_it(offered, template):
    turn = offered("Another, and parking?", "inn: | parking | another", template)
    assert turn.response == "I have Gull House. Yes, it has free parking. How about Gull House?"


@pytest.mark.parametrize(
    "template",
    [
        "The price is [phone].",
        "The price of [name] is [phone].",
        "The price is [name].",
        "The phone number is [phone] and the price is [area].",
    ],
)
def test_a_value_is_not_given_under_another_slots_label(talk, template):
    talk("The Copper Kettle", "inn: name = copper kettle | |", "I have [name].")
    assert talk("Its price?", "inn: | price |", template).response == talk("Its price?", "inn: | price |").response


def test_a_value_under_its_own_label_keeps_the_models_words(talk):
    talk("The Copper Kettle", "inn: name = copper kettle | |", "I have [name].")
    response = talk("Its number?", "inn: | phone |", "The number for [name] is [phone].").response
    assert response == "The number for Copper Kettle is 0111."


def test_thanks_after_no_match_is_not_answered_with_it_again(talk):
    talk("In the west", "inn: area = west | |")
    response = talk("Thanks", "inn: | | thanks", "Sorry, nothing matches that. Would you like to change it?").response
    assert "match" not in response and "change" not in response


def test_tell_me_more_gives_the_rows_values(talk):
    talk("The Copper Kettle", "inn: name = copper kettle | |", "I have [name].")
    response = talk("Tell me more about it", "inn: | |").response
    assert all(value in response for value in ("north", "60", "0111"))


def test_a_stutter_is_not_shown(talk):
    talk("The Copper Kettle", "inn: name = copper kettle | |", "I have [name].")
    assert talk("Its number?", "inn: | phone |", "The phone phone is [phone].").response == "The phone number is 0111."


def test_no_change_is_offered_before_any_search(talk):
    assert "inns on the coast" in talk("Hiya", "inn: | | hello", "Would you like to change something?").response


def test_a_count_within_a_question_is_not_told_twice(talk):
    turn = talk("North", "inn: area = north | |", "There are [count], what price suits you?")
    assert turn.response == "I looked for area: north. There are 2, what price suits you?"


def test_getting_the_user_somewhere_claims_no_booking(offered):
    assert offered("Go on", template="A bus will get you to it.").response == "A bus will get you to it."


def test_successfully_booked_is_no_refusal(unconfirmed):
    update = "inn: name = gull house; time = 19:00; customer = ana | | book"
    turn = unconfirmed("Gull House at 19:00 for Ana", update, "I successfully booked [name].")
    assert turn.response.startswith("I successfully booked Gull House.")


@pytest.mark.parametrize(
    ("template", "reply"),
    [
        ("There are [count] inns to go to [name].", "I have Copper Kettle."),
        ("There are [count] inns, such as [name].", "There are 2 inns, such as Copper Kettle."),
        ("[name] is in the [area]. It is an inn in the [area].", "Copper Kettle is in the north."),
    ],
)
def test_a_sentence_that_runs_rows_together_or_adds_nothing_is_dropped(talk, template, reply):
    assert talk("North", "inn: area = north | |", template).response.endswith(reply)


@pytest.mark.parametrize(
    ("template", "is_kept"),
    [("There are [count] available.", False), ("I have [count] options.", False), ("I have [count] option.", True)],
)
def test_one_match_is_not_spoken_of_as_several(talk, template, is_kept):
    assert (" 1 " in talk("South", "inn: area = south | |", template).response) == is_kept


@pytest.mark.parametrize(("area", "is_kept"), [("south", False), ("north", True)])
def test_a_choice_is_offered_only_among_several_matches(talk, area, is_kept):
    turn = talk(area, f"inn: area = {area} | |", "I have [name]. Would you like to book one of these?")
    assert ("one of these" in turn.response) == is_kept


@pytest.mark.parametrize(("message", "moves"), [("Thanks in advance!", ()), ("Thanks!", ("thanks",))])
def test_thanks_in_advance_take_no_leave(offered, message, moves):
    assert offered(message, "inn: | | thanks").moves == moves


@pytest.mark.parametrize(
    ("question", "is_kept"),
    [("Where are you departing from?", False), ("What time are you departing?", True), ("Where to?", True)],
)
def test_a_question_is_dropped_if_its_kind_of_answer_was_given(talk_with, question, is_kept):
    book = {"departure": "place to leave from", "leave": {"description": "time of departure", "type": "time"}}
    talk = talk_with(others={"cab": {"book": book | {"destination": "place to go"}, "confirm": False}})
    assert (question in talk("A cab from the pier", "cab: departure = pier | |", question).response) == is_kept
