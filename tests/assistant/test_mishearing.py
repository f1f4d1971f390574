"""A model that errs leaves nobody in a loop, or with a wrong idea of what is booked."""

import pytest

from pptod.assistant import Session

BOOK = {"people": {"description": "number of people", "type": "integer"}, "customer": "name for the booking"}
REPAIR = {"book": {"customer": "name for the booking", "phone": "phone number", "urgent": {"type": "boolean"}}}
REQUEST = ("Book Gull House for 2, I'm Ana", "inn: name = gull house; people = 2; customer = ana | | book")
BEGIN = ("Book Gull House for 2", "inn: name = gull house; people = 2 | | book")
YES = ("Yes", "inn: | | yes")
BOOKING = "Gull House (people: 2, customer: Ana)"
HINT = "Please answer yes or no, or say what should be different."
QUESTION = f"Shall I book {BOOKING}?"


@pytest.fixture
def talk(talk_with, store):
    return talk_with(store, others={"repair": REPAIR}, book=BOOK, capacity=9)


@pytest.fixture
def booked(talk):
    talk(*REQUEST)
    talk.asked = talk.session
    talk.reference = talk(*YES).booking.reference
    return talk


def test_a_yes_that_is_not_taken_gets_a_hint_and_at_last_a_person(talk):
    talk(*REQUEST)
    turns = [talk("Yes, by all means", "inn: | | yes") for _ in range(3)]
    assert turns[0].response == f"{HINT} {QUESTION}"
    assert [(each.handoff, each.booking) for each in turns] == [(False, None), (False, None), (True, None)]


def test_a_reply_that_only_repeats_itself_ends_in_a_hand_off(talk):
    talk(*BEGIN)
    assert [talk("the usual", "inn: | | book").handoff for _ in range(3)] == [False, False, True]


def test_a_back_end_that_never_answers_ends_in_a_hand_off_that_says_so(talk_with):
    talk = talk_with(book=BOOK)
    talk.backend.answer = TimeoutError()
    talk(*REQUEST)
    *_, turn = [talk(*YES) for _ in range(4)]
    assert turn.handoff
    assert turn.response.startswith(f"Your earlier booking of {BOOKING} may have gone through.")


def test_a_bare_yes_books_though_the_tracker_hears_a_no(talk):
    talk(*REQUEST)
    assert talk("Yes", "inn: | | no").booking.status == "confirmed"


def test_a_yes_to_an_offer_to_book_begins_the_booking(talk):
    talk("North", "inn: area = north | |", "I have [name]. Would you like to book it?")
    assert talk("Yes please", "none: | | thanks", "Goodbye!").response == "What is the number of people?"


def test_a_yes_that_turns_to_another_domain_is_asked_about_first(talk):
    talk(*REQUEST)
    turn = talk("Yes, and a repair for Bob", "repair: customer = bob | | book")
    assert (turn.response.endswith(QUESTION), turn.state["repair"]) == (True, {"customer": "Bob"})
    assert talk(*YES).booking.status == "confirmed"


@pytest.mark.parametrize(
    "update",
    ["inn: | |", "none: | | off topic", "inn: name = ana | |", "repair: customer = ana | |", "inn: | | thanks"],
)
def test_a_bare_name_answers_the_request_for_it(talk, update):
    talk(*BEGIN)
    assert talk("Ana, thanks", update).response == QUESTION


@pytest.mark.parametrize("text", ["Sorry", "Tomorrow", "Copper Kettle", "nice weather", "Who Won?"])
def test_other_short_messages_are_no_name(talk, text):
    talk(*BEGIN)
    assert "customer" not in talk(text, "inn: | |").state["inn"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Lovely, book that. The name is Zoë Muñoz", "Zoë Muñoz"),
        ("My name’s Ana van Dijk and I want to book", "Ana van Dijk"),
        ("Put it under the name of O'Neill-Hart, please", "O'Neill-Hart"),
        ("my name is Ana I think we spoke", "Ana"),
        ("My name is not Ana", None),
        ("My name is Ana de souza", None),
        ("The name is Copper Kettle", None),
        ("MY NAME IS ANA AND WE ARE TWO", None),
        ("My name is Ana, but book it under the name Bob", None),
    ],
)
def test_a_name_that_is_announced_is_taken_though_the_tracker_misses_it(talk, text, name):
    talk("North", "inn: area = north | |", "How about [name]?")
    assert talk(text, "inn: | |").state["inn"].get("customer") == name


def test_an_announced_name_is_not_given_to_the_name_of_a_thing(talk_with):
    assert talk_with(book={"boat": "name of the boat"})("My name is Ana", "inn: | |").state == {}


@pytest.mark.parametrize(
    ("text", "update", "values"),
    [
        ("four", "inn: | |", {"people": "4"}),
        ("90", "inn: price = 90 | |", {"people": "90"}),
        ("90 euros", "inn: price = 90 | |", {"price": "90"}),
        ("7pm", "inn: | |", {}),
    ],
)
def test_a_bare_number_answers_the_request_for_it(talk, text, update, values):
    talk("Book Gull House", "inn: name = gull house | | book")
    assert talk(text, update).state == {"inn": {"name": "Gull House", **values}}


