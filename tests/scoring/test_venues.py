import pytest

from pptod.scoring.venues import Venues

VENUES = Venues(
    {
        "restaurant": [
            {"name": "the pickled heron", "food": "modern nordic", "area": "west"},
            {"name": "saffron yard", "food": "nordic", "area": "east"},
            {"name": "bramble", "food": "peruvian"},
        ],
        "attraction": [{"type": "park"}, {"type": "mutliple sports"}],
        "train": [
            {"id": "TR1", "day": "monday", "leave": "09:00", "arrive": "09:51"},
            {"id": "TR2", "day": "monday", "leave": "10:00", "arrive": "10:51"},
            {"id": "TR1", "day": "friday", "leave": "23:30", "arrive": "24:07"},
        ],
    }
)


@pytest.mark.parametrize(
    ("constraints", "rows"),
    [
        ({}, "012"),
        ({"food": "nordic"}, "01"),  # a part of the cell is enough
        ({"name": "pickled heren"}, "0"),  # 12 of 13 letters
        ({"name": "brimble"}, ""),  # 6 of 7 letters
        ({"name": ""}, ""),
        ({"area": "east"}, "12"),  # an empty cell fits
        ({"area": "eas"}, "2"),
        ({"name": "saffron yard", "area": "west"}, ""),
        ({"area": "do n't care", "people": "4"}, "012"),
    ],
)
def test_names_and_foods_match_fuzzily_and_the_rest_exactly(constraints, rows):
    assert VENUES.find("restaurant", constraints) == set(rows)


@pytest.mark.parametrize(
    ("constraints", "trains"),
    [
        ({"arrive": "10:15"}, {"TR1"}),
        ({"arrive": "9:51"}, {"TR1"}),
        ({"leave": "10:00", "day": "monday"}, {"TR2"}),
        ({"arrive": "23:59", "day": "friday"}, set()),
        ({"arrive": "whenever"}, set()),
        ({"leave": "whenever"}, {"TR1", "TR2"}),
    ],
)
def test_times_are_inclusive_bounds_and_an_unreadable_one_is_midnight(constraints, trains):
    assert VENUES.find("train", constraints) == trains


@pytest.mark.parametrize("spelling", ["multiple sports", "mutliple sports"])
def test_the_publishers_misspelt_type_is_found_by_either_spelling(spelling):
    assert VENUES.find("attraction", {"type": spelling}) == {"1"}
