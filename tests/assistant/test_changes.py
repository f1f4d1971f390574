import pytest

from pptod.assistant import Session
from pptod.assistant.desk import after_replay
from pptod.booking import StoreError, open_store
from pptod.booking.ledger import open_ledger
from pptod.prompting import plain

BOOK = {"people": {"description": "number of people", "type": "integer", "max": "8"}, "customer": "name"}
REQUEST = ("Book Gull House for 2, I'm Ana", "inn: name = gull house; people = 2; customer = ana | | book")
THREE = ("Actually make that 3 people", "inn: people = 3 | |")
YES = ("Yes", "inn: | | yes")
OLD, NEW = "Gull House (people: 2, customer: Ana)", "Gull House (people: 3, customer: Ana)"
CHANGE = f"Shall I change your booking of {OLD} to {NEW}?"


@pytest.fixture
def booked(talk_with, store):
    talk = talk_with(store, book=BOOK, capacity=4)
    talk(*REQUEST)
    talk(*YES)
    return talk


@pytest.fixture
def standing(store):
    def read():
        with open_ledger(store, to_write=False) as ledger:
            return [(entry.row_name, entry.slots["people"]) for entry in ledger.entries() if entry.stands]

    return read


@pytest.mark.parametrize(
    "message",
    [
        THREE,
        ("There will be 3 of us", "inn: people = 3 | | book"),
        ("Can you also change it to 3?", "inn: people = 3 | | book"),
        ("Book Gull House for 3 instead, Ana", "inn: name = gull house; people = 3; customer = ana | | book"),
    ],
)
def test_a_change_needs_a_yes_and_leaves_one_booking(booked, standing, message):
    assert booked(*message).response == CHANGE
    assert standing() == [("Gull House", "2")]
    turn = booked(*YES)
    assert turn.response == f"Changed to: {NEW}. Your new reference is {turn.booking.reference}."
    assert standing() == [("Gull House", "3")]
    assert booked("Thanks", "inn: | | thanks").state == {}


def test_a_declined_change_keeps_the_booking_and_clears_its_values(booked, standing):
    booked(*THREE)
    turn = booked("No", "inn: | | no")
    assert turn.response == f"All right, I will not change it. Your earlier booking of {OLD} stands."
    assert (turn.state, booked(*YES).booking, standing()) == ({}, None, [("Gull House", "2")])


def test_a_change_with_no_value_asks_for_one(booked):
    turn = booked("I need to change my booking", "inn: | | off topic")
    assert turn.response == f"Your earlier booking of {OLD} stands. What would you like to change?"
    assert booked("3 people", "inn: people = 3 | |").response == CHANGE


def test_a_booking_moves_to_another_row(booked, standing):
    assert (
        "to Café {Süd}, Bar; & Grill (people: 2,"
        in booked("Can I move it to the south?", "inn: area = south | |").response
    )
    booked(*YES)
    assert standing() == [("Café {Süd}, Bar; & Grill", "2")]


def test_a_search_after_a_booking_changes_nothing(booked):
    assert booked("Anything in the south?", "inn: area = south | |").state == {"inn": {"area": "south"}}


@pytest.mark.parametrize(
    "messages",
    [
        [("Book it for 1, for Bob", "inn: people = 1; customer = bob | | book")],
        [("Another booking, for 1", "inn: people = 1 | | book"), ("Bob", "inn: customer = bob | |")],
        [("1 person", "inn: people = 1 | |"), ("No, a separate one, for Bob", "inn: customer = bob | | no")],
    ],
)
def test_a_second_booking_stays_possible_and_the_question_says_so(booked, standing, messages):
    *_, turn = [booked(*message) for message in messages]
    assert turn.response == (
        f"Your earlier booking of {OLD} stands. Shall I book Gull House (people: 1, customer: Bob) as well?"
    )
    booked(*YES)
    assert standing() == [("Gull House", "2"), ("Gull House", "1")]


def test_a_second_booking_is_amended_or_turned_into_a_change(booked):
    booked("Book it for 1, for Ana", "inn: people = 1; customer = ana | | book")
    assert booked("Change that to 3", "inn: people = 3 | |").response.endswith(f"Shall I book {NEW} as well?")
    assert booked("No, replace the first one", "inn: | | no").response == CHANGE


def test_a_change_without_room_names_the_value_and_keeps_the_booking(booked, standing):
    booked("Make it 5", "inn: people = 5 | |")
    turn = booked(*YES)
    assert turn.booking.status == "failed"
    assert turn.response == (
        f"Your earlier booking of {OLD} stands. I'm sorry, there is only room for 4 for Gull House "
        "(people: 5, customer: Ana). Would you like a different number of people?"
    )
    booked("4 then", "inn: people = 4 | |")
    booked(*YES)
    assert standing() == [("Gull House", "4")]


