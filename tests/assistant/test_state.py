import pytest

from pptod.assistant import Session
from pptod.errors import InputError


def test_values_are_typed_and_spelt_as_the_table_has_them(talk):
    turn = talk("Up North, 70 euros at most", "inn: area = North; price = 70.00 | |")
    assert turn.state == {"inn": {"area": "north", "price": "70"}}
    assert (turn.matches, turn.entity["name"]) == (1, "Copper Kettle")


def test_a_correction_changes_one_value(talk):
    talk("North, with parking", "inn: area = north; parking = yes | |")
    assert talk("no, south", "inn: area = south | | no").state == {"inn": {"area": "south", "parking": "yes"}}


def test_dontcare_stays_in_the_state_and_filters_nothing(talk):
    turn = talk("Any area is fine", "inn: area = dontcare | |")
    assert (turn.state, turn.matches) == ({"inn": {"area": "dontcare"}}, 3)


def test_what_the_tokenizer_loses_comes_back(talk):
    turn = talk(
        "Book Café {Süd}, Bar; & Grill at 7pm for Zoë Muñoz",
        'inn: name = "cafe (sud), bar; & grill"; time = 7pm; customer = zoe munoz | | book',
    )
    assert turn.state == {"inn": {"name": "Café {Süd}, Bar; & Grill", "time": "19:00", "customer": "Zoë Muñoz"}}
    assert turn.response == "Shall I book Café {Süd}, Bar; & Grill (time: 19:00, customer: Zoë Muñoz)?"


def test_an_unknown_name_matches_nothing(talk):
    turn = talk("Is there a Blue Anchor?", "inn: name = blue anchor | |", "[name] is in the [area]. Shall I book it?")
    assert (turn.matches, turn.entity) == (0, None)
    assert turn.response == (
        "I looked for name: Blue Anchor. I'm sorry, I found nothing that matches. Would you like to try something else?"
    )


def test_a_named_row_overrides_constraints_and_a_later_conflict_drops_it(talk):
    talk("In the south", "inn: area = south | |")
    assert talk("What about Gull House?", "inn: name = gull house | |").entity["name"] == "Gull House"
    turn = talk("Under 50 euros", "inn: price = 50 | |")
    assert turn.state == {"inn": {"area": "south", "price": "50"}}
    assert turn.entity["price"] == "40"


def test_booking_the_row_on_offer_puts_its_name_into_the_state(talk):
    talk.session = Session(history=["An inn, please", "How about the Copper Kettle?"], topic="inn")
    assert talk("Book that one.", "inn: | | book").state == {"inn": {"name": "Copper Kettle"}}


def test_another_one_offers_each_row_once(talk):
    offer = "How about [name]?"
    assert talk("North", "inn: area = north | |", offer).response.endswith("2 matches. How about Copper Kettle?")
    assert talk("Another one?", "inn: | | another", offer).response == "How about Gull House?"
    assert talk("Parking?", "inn: | parking |").entity["name"] == "Gull House"
    assert "there is no other match" in talk("Another one?", "inn: | | another", offer).response


@pytest.mark.parametrize(
    "text",
    [
        "Not the north",
        "One that isn't in the north",
        "either north or maybe south",
        "Anywhere but the north",
        "North or south",
        "south, or in the north",
    ],
)
def test_a_wish_that_no_state_expresses_gets_a_question(talk, text):
    turn = talk(text, "inn: area = north | |")
    assert turn.state == {}
    assert turn.response == "Which part of town would you like? Please give just one."


def test_a_value_of_the_wrong_type_gets_a_question(talk):
    turn = talk("Around teatime", "inn: time = teatime | |")
    assert (turn.state, turn.response) == ({}, "Which time of arrival would you like? Please give just one.")


def test_off_topic_text_leaves_the_state(talk):
    talk("North", "inn: area = north | |")
    turn = talk("What's the capital of Peru?", "inn: area = peru | | off topic", "It is Lima.")
    assert turn.state == {"inn": {"area": "north"}}
    assert "I can help with inns on the coast" in turn.response


def test_starting_over_empties_the_state(talk):
    talk("North", "inn: area = north | |")
    assert talk("Start again", "inn: | | restart").state == {}


