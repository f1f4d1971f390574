import pytest

TOUR = {
    "description": "boat tours",
    "book": {
        "date": {"description": "date", "type": "date"},
        "time": {"description": "start time", "type": "time", "min": "9am"},
        "people": {"description": "number of people", "type": "integer", "max": "8"},
    },
}


@pytest.fixture
def tour(talk_with, store, monkeypatch):
    monkeypatch.setenv("PPTOD_NOW", "2031-05-09T12:00")  # a Friday
    talk = talk_with(store, others={"tour": TOUR})

    def give(**values):
        pairs = "; ".join(f"{slot} = {value}" for slot, value in values.items())
        return talk(f"A tour: {', '.join(values.values())}", f"tour: {pairs} | | book")

    talk.give = give
    return talk


@pytest.mark.parametrize(
    ("values", "slot", "response"),
    [
        ({"date": "2031-05-08"}, "date", "Thursday 8 May 2031 is in the past. What is the date?"),
        ({"date": "2031-05-09", "time": "11:59"}, "time", "11:59 is in the past. What is the start time?"),
        ({"time": "8:30 am"}, "time", "the start time cannot be before 09:00. What is the start time?"),
        ({"people": "9"}, "people", "the number of people must be between 1 and 8. What is the number of people?"),
        ({"people": "0"}, "people", "the number of people must be between 1 and 8. What is the number of people?"),
    ],
)
def test_a_value_past_a_limit_is_refused_with_the_reason_and_the_rest_is_kept(tour, values, slot, response):
    turn = tour.give(**{"date": "2031-05-10", "time": "14:00", "people": "2"} | values)
    assert turn.response == f"I'm sorry, {response}"
    assert turn.state["tour"].keys() == {"date", "time", "people"} - {slot}


def test_a_domain_without_a_table_books_at_its_bounds_beside_another(tour):
    tour("An inn in the north", "inn: area = north | |")
    turn = tour.give(date="2031-05-09", time="12:00", people="8")
    assert turn.response == "Shall I book tour (date: Friday 9 May 2031, time: 12:00, people: 8)?"
    assert tour("Yes", "tour: | | yes").booking.status == "confirmed"
    assert tour("Thanks", "tour: | | thanks").state == {"inn": {"area": "north"}}


def test_a_refused_value_gives_way_to_the_one_before(tour):
    tour.give(people="2")
    assert tour.give(people="9").state == {"tour": {"people": "2"}}


def test_a_time_that_passes_before_the_yes_is_not_booked(tour, monkeypatch):
    tour.give(date="2031-05-09", time="12:05", people="2")
    monkeypatch.setenv("PPTOD_NOW", "2031-05-09T12:06")
    turn = tour("Yes", "tour: | | yes")
    assert (turn.booking, turn.response) == (None, "I'm sorry, 12:05 is in the past. What is the start time?")


@pytest.mark.parametrize("slot", [{"description": "date of birth"}, {"description": "date of purchase", "past": True}])
def test_some_dates_lie_in_the_past(talk_with, slot):
    talk = talk_with(book={"date": {"type": "date", **slot}})
    assert talk("1990-02-03", "inn: date = 1990-02-03 | |").state == {"inn": {"date": "1990-02-03"}}


def test_a_row_whose_date_has_passed_is_not_booked(talk_with):
    talk = talk_with(search={"date": {"type": "date"}}, inform={}, book={"customer": "name"})
    talk.use([{"name": "Regatta", "date": "2001-06-02"}])
    turn = talk("Book the Regatta for Ana", "inn: name = regatta; customer = ana | | book")
    assert turn.response.startswith("I'm sorry, Saturday 2 June 2001 is in the past.")