def test_a_change_out_of_bounds_is_refused_and_can_be_mended(booked):
    assert "between 1 and 8" in booked("Make it 30", "inn: people = 30 | |").response
    assert booked("3", "inn: people = 3 | |").response == CHANGE


def test_a_yes_sent_twice_changes_once(booked, standing):
    booked(*THREE)
    before, first = booked.session, booked(*YES)
    booked.session = before
    assert (booked(*YES).booking, standing()) == (first.booking, [("Gull House", "3")])


def test_a_booking_that_staff_cancelled_is_not_brought_back_by_a_change(booked, standing):
    booked(*THREE)
    booked.backend.cancel(booked.session.attempts[0].booking)
    assert "changed or cancelled meanwhile" in booked(*YES).response
    assert (standing(), booked.session.standing()) == ([], [])


def test_cancelling_in_the_middle_of_a_change_asks_about_the_booking(booked, standing):
    booked(*THREE)
    assert booked("No, cancel my booking", "inn: | | cancel").response == f"Shall I cancel the booking of {OLD}?"
    booked(*YES)
    assert standing() == []


def test_without_confirmation_a_change_still_needs_a_yes(talk_with, store, standing):
    talk = talk_with(store, book=BOOK, confirm=False)
    talk(*REQUEST)
    assert talk(*THREE).response == CHANGE
    talk(*YES)
    assert standing() == [("Gull House", "3")]


@pytest.fixture
def timed_out(talk_with):
    """A confirmed booking, and a change of it whose outcome is unknown."""
    talk = talk_with(book=BOOK)
    talk(*REQUEST)
    talk(*YES)
    talk(*THREE)
    talk.backend.answer = TimeoutError()
    assert talk(*YES).response == f"I do not know yet whether the request for {NEW} went through. Shall I try again?"
    talk.backend.answer = None
    return talk


def test_an_unknown_change_is_retried_under_its_id(timed_out):
    assert timed_out(*YES).booking.status == "confirmed"
    _, first, second = timed_out.backend.requests
    assert (first, len(timed_out.session.standing())) == (second, 1)


def test_a_change_of_an_unknown_change_replaces_both(timed_out):
    timed_out("Make it 4", "inn: people = 4 | |")
    timed_out(*YES)
    made, unknown, last = timed_out.backend.requests
    assert last.replaces == (made.id, unknown.id)


def test_cancelling_an_unknown_change_cancels_both(timed_out):
    timed_out("Cancel it", "inn: | | cancel")
    assert (timed_out(*YES).booking.status, timed_out.session.standing()) == ("cancelled", [])


def test_other_values_after_an_unknown_booking_change_it(talk_with):
    talk = talk_with(book=BOOK)
    talk(*REQUEST)
    talk.backend.answer = TimeoutError()
    talk(*YES)
    assert talk("3 people", "inn: people = 3 | |").response == CHANGE


def test_a_store_that_is_away_fails_the_turn_whole(talk_with, tmp_path):
    (tmp_path / "disk").write_text("a file where the folder should be")
    talk = talk_with(open_store(str(tmp_path / "disk" / "store.sqlite")), book=BOOK)
    talk(*REQUEST)
    with pytest.raises(StoreError):
        talk(*YES)
    (tmp_path / "disk").unlink()
    assert talk(*YES).booking.status == "confirmed"


def test_a_replayed_question_books_for_each_who_answers_it(talk_with, store, standing):
    dry, real = talk_with(book=BOOK), talk_with(store, book=BOOK)
    dry.session = Session(salt="replay")
    dry(*REQUEST)
    for _ in range(2):
        real.session = after_replay(dry.session)
        real(*YES)
    assert standing() == [("Gull House", "2")] * 2


def test_a_replays_bookings_do_not_outlive_it(talk_with, store):
    dry, real = talk_with(book=BOOK), talk_with(store, book=BOOK)
    for message in (REQUEST, YES, THREE):
        dry(*message)
    real.session = after_replay(dry.session)
    assert (real.session.salt, real(*YES).booking) == ("", None)
    assert real("Cancel it", "inn: | | cancel").response.startswith("There is no booking to cancel")


@pytest.mark.parametrize("name", ["Zoë Muñoz", "[value_name]", "Bob'; drop table pptod_bookings", "<script>Al</s>"])
def test_a_customers_text_reaches_the_table_and_the_reply_as_typed(talk_with, store, name):
    talk, row = talk_with(store, book=BOOK), "Café {Süd}, Bar; & Grill"
    talk(f"Book {row} for 2. Name: {name}", f'inn: name = "{row}"; people = 2; customer = "{plain(name)}" | | book')
    assert talk(*YES).response.startswith(f"Booked: {row} (people: 2, customer: {name}).")
    with open_ledger(store, to_write=False) as ledger:
        assert [(entry.row_name, entry.slots["customer"]) for entry in ledger.entries()] == [(row, name)]
