from pptod.corpora.multiwoz import benchmark
from pptod.dialogue import Goal


def test_goals_use_the_states_slot_names_and_a_booking_asks_for_its_reference():
    goal = {
        "train": {"info": {"leaveAt": "08:00"}, "reqt": ["trainID"], "book": {"people": "3", "invalid": True}},
        "hotel": {},
        "topic": {"train": False},
        "message": ["Find a train"],
    }
    assert benchmark.goals({"goal": goal}) == {"train": Goal({"leave": "08:00"}, ("id", "reference"), {"people": "3"})}


def test_a_reference_replaces_spans_once_and_rejoins_contractions():
    spans = [
        ["Hotel-Inform", "Area", "dontcare", 7, 7],
        ["Hotel-Inform", "Name", "Otter Inn", 2, 3],
        ["Hotel-Inform", "Type", "Inn", 3, 3],
        ["Hotel-Inform", "Choice", "2", 5, 5],
    ]
    turn = {"text": "I 'd Otter Inn , two left anywhere .", "span_info": spans}
    assert benchmark.reference(turn) == "I'd [name] , [count] left anywhere ."


def test_in_text_as_typed_a_span_is_found_by_its_value():
    spans = [["Booking-Book", "Stay", "2", 8, 8], ["Booking-Book", "Ref", "QX7", 12, 12]]
    turn = {"text": "That's 2 guests, and it's 2 nights. Quote QX7.", "span_info": spans}
    assert benchmark.reference(turn) == "That's 2 guests, and it's [stay] nights. Quote [reference]."


def test_booked_domains_are_those_with_a_booking_in_the_metadata():
    metadata = {"hotel": {"book": {"booked": [{"reference": "QX7"}]}}, "train": {"book": {"booked": []}}}
    assert benchmark.booked({"metadata": metadata}) == ("hotel",)


def test_absent_labels_give_nothing():
    assert (benchmark.goals({}), benchmark.reference({"text": "Hi"}), benchmark.booked({})) == ({}, None, ())
