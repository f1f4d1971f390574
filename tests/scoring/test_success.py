import pytest

from pptod.dialogue import Goal
from pptod.scoring.success import Reply, answers, estimated_domains, informs
from pptod.scoring.venues import Venues

VENUES = Venues(
    {
        "hotel": [
            {"name": "otter inn", "area": "north", "stars": "2"},
            {"name": "quince court", "area": "north", "stars": "4"},
            {"name": "tern rooms", "area": "south", "stars": "4"},
        ],
        "train": [{"id": "TR1", "day": "monday"}, {"id": "TR2", "day": "friday"}],
    }
)


def reply(text, domain="hotel", booked=(), **values):
    return Reply(text, {domain: values}, [domain], booked)


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        ([reply("NAME", area="north")], True),
        ([reply("NAME", area="north", stars="4")], True),
        ([reply("NAME", stars="4")], False),  # one of the two is in the south
        ([reply("there are COUNT", area="north")], False),
        ([reply("NAME", area="north", stars="5")], False),
        ([reply("NAME", area="south"), reply("NAME", area="north")], True),
        ([reply("NAME", area="north"), reply("NAME", area="south")], False),
        ([reply("NAME", area="north"), reply("NAME")], True),  # the first offer still fits
        ([reply("NAME", area="north"), Reply("NAME", {}, ["hotel"], ())], False),
        ([Reply("NAME", {"hotel": {"area": "north"}}, ["train"], ())], False),
    ],
)
def test_inform_needs_every_venue_of_the_standing_offer_to_fit_the_goal(replies, expected):
    assert informs("hotel", Goal({"area": "north"}), replies, VENUES) is expected


def test_a_goal_that_names_its_venue_or_wants_a_taxi_needs_no_offer():
    assert informs("hotel", Goal({"name": "otter inn"}), [], VENUES)
    assert informs("taxi", Goal({"leave": "10:00"}), [], VENUES)


def test_a_train_needs_an_id_only_if_asked_but_a_wrong_one_always_fails():
    assert informs("train", Goal({"day": "monday"}), [], VENUES)
    assert not informs("train", Goal({"day": "monday"}, ("id",)), [], VENUES)
    assert informs("train", Goal({"day": "monday"}, ("id",)), [reply("TRAINID", "train", day="monday")], VENUES)
    assert not informs("train", Goal({"day": "monday"}), [reply("TRAINID", "train", day="friday")], VENUES)


def test_success_needs_each_counted_request_answered_in_its_own_domain():
    goal = Goal({}, ("phone", "postcode", "stars"))
    assert answers("hotel", goal, [reply("PHONE"), reply("POST")])
    assert not answers("hotel", goal, [reply("PHONE"), reply("POST", "restaurant")])


def test_a_reference_counts_only_once_the_domain_is_booked():
    goal = Goal({}, ("reference",))
    assert answers("hotel", goal, [reply("REFERENCE", booked=["hotel"])])
    assert not answers("hotel", goal, [reply("REFERENCE", booked=["train"]), reply("done", booked=["hotel"])])


def test_the_active_domain_follows_changes_of_state():
    hotel = {"hotel": {"area": "north"}}
    three = hotel | {"taxi": {"leave": "10:00"}, "train": {"day": "monday", "people": "2"}}
    both_change = three | {"taxi": {"leave": "11:00"}, "train": {"day": "friday", "people": "2"}}
    domains = estimated_domains([{}, hotel, hotel, three, three, three, both_change])
    assert list(domains) == [(), ("hotel",), ("hotel",), ("train",), ("taxi",), ("taxi",), ("taxi",)]
