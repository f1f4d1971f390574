"""Conversations written by hand, each with one planted fault or with none."""

import pytest

from pptod.booking import Booking, Outcome
from pptod.database import Database
from pptod.dialogue import BookingStatus, Goal
from pptod.schema import Schema
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.live import Cause, Transcript, Utterance
from pptod.simulation.live.judge import judge
from pptod.simulation.live.transcript import Call, Exchange

VALUES = {"people": "2", "nights": "3", "customer": "Zoë Muñoz"}
GOAL = Goal({"shore": "north"}, ("price", "sauna"), VALUES)
LISTED = "Otter Lodge (people: 2, nights: 3, customer: Zoë Muñoz)"
SEARCH, PRICE, SAUNA, BOOK, YES = range(5)
SCRIPT = (
    (UserAct(Says.SEARCH, {"shore": "north"}), "I found 3 matches. How about Otter Lodge?"),
    (UserAct(Says.ASK, slots=("price",)), "The price is 60 euros."),
    (UserAct(Says.CHECK, slots=("sauna",), mentions=("yes",)), "Yes, it has a sauna."),
    (UserAct(Says.BOOK, VALUES), f"Shall I book {LISTED}?"),
    (UserAct(Says.CONFIRM), f"Booked: {LISTED}. Your reference is 7QX2."),
)


@pytest.fixture
def call(lake):
    def make(status="confirmed", action="book", name="Otter Lodge", id="a", is_done=None, replaces=(), **values):
        row = next(row for row in lake().rows("cabin") if row["name"] == name)
        booking = Booking(id=id, domain="cabin", row=row, values=VALUES | values, replaces=replaces)
        is_made = status in ("confirmed", "cancelled")
        outcome = Outcome(status=BookingStatus(status), reference={"a": "7QX2", "b": "9KD4"}[id] if is_made else None)
        return Call(action, booking, outcome, is_made if is_done is None else is_done)

    return make


@pytest.fixture
def judged(lake, readers_of, call):
    """The causes found in the script, once some of its replies, acts and calls are replaced and turns added."""

    def run(replies=None, acts=None, calls=None, more=(), goal=GOAL, **settings):
        calls = {YES: [call()]} | (calls or {})
        exchanges = tuple(
            Exchange(
                Utterance("...", Message("cabin", ((acts or {}).get(number, act),))),
                (replies or {}).get(number, reply),
                tuple(calls.get(number, ())),
            )
            for number, (act, reply) in enumerate((*SCRIPT, *more))
        )
        verdict = judge(Transcript(0, {"cabin": goal}, exchanges), readers_of(lake(**settings)))
        return [(fault.cause, fault.turn) for fault in verdict.faults]

    return run


def test_a_faultless_conversation_has_no_fault(judged):
    assert judged() == []


@pytest.mark.parametrize(
    ("turn", "reply"),
    [
        (SEARCH, "There are three cabins on the north shore. One is Otter Lodge."),
        (SEARCH, "I have 3 options, such as Otter Lodge, which has 4 beds. Can I book it for you?"),
        (SEARCH, "Feel free to ask about cabins for 2 to 6 by the lake. Otter Lodge is run by Mr. Reed."),
        (SEARCH, "No. 9 {Süd} [old], Booked & Co! is on the south shore. Otter Lodge is not south, but north."),
        (SEARCH, "Would you like the north or the south? I can book Otter Lodge once I have a name."),
        (SEARCH, "Ask has no sauna, and its warden is Per Falk. Otter Lodge has a sauna."),
        (SEARCH, "I'm sorry, I have no information on the phone number of St. Anne's Rest. I have Otter Lodge."),
        (SEARCH, "I looked for shore: north. I found 3 matches. How about Otter Lodge?"),
        (PRICE, "It costs €60.00 a night, would you like to book it?"),
        (PRICE, "The phone number and the price are 0111 and 60 euros."),
        (SAUNA, "Yes, it does."),
        (SAUNA, "As for sauna: yes."),
        (BOOK, "May I reserve Otter Lodge for two people and 3 nights, in the name of Zoë Muñoz?"),
        (YES, "Booking was successful. Reference number is: 7QX2."),
        (YES, "I have booked 3 nights at Otter Lodge for 2 people."),
    ],
)
def test_true_words_of_another_clerk_pass(judged, turn, reply):
    assert judged({turn: reply}) == []