def test_a_turn_leaves_the_callers_session_alone_and_sessions_do_not_grow(talk):
    for _ in range(5):
        before = talk.session
        kept = before.model_dump()
        talk("North", "inn: area = north | |")
        assert before.model_dump() == kept
    assert len(talk.session.history) == 3


def test_an_overlong_message_is_refused(talk):
    with pytest.raises(InputError, match="4,001 characters"):
        talk("a" * 4001)


def test_another_models_session_is_refused(talk):
    talk.session = Session(state={"ferry": {"to": "Oban"}})
    with pytest.raises(InputError, match="does not fit this model's schema, at 'ferry'"):
        talk("Hello")


def test_an_excluded_row_is_not_offered(talk):
    assert talk("Not the Gull House", "inn: name = gull house | |").state == {}


def test_a_spelling_can_be_corrected(talk):
    talk("For ann lee", "inn: customer = ann lee | |")
    assert talk("It's spelt Ánn Lee", "inn: customer = ann lee | |").state == {"inn": {"customer": "Ánn Lee"}}


def test_thanks_does_not_hide_that_nothing_matches(talk):
    assert "found nothing" in talk("Thanks, now the east", "inn: area = east | | thanks").response


@pytest.mark.parametrize(
    ("name", "decoded"),
    [
        ("Zoë Muñoz", "zoez"),
        ("Bob", "bob bob"),
        ("Tamsin Okoro", "tamsin tamsin tamsin okoro"),
        ("Wanjiru Kamau", "wanjiru kau"),
    ],
)
def test_a_garbled_copy_is_mended_from_the_message(talk, name, decoded):
    assert talk(f"It's for {name}, please", f"inn: customer = {decoded} | |").state == {"inn": {"customer": name}}


def test_stock_phrases_do_not_rest_on_the_tracker(talk):
    talk("North", "inn: area = north | |", "How about [name]?")
    assert talk("Another one?", "inn: | | bye").entity["name"] == "Gull House"
    assert talk("ok, book it", "inn: | | thanks").response == "What is the time of arrival?"
    assert talk("Start over", "inn: area = south | |").state == {}


@pytest.mark.parametrize("update", ["inn: | |", "inn: parking = yes | |", "inn: | | off topic"])
def test_a_question_about_the_row_is_answered_from_it_whatever_the_tracker_hears(talk, update):
    talk("North", "inn: area = north | |", "How about [name]?")
    turn = talk("Does it have parking?", update, "Yes, it does.")
    assert (turn.state, turn.response) == ({"inn": {"area": "north"}}, "No, it does not have free parking.")


@pytest.mark.parametrize(
    ("text", "decoded", "time"),
    [("At 9.30 pm", "09:30", "21:30"), ("At 7pm", "17:00", "19:00"), ("At 18:00, as I land at 5pm", "18:00", "18:00")],
)
def test_a_time_is_the_one_that_was_said(talk, text, decoded, time):
    assert talk(text, f"inn: time = {decoded} | |").state == {"inn": {"time": time}}


def test_a_figure_in_a_reply_is_not_taken_for_a_row_of_that_name(talk):
    talk.use([{"name": "7", "area": "north", "phone": "12"}, {"name": "12", "area": "north"}])
    talk("North", "inn: area = north | |", "How about [name]?")
    assert talk("Its phone?", "inn: | phone |").response == "The phone number is 12."
    assert talk("Book it").state["inn"]["name"] == "7"


def test_the_other_wishes_choose_among_rows_of_one_name(talk):
    talk.use([{"name": "Gull House", "area": area, "price": "9"} for area in ("north", "south")])
    turn = talk("Gull House in the south, under 5", "inn: name = gull house; area = south; price = 5 | |")
    assert (turn.matches, turn.entity["area"]) == (1, "south")


def test_a_name_that_rows_share_stays_while_one_of_them_fits(talk):
    talk.use([*talk.rows, talk.rows[1] | {"area": "south"}])
    talk("Gull House", "inn: name = gull house | |")
    assert talk("The one in the south", "inn: area = south | |").state["inn"] == {"name": "Gull House", "area": "south"}


def test_an_everyday_synonym_supports_a_value_and_other_words_do_not(talk):
    talk.use([talk.rows[0] | {"area": "centre"}])
    assert talk("Somewhere quiet", "inn: area = centre | |").state == {}
    assert talk("Downtown", "inn: area = centre | |").state == {"inn": {"area": "centre"}}