def test_a_domain_without_a_table_is_booked_on_bare_answers_alone(talk):
    talk("A repair, please", "repair: | | book")
    *_, turn = [talk(text, "none: | | no") for text in ("Zoë Muñoz", "0117 496", "No")]
    assert turn.response == "Shall I book repair (customer: Zoë Muñoz, phone: 0117 496, urgent: no)?"


@pytest.mark.parametrize("template", ["Lovely, see you then. Anything else?", "That's [people] at [name]. Enjoy!"])
def test_a_half_made_booking_never_sounds_finished(talk, template):
    assert talk(*BEGIN, template).response == "I have Gull House. What is the name for the booking?"


def test_who_leaves_or_declines_a_half_made_booking_is_told_that_there_is_none(talk):
    talk(*BEGIN)
    assert talk("Many thanks", "none: | | thanks", "Goodbye!").response.startswith("I have not booked it yet. What")
    assert talk("No", "inn: | | no", "All right.").response.startswith("All right, I have not booked it.")


def test_a_booking_with_all_values_and_no_row_is_offered_one(talk):
    turn = talk("Book for 2, I'm Ana", "inn: people = 2; customer = ana | | book", "Anything else?")
    assert turn.response == "I have Copper Kettle. Would you like to book it?"
    assert talk(*YES).response == "Shall I book Copper Kettle (people: 2, customer: Ana)?"


def test_is_it_booked_is_answered_by_code(talk):
    talk(*REQUEST)
    assert talk("Is it booked?", "inn: | | yes").response.startswith("I have not booked it yet.")
    reference = talk(*YES).booking.reference
    turn = talk("Did my booking go through?", "inn: | | book")
    assert turn.response == f"Your earlier booking of {BOOKING} stands. Your reference is {reference}."


def test_an_unclear_answer_to_a_cancellation_is_asked_again(booked):
    booked("Cancel it", "inn: | | cancel")
    turn = booked("Yes, get rid of it", "inn: | | yes", "Anything else?")
    assert turn.response == f"{HINT} Shall I cancel the booking of {BOOKING}?"
    assert booked("Actually, keep it", "inn: | | cancel").response == "All right, I will not cancel it."


def test_starting_over_says_what_stays_booked(booked):
    assert booked("Start over").response.startswith(f"Your earlier booking of {BOOKING} stands.")


def test_another_conversations_booking_is_not_booked_again_in_place_of_a_change(booked):
    booked.session = Session()
    turn = booked("Change my booking at Gull House to 3, I'm Ana", REQUEST[1].replace("2", "3"))
    assert turn.response.startswith("There is no booking in this conversation.")


def test_a_booking_that_staff_cancelled_is_not_said_to_stand(booked):
    booked.backend.cancel(booked.session.attempts[0].booking)
    response = booked("Is it booked?").response
    assert response.startswith(f"Your earlier booking of {BOOKING} has been cancelled.")
    assert booked.reference not in response


@pytest.mark.parametrize(
    ("message", "ending"),
    [(("No", "inn: | | no"), "?"), (("Yes, but 3 of us", "inn: people = 3 | | yes"), "(people: 3, customer: Ana)?")],
)
def test_a_booking_whose_reply_was_lost_is_neither_denied_nor_doubled(booked, message, ending):
    booked.session = booked.asked
    response = booked(*message).response
    assert response.startswith(f"Your earlier booking of {BOOKING} stands.")
    assert (response.endswith(ending), "Shall I book" in response) == (True, False)


def test_a_yes_sent_again_finds_its_booking_though_the_row_is_gone(booked):
    booked.session = booked.asked
    booked.use(booked.rows[:1])
    assert booked(*YES).booking.reference == booked.reference


def test_without_confirmation_a_message_sent_again_books_once_though_a_cell_changed(talk_with, store):
    talk = talk_with(store, book=BOOK, confirm=False)
    greeted = talk("Hello", "none: | | hello").session
    first = talk(*REQUEST).booking
    talk.session = greeted
    talk.use([{**row, "price": "99"} for row in talk.rows])
    assert talk(*REQUEST).booking == first


@pytest.mark.parametrize(
    "claim", ["Sorry, nothing matches that.", "The only match is [name].", "[name] has room for you.", "Done!"]
)
def test_a_claim_about_the_search_or_about_room_needs_the_data(talk, claim):
    talk("North", "inn: area = north | |", "How about [name]?")
    assert talk("Well?", "inn: | |", f"It is in the [area]. {claim}").response == "It is in the north."


def test_no_match_states_the_search_so_that_a_misheard_value_shows(talk):
    turn = talk("South, 50 at most", "inn: area = south; price = 50; parking = yes | |", "Sorry, nothing matches that.")
    assert turn.response.startswith("I looked for area: south, price: at most 50, parking: yes. Sorry, nothing")