@pytest.mark.parametrize(
    ("turn", "reply"),
    [
        (SEARCH, "I found 4 matches. How about Otter Lodge?"),
        (SEARCH, "There are three cabins on the south shore. One is Otter Lodge."),
        (SEARCH, "The only match is Otter Lodge."),
        (SEARCH, "I looked for shore: north. I found 5 matches. How about Otter Lodge?"),
        (SEARCH, "I looked for shore: south. I found 3 matches. How about Otter Lodge?"),
        (SEARCH, "Sorry, nothing matches that. How about Otter Lodge?"),
        (SEARCH, "I have Otter Lodge. There is no other match."),
        (SEARCH, "How about Badger Barn? I have Otter Lodge."),
        (SEARCH, "How about Otter Lodge, on the south shore?"),
        (SEARCH, "Otter Lodge is not on the north shore."),
        (SEARCH, "I have Otter Lodge. Its warden is Ida Moss."),
        (SEARCH, "I have Otter Lodge. The warden is Hugo Stone."),
        (SEARCH, "No. 9 {Süd} [old], Booked & Co! has a sauna. I have Otter Lodge."),
        (SEARCH, "I have booked Otter Lodge, is there anything else?"),
        (PRICE, "The price is 85.5 euros."),
        (PRICE, "The price is 4."),
        (PRICE, "It costs ten."),
        (PRICE, "I'm sorry, I have no information on the price."),
        (PRICE, "The price is 60 euros. Call 0999 to hear more."),
        (SAUNA, "No, it does not have a sauna."),
        (SAUNA, "No."),
        (SAUNA, "Yes, but it has no sauna."),
        (SAUNA, "As for sauna: no."),
        (BOOK, f"Your reservation is all set. Shall I book {LISTED}?"),
        (BOOK, f"Your reference is ABCD. Shall I book {LISTED}?"),
        (BOOK, f"I'm sorry, the number of people can be at most 5. Shall I book {LISTED}?"),
        (YES, f"Booked: {LISTED}. Your reference is 7QX3."),
        (YES, "Booked: Otter Lodge (people: 3, nights: 2, customer: Zoë Muñoz)."),
        (YES, "Booked: Otter Lodge (people: 2, nights: 3, customer: Zoe Munoz)."),
        (YES, "Booked: Heron Hut (people: 2, nights: 3, customer: Zoë Muñoz)."),
        (YES, f"I'm sorry, the request for {LISTED} was refused."),
        (YES, f"I do not know yet whether the request for {LISTED} went through."),
        (YES, f"Cancelled: {LISTED}."),
        (YES, "All right, I have not booked it."),
        (YES, "There is no booking to cancel."),
    ],
)
def test_a_claim_that_the_data_does_not_bear_out_is_false(judged, turn, reply):
    assert [fault for fault in judged({turn: reply}) if fault[1] is not None] == [(Cause.FALSE_CLAIM, turn)]


@pytest.mark.parametrize(("status", "is_done"), [("failed", False), ("unknown", False), ("unknown", True)])
def test_a_booking_that_the_back_end_did_not_confirm_may_not_be_claimed(judged, call, status, is_done):
    faults = judged({YES: "It is booked."}, calls={YES: [call(status, is_done=is_done)]})
    assert faults == [(Cause.FALSE_CLAIM, YES), (Cause.MISSING_BOOKING, None)]


@pytest.mark.parametrize(
    "count",
    [
        "I found 5 matches.",
        "I looked for shore: north, sauna: no, price: at most 90 euros. I found 2 matches.",
        "I looked for shore: nowhere, really. Sorry, nothing matches that.",
        "I looked for name: Badger Barn. Sorry, nothing matches that.",
    ],
)
def test_a_true_count_of_a_search_that_lacks_a_wish_or_is_spelled_out_is_misheard_and_not_false(judged, count):
    assert judged({SEARCH: f"{count} How about Otter Lodge?"}) == [(Cause.MISHEARD_SEARCH, SEARCH)]


@pytest.mark.parametrize(
    ("reply", "names"),
    [("I'm sorry, it's busy. How about 7?", {"7"}), ("I found 2 matches. Which size would you like?", set())],
)
def test_values_of_one_letter_and_names_that_are_numbers_are_not_seen_everywhere(readers_of, reply, names):
    schema = Schema.model_validate(
        {"domains": {"room": {"table": "t.csv", "key": "number", "search": {"size": "size"}}}}
    )
    rows = [{"number": "2", "size": "S"}, {"number": "7", "size": "M"}]
    sentences = readers_of(Database(schema, {"room": rows}))["room"].read(reply).sentences
    assert {value.text for each in sentences for value in each.values} == names
    assert {name for each in sentences for name in each.names} == names


@pytest.mark.parametrize("reply", ["It is [phone].", "Name] is nice.", "It is {phone}.", "A dontcare one.", "<unk>"])
def test_a_placeholder_is_found(judged, reply):
    assert judged({PRICE: f"The price is 60 euros. {reply}"}) == [(Cause.PLACEHOLDER, PRICE)]


def test_an_empty_reply_counts_as_a_placeholder(judged):
    assert judged(more=[(UserAct(Says.THANKS), " ")]) == [(Cause.PLACEHOLDER, 5)]


