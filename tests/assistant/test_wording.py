import pytest

REQUEST = ("Book Gull House at 18:00 for Ana", "inn: name = gull house; time = 18:00; customer = ana | | book")


@pytest.mark.parametrize(
    ("unit", "template", "response"),
    [
        ("euros", "", "The price is 85.5 euros."),
        ("euros", "It costs [price].", "It costs 85.5 euros."),
        ("euros", "It costs [price] euros.", "It costs 85.5 euros."),
        ("£", "It costs [price].", "It costs £85.50."),
    ],
)
def test_a_unit_is_said_once(talk_with, unit, template, response):
    talk = talk_with(search={"price": {"description": "price in euros", "type": "number", "unit": unit}})
    talk("Gull House", "inn: name = gull house | |", "I have [name].")
    assert talk("How much?", "inn: | price |", template).response == response


def test_a_domain_words_its_own_bookings(talk_with):
    talk = talk_with(
        responses={"confirm": "[name] at [time] for [customer], at [price]?", "booked": "See you! Quote [reference]."}
    )
    assert talk(*REQUEST).response == "Gull House at 18:00 for Ana, at 85.5?"
    turn = talk("Yes", "inn: | | yes")
    assert turn.response == f"See you! Quote {turn.booking.reference}."


def test_a_wording_that_needs_an_empty_cell_gives_way_to_the_default(talk_with):
    talk = talk_with(responses={"confirm": "Book [booking], phone [phone]?"})
    assert talk(*REQUEST).response == "Shall I book Gull House (time: 18:00, customer: Ana)?"


@pytest.mark.parametrize(
    ("key", "message", "template", "ending"),
    [
        ("request.time", ("Book Gull House", "inn: name = gull house | | book"), "What time?", "Ours."),
        ("no_match", ("East", "inn: area = east | |"), "There are no inns in the [area]. Else?", "Ours. Else?"),
        ("answer_yes", ("Parking at Gull House?", "inn: name = gull house | parking |"), "Yes, it does.", "Ours."),
        ("goodbye", ("Thanks", "inn: | | thanks"), "Have a nice day.", "Ours."),
        ("abilities", ("Who won?", "none: | | off topic"), "", "help with that. Ours."),
        ("handoff", ("Get me your boss", "none: | | human"), "", "Ours."),
    ],
)
def test_a_fixed_wording_takes_the_place_of_the_models_and_the_default(talk_with, key, message, template, ending):
    assert talk_with(responses={key: "Ours."})(*message, template).response.endswith(ending)