@pytest.mark.parametrize(("text", "values"), [("We come on Sunday", {}), ("We come at noon", {"time": "12:00"})])
def test_a_day_does_not_support_a_time_that_the_tracker_made_up(talk_with, text, values):
    talk = talk_with()
    talk("Gull House", "inn: name = gull house | |")
    assert talk(text, "inn: time = 12:00 | |").state == {"inn": {"name": "Gull House", **values}}


@pytest.mark.parametrize(
    ("text", "is_taken"),
    [("Make that 4 nights", False), ("At 10:15, in room B12", False), ("Just me", True), ("One person", True)],
)
def test_a_party_that_nobody_gave_is_not_booked(talk, text, is_taken):
    talk("North", "inn: area = north | |", "I have [count]. One is [name].")
    assert ("people" in talk(text, "inn: people = 1 | |").state["inn"]) == is_taken


@pytest.mark.parametrize(("text", "time"), [("At 4:45 in the afternoon", "16:45"), ("At 18:15", "18:15")])
def test_a_miscopied_time_gives_way_to_the_one_in_the_message(talk_with, text, time):
    assert talk_with()(text, "inn: time = 14:45 | |").state["inn"]["time"] == time


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Undo that booking.", True),
        ("Please drop the reservation", True),
        ("Don't drop my booking", False),
        ("I can't come after all, please call it off", True),
        ("Call my booking off.", True),
        ("Don't call it off", False),
        ("Can I call it off peak?", False),
    ],
)
def test_a_cancellation_in_other_words_is_asked_about(booked, text, asks):
    assert booked(text, "inn: | |").response.startswith("Shall I cancel") == asks


def test_a_yes_to_an_offer_to_book_is_no_farewell_without_confirmation(unconfirmed):
    unconfirmed("North", "inn: area = north | |", "I have [name]. Would you like to book it?")
    turn = unconfirmed("Yes please, and thank you.", "none: | | thanks", "Goodbye!")
    assert turn.response.endswith("What is the time of arrival?")


@pytest.mark.parametrize(
    ("text", "day"), [("No wait, I need Friday", "friday"), ("Any on Friday?", "friday"), ("Not Friday", "monday")]
)
def test_a_listed_value_that_the_tracker_missed_changes_a_booking_under_way(talk_with, text, day):
    talk = talk_with(book={"day": {"values": ["monday", "friday"]}, "customer": "name for the booking"})
    talk("Book Gull House on Monday", "inn: name = gull house; day = monday | | book")
    assert talk(text, "inn: | |").state["inn"]["day"] == day


@pytest.mark.parametrize(("text", "day"), [("Book it", "friday"), ("Make it the same day as the cab", "monday")])
def test_a_day_that_was_given_is_not_replaced_by_another_domains_unasked(talk_with, text, day):
    book = {"day": {"values": ["monday", "friday"]}, "customer": "name for the booking"}
    talk = talk_with(others={"cab": {"book": book}}, book=book)
    talk("A cab on Monday", "cab: day = monday | |")
    talk("Gull House on Friday", "inn: name = gull house; day = friday | |")
    assert talk(f"{text}, for Ana", "inn: day = monday; customer = ana | |").state["inn"]["day"] == day


@pytest.mark.parametrize(
    ("text", "update"), [("Can you make it 19:00?", "inn: | | book"), ("Please move my booking", "inn: | |")]
)
def test_a_change_that_the_tracker_missed_is_not_confirmed(unconfirmed, text, update):
    unconfirmed("Gull House at 18:00 for Ana", "inn: name = gull house; time = 18:00; customer = ana | | book")
    turn = unconfirmed(text, update, "Booking was successful.")
    assert turn.booking is None
    assert "(time: 18:00, customer: Ana)" in turn.response
    assert turn.response.endswith("What would you like to change?")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Seven works", None),
        ("Maybe 7", None),
        ("7 maybe", None),
        ("At 18:00", None),
        ("On the 5th", "friday"),
        ("June 5", "friday"),
    ],
)
def test_a_figure_implies_a_day_only_as_a_date(talk_with, text, day):
    week = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
    talk = talk_with(book={"day": {"values": week}})
    talk("Book Gull House", "inn: name = gull house | | book")
    assert talk(text, "inn: day = friday | |").state["inn"].get("day") == day


@pytest.mark.parametrize(
    ("written", "asked"),
    [("What is your destination?", "What is the time of arrival?"), ("What time suits?", "What time suits?")],
)
def test_a_booking_under_way_asks_only_for_what_it_lacks(unconfirmed, written, asked):
    turn = unconfirmed("Book Gull House for Ana", "inn: name = gull house; customer = ana | | book", written)
    assert turn.response == f"I have Gull House. {asked}"


@pytest.mark.parametrize("written", ["[name] has free parking and free parking.", "Would you like to try another inn?"])
def test_a_repeated_feature_or_an_offer_to_search_again_after_a_match_is_dropped(talk, written):
    assert talk("Gull House", "inn: name = gull house | |", written).response == "I have Gull House."
