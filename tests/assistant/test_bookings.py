import pytest

from pptod.booking import Outcome
from pptod.dialogue import BookingStatus

REQUEST = ("Book Gull House at 18:00 for Ana", "inn: name = gull house; time = 18:00; customer = ana | | book")
QUESTION = "Shall I book Gull House (time: 18:00, customer: Ana)?"
YES = "inn: | | yes"


@pytest.fixture
def asked(talk):
    assert talk(*REQUEST).response == QUESTION
    return talk


def test_missing_values_are_asked_for_first(talk):
    turn = talk("Book Gull House", "inn: name = gull house | | book", "Done, it is booked.")
    assert turn.response == "I have Gull House. What is the time of arrival?"
    assert not talk.backend.requests


def test_a_yes_books_and_clears_the_bookings_values(asked):
    turn = asked("Sounds right to me", YES)
    [booking] = asked.backend.requests
    assert (booking.row["name"], booking.values) == ("Gull House", {"time": "18:00", "customer": "Ana"})
    assert turn.booking.status == "confirmed"
    assert (
        turn.response == f"Booked: Gull House (time: 18:00, customer: Ana). Your reference is {turn.booking.reference}."
    )
    later = asked("Yes", YES)
    assert (later.state, later.booking, len(asked.backend.requests)) == ({}, None, 1)


@pytest.mark.parametrize(
    ("text", "update"),
    [
        ("Yes, but at 7pm", "inn: time = 19:00 | | yes"),
        ("Yes, but at 7pm", YES),
        ("Yes if it has parking", YES),
        ("Yes, at seven", YES),
        ("Yes, for Bob", YES),
        ("ok?", YES),
        ("is it good", YES),
        ("so what do i do", YES),
        ("are you sure", YES),
        ("ok 👎", YES),
        ("Sure", "inn: | | no"),
        ("Yes, what's the phone number", "inn: | phone | yes"),
        ("Hmm", "inn: | |"),
    ],
)
def test_anything_short_of_an_unqualified_yes_books_nothing(asked, text, update):
    turn = asked(text, update)
    assert not asked.backend.requests
    assert turn.booking is None
    assert turn.response.endswith("customer: Ana)?") or "not booked" in turn.response


def test_a_question_in_between_is_answered_before_asking_again(asked):
    assert asked("Is there parking?", "inn: | parking |").response == f"Yes, it has free parking. {QUESTION}"


def test_a_yes_answers_only_the_question_just_before(asked):
    asked("What's the capital of Peru?", "inn: | | off topic")
    assert asked("Yes", YES).response == QUESTION
    assert not asked.backend.requests


def test_a_yes_to_a_reply_that_someone_else_wrote_books_nothing(asked):
    asked.session = asked.session.with_reply("Do you like gulls?")
    assert asked("Yes", YES).booking is None


def test_a_row_that_changed_meanwhile_is_asked_about_again(asked):
    asked.use([{**row, "price": "200"} for row in asked.rows])
    assert asked("Yes", YES).response == f"The details are different now. The price in euros is 200. {QUESTION}"
    assert not asked.backend.requests


@pytest.mark.parametrize("update", ["inn: | | no", YES, "none: | | off topic"])
def test_a_no_declines_whatever_the_tracker_hears(asked, update):
    assert asked("No", update).response.startswith("All right, I have not booked it.")
    assert asked("Yes", YES).booking is None


def test_an_old_session_sent_again_names_the_same_booking(asked):
    old = asked.session
    first = asked("Yes", YES)
    asked.session = old
    assert asked("Yes", YES).booking == first.booking
    assert len({booking.id for booking in asked.backend.requests}) == 1


def test_a_refusal_is_told_without_a_reference(asked):
    asked.backend.answer = Outcome(status=BookingStatus.FAILED)
    turn = asked("Yes", YES, "Booked!")
    assert (turn.booking.status, turn.booking.reference) == ("failed", None)
    assert "was refused" in turn.response


def test_a_time_out_is_unknown_and_its_retry_reuses_the_id(asked):
    asked.backend.answer = TimeoutError()
    turn = asked("Yes", YES)
    assert (turn.booking.status, turn.booking.reference) == ("unknown", None)
    assert "do not know yet" in turn.response
    asked.backend.answer = None
    assert asked("Try again", "inn: | | book").booking.status == "confirmed"
    first, second = asked.backend.requests
    assert first.id == second.id


