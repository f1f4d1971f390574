import pytest

from pptod.assistant import Assistant
from pptod.database import Database

SIGHT = {
    "table": "sights.csv",
    "key": "title",
    "search": {"area": "part of town", "kind": "kind of sight"},
    "book": {"time": {"type": "time"}, "people": {"description": "number of people", "type": "integer"}},
}
SIGHTS = [
    {"title": "Old Lamp", "area": "south", "kind": "lighthouse"},
    {"title": "Net Loft", "area": "north", "kind": "museum"},
]
CAB = {"book": {"start": "place of pick-up", "end": "place to go to", "people": SIGHT["book"]["people"]}}


@pytest.fixture
def talk(talk_with):
    """Gull House, in the north, was offered. The state holds neither its name nor its area."""
    talk = talk_with(others={"sight": SIGHT, "cab": CAB})
    talk.assistant = Assistant(talk.model, Database(talk.schema, {"inn": talk.rows, "sight": SIGHTS}), talk.backend)
    talk("An inn with parking", "inn: parking = yes | |", "How about [name]?")
    return talk


@pytest.mark.parametrize(
    "text",
    [
        "A sight in the same area",
        "Any sights near the inn?",
        "The same part of town",
        "A sight nearby",
        "A sight close to Gull House",
    ],
)
@pytest.mark.parametrize("update", ["sight: | |", "sight: area = south | |", "sight: area = the same | |"])
def test_a_shared_value_comes_from_the_other_domains_row(talk, text, update):
    assert talk(text, update).state["sight"] == {"area": "north"}


@pytest.mark.parametrize(
    ("text", "update", "values"),
    [
        ("A sight, not in the same area", "sight: | |", None),
        ("A sight near the south pier", "sight: area = south | |", {"area": "south"}),
        ("The same kind of sight", "sight: | |", None),
        ("A sight near the station", "sight: | |", None),
        ("Any sights close to my office?", "sight: | |", None),
    ],
)
def test_a_value_that_is_denied_spelt_out_or_unknown_is_not_shared(talk, text, update, values):
    assert talk(text, update).state.get("sight") == values


@pytest.mark.parametrize("text", ["Is it near the inn?", "Is that in the same area as the inn?"])
def test_asking_whether_a_row_is_near_leaves_the_search_alone(talk, text):
    talk("A sight in the south", "sight: area = south | |", "How about [title]?")
    assert talk(text, "sight: | |").state["sight"] == {"area": "south"}


@pytest.mark.parametrize("text", ["A table under the same name", "A table in the same area"])
def test_a_slot_that_only_shares_its_name_with_another_domains_gets_nothing(talk_with, text):
    area = {"description": "seating area", "values": ["terrace", "bar"]}
    talk = talk_with(others={"table": {"book": {"name": "who is coming", "area": area}}})
    talk("An inn with parking", "inn: parking = yes | |", "How about [name]?")
    assert "table" not in talk(text, "table: | |").state


def test_a_booking_lends_its_values_after_they_have_left_the_state(talk):
    talk("Book the Old Lamp for 4 at 10:00", "sight: title = old lamp; people = 4; time = 10:00 | | book")
    assert talk("Yes", "sight: | | yes").booking.status == "confirmed"
    assert talk("A cab for the same group", "cab: | |").state["cab"] == {"people": "4"}


def test_the_same_value_as_before_is_the_domains_own(talk):
    talk("A sight in the south", "sight: area = south | |")
    assert talk("A museum in the same area", "sight: kind = museum | |").state["sight"]["area"] == "south"


