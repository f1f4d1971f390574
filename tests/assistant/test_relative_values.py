import pytest

BOOK = {"people": {"description": "number of people", "type": "integer"}}


@pytest.fixture
def offered(talk):
    talk("An inn with parking", "inn: parking = yes | |", "How about [name]?")
    talk("Any parking is fine", "inn: parking = dontcare | |", "How about [name]?")
    assert talk.session.thread("inn").offer["price"] == "85.5"
    return talk


@pytest.mark.parametrize("text", ["Anything cheaper?", "That's too expensive", "Something less expensive, please"])
@pytest.mark.parametrize("update", ["inn: | |", ": | | off topic", "inn: price = cheaper | |", "inn: | | another"])
def test_cheaper_offers_the_next_price_down(offered, text, update):
    turn = offered(text, update)
    assert turn.state["inn"]["price"] == "60"
    assert "Copper Kettle" in turn.response
    assert offered.session.misunderstood == 0


def test_nothing_is_cheaper_than_the_cheapest(offered):
    assert [offered("Anything cheaper?").matches for _ in range(3)] == [2, 1, 0]


@pytest.mark.parametrize("text", ["Is it cheaper on Sundays?", "That's not too expensive", "Which is cheaper?"])
def test_talk_of_prices_sets_no_bound(offered, text):
    assert "price" not in offered(text).state["inn"]


def test_a_figure_is_taken_as_it_is(offered):
    assert offered("Cheaper than 50", "inn: price = 50 | |").state["inn"]["price"] == "50"


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Add one more person", "5"),
        ("2 fewer guests", "2"),
        ("We are two people less", "2"),
        ("1 person more or less", "1"),
    ],
)
def test_a_party_is_counted_on_from_the_state(talk_with, text, people):
    talk = talk_with(book=BOOK)
    talk("Book Gull House for 4", "inn: name = gull house; people = 4 | | book")
    assert talk(text, "inn: people = 1 | |").state["inn"]["people"] == people


def test_one_more_person_changes_the_standing_booking(talk_with):
    talk = talk_with(book=BOOK)
    talk("Book Gull House for 4", "inn: name = gull house; people = 4 | | book")
    talk("yes")
    talk("Add one more person", "inn: people = 1 | |")
    talk("yes")
    first, second = talk.backend.requests
    assert (second.values["people"], second.replaces) == ("5", (first.id,))


def test_a_fresh_start_keeps_no_bound_from_the_old_offer(offered):
    assert offered("Too expensive, let's start over", "inn: | | restart").state == {}
