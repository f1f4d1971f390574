import pytest

from pptod.errors import InputError
from pptod.schema import read_schema

BOOK = "book: {date: {type: date}, time: {type: time}, people: {type: integer}, nights: {type: integer}}"


@pytest.fixture
def read(tmp_path):
    def read_domain(*keys):
        (tmp_path / "domain.yaml").write_text(f"domains: {{hut: {{table: huts.csv, key: name, {', '.join(keys)}}}}}")
        return read_schema(tmp_path / "domain.yaml").domains["hut"]

    return read_domain


def test_a_plain_capacity_counts_people_per_day_and_time(read):
    hut = read(BOOK, "capacity: 12", "search: {day: weekday, opens: {type: time}}")
    assert (hut.capacity.places, hut.counted, hut.occasion) == (12, "people", ("day", "date", "time"))


def test_nights_are_no_places_and_a_date_of_birth_is_no_occasion(read):
    hut = read("book: {nights: {type: integer}, born: {type: date}}", "capacity: 3")
    assert (hut.counted, hut.occasion) == (None, ())


def test_a_capacity_column_is_read_whether_or_not_it_has_a_slot(read):
    assert read(BOOK, "capacity: Beds").columns["Beds"].type == "integer"
    hut = read(BOOK, "capacity: No. of beds", "inform: {beds: {column: no. of beds}}")
    assert (hut.capacity_column, list(hut.columns)) == ("beds", ["name", "beds"])


def test_a_saved_schema_does_not_hold_its_back_end(read):
    hut = read(BOOK, "backend: {webhook: 'https://shop.example/hooks/8f3a'}")
    assert hut.model_dump(mode="json", exclude_defaults=True)["backend"] == "withheld"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["search: {area: area}", "search: {beds: beds}"], "line 1: .*'search' is given twice"),
        (["inform: [area, beds]"], "at domains.hut.inform: expected keys with their values"),
        (["search: {area: {synonyms: {top: summit}}}"], "at domains.hut.search.area.synonyms.top: expected a list"),
        ([BOOK, "capacity: -1"], "at domains.hut.capacity.places: give a whole number"),
        ([BOOK, "capacity: 2.5"], "give a whole number"),
        (["capacity: 4"], "need `book`"),
        (["book: {adults: {type: integer}, children: {type: integer}}", "capacity: 4"], "adults, children, bookings"),
        ([BOOK, "capacity: {places: 4, counts: time}"], "must be one of: people, nights, bookings"),
        ([BOOK, "capacity: {places: 4, per: [hour]}"], "takes only these slots: date, time"),
        ([BOOK, "backend: {}"], "either `function` or `webhook`"),
        ([BOOK, "backend: {webhok: x}"], "at domains.hut.backend.webhok: unknown key"),
        ([BOOK, "backend: {function: book}"], "function: file.py:name"),
        ([BOOK, "backend: {webhook: x, headers: {X-Api-Key: abc}}"], "'X-Api-Key' holds a secret"),
        (["responses: {bye: Ciao}"], "no sentence 'bye'. Use one of: .*goodbye"),
        (["responses: {goodbye: ''}"], "is empty"),
        (["responses: {request.colour: Which}"], "names no slot"),
        (["responses: {no_match: 'No [name]'}"], "no placeholder. Its placeholders: none"),
        ([BOOK, "responses: {booked: 'Done: {reference}'}"], r"Its placeholders: \[booking\] \[reference\]"),
        ([BOOK, "responses: {confirm: 'Book [name] for [people]?'}"], r"must hold \[booking\]"),
    ],
)
def test_a_mistake_is_named_with_its_mend(read, keys, message):
    with pytest.raises(InputError, match=message):
        read(*keys)