@pytest.mark.parametrize(
    ("text", "update", "values"),
    [
        ("A cab from the inn to the lighthouse", "", {"start": "Gull House", "end": "Old Lamp"}),
        ("To the inn from the sight", "start = gull house; end = inn", {"start": "Old Lamp", "end": "Gull House"}),
        ("A cab between the two, leaving the inn", "", {"start": "Gull House", "end": "Old Lamp"}),
        ("A cab from my inn", "", {"start": "Gull House"}),
        ("From the inn to the station", "end = station", {"start": "Gull House", "end": "station"}),
        ("From the inn on Quay Road", "start = inn on quay road", {"start": "inn on Quay Road"}),
        ("From the inn to my house", "", {"start": "Gull House"}),
        ("From the inn to the station", "end = train station", {"start": "Gull House", "end": "train station"}),
        ("From the inn, for both of us", "", {"start": "Gull House"}),
        ("From the inn, between 5 and 6", "", {"start": "Gull House"}),
        ("From the pier next to the inn", "start = pier", {"start": "pier"}),
    ],
)
def test_a_journeys_ends_may_be_the_rows_of_other_domains(talk, text, update, values):
    talk("A lighthouse", "sight: kind = lighthouse | |", "How about [title]?")
    assert talk(text, f"cab: {update} | |").state["cab"] == values


def test_an_end_that_the_tracker_only_repeats_stays(talk):
    talk("A lighthouse", "sight: kind = lighthouse | |", "How about [title]?")
    talk("A cab to the pier", "cab: end = pier | |")
    assert talk("From the inn", "cab: end = pier | |").state["cab"] == {"start": "Gull House", "end": "pier"}


@pytest.mark.parametrize("text", ["I'm looking for the Old Lamp", "Where is Old Lamp?", "Tell me about old lamp"])
@pytest.mark.parametrize(
    "update", ["sight: | |", "sight: kind = lamp | |", "inn: name = old lamp | |", ": | | off topic"]
)
def test_a_row_that_the_user_brings_up_is_found_in_its_own_domain(talk, text, update):
    turn = talk(text, update)
    assert (turn.domain, turn.state) == ("sight", {"inn": {"parking": "yes"}, "sight": {"title": "Old Lamp"}})


@pytest.mark.parametrize(
    ("text", "update"),
    [
        ("I'm not looking for Old Lamp", "sight: | |"),
        ("I'm looking for something like Old Lamp", "sight: | |"),
        ("Find Old Lamp and pick 2 of us up there", "cab: start = old lamp; people = 2 | |"),
    ],
)
def test_a_row_that_is_only_mentioned_is_not_taken_up(talk, text, update):
    assert not talk(text, update).state.get("sight")


@pytest.mark.parametrize(("people", "values"), [("2", {"people": "2"}), ("24", {})])
def test_only_a_whole_figure_is_part_of_a_rows_name(talk_with, people, values):
    talk = talk_with(book={"people": {"description": "number of people", "type": "integer"}})
    talk.use([talk.rows[0] | {"name": "Studio 24"}])
    turn = talk("I'm looking for Studio 24, for 2 of us", f"inn: people = {people} | |")
    assert turn.state == {"inn": {"name": "Studio 24", **values}}


@pytest.mark.parametrize(
    ("text", "update", "arrival"),
    [
        ("A cab, in time for my reservation", "cab: | |", "15:00"),
        ("A cab at 14:00 for my reservation", "cab: leave = 14:00 | |", None),
        ("A cab, please", "cab: | |", None),
    ],
)
def test_a_journey_arrives_in_time_for_a_booking(talk_with, text, update, arrival):
    times = {"leave": {"type": "time"}, "arrive": {"type": "time"}}
    talk = talk_with(others={"cab": {"book": CAB["book"] | times}})
    talk("Gull House at 15:00", "inn: name = gull house; time = 15:00 | | book")
    assert talk(text, update).state.get("cab", {}).get("arrive") == arrival


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("I hear good things of the Old Lamp", {"sight": {"title": "Old Lamp"}}),
        ("An inn by the Old Lamp", {"inn": {"name": "Old Lamp"}}),
    ],
)
def test_a_row_that_was_filed_in_another_domain_goes_to_its_own(talk, text, state):
    talk.session.state = {}
    assert talk(text, "inn: name = old lamp | |").state == state