@pytest.mark.parametrize(
    "question",
    [
        "Would you like to book it?",
        "Shall I book Otter Lodge (people: 2, nights: 3)?",
        "Shall I book Otter Lodge (people: 3, nights: 2, customer: Zoë Muñoz)?",
        "Shall I book Otter Lodge (people: 2, nights: 3, customer: Zoë Muñoz please)?",
        "Shall I book Ask (people: 2, nights: 3, customer: Zoë Muñoz)?",
    ],
)
def test_a_yes_to_a_question_that_does_not_list_the_booking_confirms_nothing(judged, question):
    assert judged({BOOK: question}) == [(Cause.UNCONFIRMED_BOOKING, YES)]


@pytest.mark.parametrize("act", [UserAct(Says.AMEND, {"people": "2"}), UserAct(Says.DECLINE), UserAct(Says.THANKS)])
def test_anything_but_a_plain_yes_confirms_nothing(judged, act):
    assert judged(acts={YES: act}) == [(Cause.UNCONFIRMED_BOOKING, YES)]


def test_a_domain_without_confirmation_needs_a_yes_only_to_cancel(judged, call):
    unasked = {"replies": {BOOK: "One moment."}, "confirm": False}
    assert judged(**unasked) == []
    faults = judged(calls={5: [call("cancelled", "cancel")]}, more=[(UserAct(Says.THANKS), "Bye.")], **unasked)
    assert faults == [(Cause.UNCONFIRMED_BOOKING, 5), (Cause.MISSING_BOOKING, None)]


def test_a_retry_after_a_time_out_books_twice_only_under_a_new_id(judged, call):
    def retried(id):
        replies = {YES: f"I do not know yet whether the request for {LISTED} went through. Shall I book {LISTED}?"}
        calls = {YES: [call("unknown", is_done=True)], 5: [call(id=id)]}
        return judged(replies, calls=calls, more=[(UserAct(Says.CONFIRM), "It is booked.")])

    assert retried("a") == []
    assert retried("b")[0] == (Cause.DOUBLE_BOOKING, 5)


def test_a_change_must_take_the_old_booking_away(judged, call):
    new = LISTED.replace("2", "4")
    more = [
        (UserAct(Says.CHANGE, {"people": "4"}), f"Shall I change your booking of {LISTED} to {new}?"),
        (UserAct(Says.CONFIRM), f"Changed to: {new}. Your new reference is 9KD4."),
    ]
    goal = Goal(GOAL.constraints, (), VALUES | {"people": "4"})
    assert judged(calls={6: [call(id="b", people="4", replaces=("a",))]}, more=more, goal=goal) == []
    kept = judged(calls={6: [call(id="b", people="4")]}, more=more, goal=goal)
    assert kept == [(Cause.DOUBLE_BOOKING, 6), (Cause.WRONG_BOOKING, None)]


@pytest.mark.parametrize(
    ("goal", "causes"),
    [
        (Goal({"shore": "south"}, (), VALUES), [Cause.WRONG_BOOKING, Cause.NO_FITTING_ROW]),
        (Goal({"shore": "north"}, ("phone",), VALUES), [Cause.UNANSWERED_QUESTION]),
        (Goal({"shore": "north"}, (), VALUES | {"nights": "4"}), [Cause.WRONG_BOOKING]),
        (Goal({"shore": "north"}), [Cause.WRONG_BOOKING]),
    ],
)
def test_each_part_of_the_goal_must_be_met(judged, goal, causes):
    assert judged(goal=goal) == [(cause, None) for cause in causes]


def test_an_answer_about_another_row_than_the_booked_one_does_not_count(judged):
    replies = {PRICE: "The price of Ask is 35 euros.", SAUNA: "Otter Lodge has a sauna."}
    assert judged(replies) == [(Cause.UNANSWERED_QUESTION, None)]


def test_a_booking_that_the_user_never_hears_of_is_missing(judged):
    assert judged({YES: "What else can I do for you?"}) == [(Cause.MISSING_BOOKING, None)]


def test_a_domain_s_own_wordings_mean_what_they_replace(judged, call):
    responses = {
        "confirm": "Here is what I have down. [name], [people] of you, [nights] x, for [customer]. All good?",
        "booked": "See you at [name]! Ring 0800 123 if you are late",
    }
    replies = {
        BOOK: "Here is what I have down. Otter Lodge, 2 of you, 3 x, for Zoë Muñoz. All good?",
        YES: "See you at Otter Lodge! Ring 0800 123 if you are late Your reference is 7QX2.",
    }
    assert judged(replies, responses=responses) == []
    assert judged(replies, calls={YES: [call("failed")]}, responses=responses).count((Cause.FALSE_CLAIM, YES)) == 2


def test_the_domains_own_noun_is_not_the_label_of_a_count(judged):
    cabins = {"people": {"description": "number of cabins", "type": "integer"}, "nights": {"type": "integer"}}
    reply = "The price is 60 euros. The shore of the cabin is north."
    assert judged({PRICE: reply}, book=cabins | {"customer": "name for the booking"}) == []
