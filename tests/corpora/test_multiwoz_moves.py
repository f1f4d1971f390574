import pytest

from pptod.corpora.multiwoz.moves import derive_moves
from pptod.dialogue import Act, BookingStatus, Move, Turn

OFFER = Turn("", "Shall I hold a room?", domain="hotel", acts=(Act("hotel", "offerbook"),))
QUESTION = Turn("", "Which part of town suits you?", domain="hotel", acts=(Act("hotel", "request", ("area",)),))
DONE = Turn("", "It is yours. More?", domain="hotel", acts=(Act("hotel", "book"),), booking=BookingStatus.CONFIRMED)


@pytest.mark.parametrize(
    ("before", "user", "changed", "moves"),
    [
        (None, "Hi, I want to book a hotel up north.", ["area"], [Move.HELLO]),
        (None, "Reserve Heron Lodge for me.", ["name"], [Move.BOOK]),
        (OFFER, "Yes, do, thanks.", [], [Move.YES, Move.BOOK, Move.THANKS]),
        (OFFER, "Yes, if it has parking.", ["parking"], [Move.YES]),
        (OFFER, "No thanks, I don't want to book yet.", [], [Move.NO]),
        (OFFER, "From Monday.", ["day"], [Move.BOOK]),
        (OFFER, "Show me a different guest house.", [], [Move.ANOTHER]),
        (QUESTION, "No preference there.", ["area"], []),
        (QUESTION, "Yes, the east.", ["area"], []),
        (DONE, "Please cancel it.", [], [Move.CANCEL]),
        (DONE, "Nope, that's everything.", ["people"], [Move.NO, Move.BYE]),
        (DONE, "That's all for rooms, but I also want dinner.", [], []),
    ],
)
def test_moves_follow_from_the_words_and_what_they_answer(before, user, changed, moves):
    assert derive_moves(user, "hotel", changed, (), before) == tuple(moves)


def test_asking_for_a_reference_books_unless_the_booking_was_just_made():
    assert derive_moves("And the code?", "hotel", (), ("reference",), OFFER) == (Move.BOOK,)
    assert derive_moves("And the code?", "hotel", (), ("reference",), DONE) == ()


def test_nothing_is_booked_in_a_domain_without_bookings():
    assert derive_moves("Book the Clock Tower.", "attraction", ["name"], (), None) == ()