def test_cancelling_needs_its_own_yes(asked):
    asked("Yes", YES)
    turn = asked("Cancel it", "inn: | | cancel")
    assert (turn.response, turn.booking) == (
        "Shall I cancel the booking of Gull House (time: 18:00, customer: Ana)?",
        None,
    )
    assert asked("Yes", YES).booking.status == "cancelled"


def test_without_confirmation_the_model_words_the_outcome(unconfirmed):
    turn = unconfirmed(*REQUEST, "[name] is booked for [time]. Anything else?")
    assert (
        turn.response == f"Gull House is booked for 18:00. Your reference is {turn.booking.reference}. Anything else?"
    )
    assert unconfirmed("Thanks", "inn: | | thanks").state["inn"]["time"] == "18:00"
    assert unconfirmed("Book it", "inn: | | book").booking == turn.booking
    assert len(unconfirmed.backend.requests) == 1


def test_without_confirmation_a_row_that_the_user_has_not_seen_is_offered_first(unconfirmed):
    turn = unconfirmed(
        "Book one in the north at 18:00 for Ana", "inn: area = north; time = 18:00; customer = ana | | book"
    )
    assert (turn.response, turn.booking) == ("I have Copper Kettle.", None)
    assert unconfirmed("Fine", YES).booking.status == "confirmed"


def test_a_value_given_in_passing_starts_no_booking(talk):
    talk("One in the north, arriving at 18:00", "inn: area = north; time = 18:00 | |", "How about [name]?")
    assert talk("Its phone?", "inn: | phone |").response == "The phone number is 0111."


OTHER = ("Book Copper Kettle at 20:00 for Ana", "inn: name = copper kettle; time = 20:00; customer = ana | | book")


def test_a_cancellation_that_repeats_the_values_books_nothing_and_finds_its_booking(asked):
    asked("Yes", YES)
    assert asked(*OTHER).response.startswith("Your earlier booking of Gull House (time: 18:00, customer: Ana) stands.")
    asked("Yes", YES)
    asked("Start again", "none: | | restart")
    assert "cancel the booking of Gull House" in asked("Cancel Gull House at 18:00 for Ana", REQUEST[1]).response
    assert asked("Yes", "none: | |").booking.status == "cancelled"
    assert [each.booking.row["name"] for each in asked.session.standing()] == ["Copper Kettle"]


def test_code_says_that_there_is_nothing_to_cancel(talk):
    assert talk("Cancel it", "inn: | |", "That is taken care of.").response.startswith("There is no booking to cancel")


def test_declining_a_retry_does_not_deny_the_unknown_booking(asked):
    asked.backend.answer = TimeoutError()
    asked("Yes", YES)
    asked("Try again", "inn: | | book")
    assert asked("No", "inn: | | no").response.endswith("customer: Ana) may have gone through.")


def test_an_earlier_reference_vouches_for_no_later_claim(asked):
    reference = asked("Yes", YES).booking.reference
    turn = asked("South?", "inn: area = south | |", "I have booked [name], your reference is [reference].")
    assert turn.response == "I have Café {Süd}, Bar; & Grill."
    assert asked("My reference?", "inn: | reference |").response == f"Your reference is {reference}."


def test_without_confirmation_a_refusal_books_nothing(unconfirmed):
    unconfirmed("Book Gull House at 18:00", "inn: name = gull house; time = 18:00 | | book")
    assert unconfirmed("No, don't book. I'm Ana, I'll call later", "inn: customer = ana | | no").booking is None


def test_without_confirmation_a_changed_value_replaces_the_booking_once(unconfirmed):
    unconfirmed(*REQUEST)
    old = unconfirmed.session
    first = unconfirmed("Sorry, 19:00", "inn: time = 19:00 | |")
    assert [each.booking.values["time"] for each in unconfirmed.session.standing()] == ["19:00"]
    unconfirmed.session = old
    assert unconfirmed("Sorry, 19:00", "inn: time = 19:00 | |").booking == first.booking
