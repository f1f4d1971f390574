import pytest

from pptod.corpora.multiwoz.facts import FactFinder
from pptod.corpora.multiwoz.labels import SCHEMA, Exchange, read_acts
from pptod.corpora.multiwoz.text import detokenise
from pptod.corpora.multiwoz.turns import derive_turns
from pptod.database import Database

TABLES = {
    "hotel": [{"name": "heron lodge", "type": "guesthouse", "address": "4 reed walk"}, {"name": "x", "type": "hotel"}],
    "restaurant": [{"name": "the copper pot", "food": "thai", "address": "9 Kiln Row"}],
    "attraction": [{"name": "clock tower", "type": "museum"}],
    "train": [{"trainID": "TR0001", "departure": "ely", "destination": "cambridge"}],
}
TABLES["train"].append({"trainID": "TR0002", "departure": "cambridge", "destination": "ely"})


@pytest.fixture(scope="module")
def finder():
    return FactFinder(Database(SCHEMA, TABLES))


def template(finder, domain, reply, values=None, **acts):
    labels = read_acts({f"{domain}-inform": [(slot, each) for slot, said in acts.items() for each in said.split("+")]})
    (turn,) = derive_turns([Exchange("Well?", reply, {domain: values} if values else {}, None, labels)], finder)
    return turn.template


@pytest.mark.parametrize(
    ("domain", "reply", "expected"),
    [
        ("hotel", "The Heron Lodge, 4 Reed Walk, has 4 stars.", "[name], [address], has [stars] stars."),
        ("hotel", "Ring 01223 000111 or write to CB1 9ZZ.", "Ring [phone] or write to [postcode]."),
        ("hotel", "It is moderately priced, with free wifi.", "It is [pricerange], with free wifi."),
        ("restaurant", "Copper Pot does Thai food in the town centre.", "[name] does [food] food in the [area]."),
        ("restaurant", "Quote QQ12ZZ34. We wait 15 minutes.", "Quote [reference]. We wait 15 minutes."),
        ("restaurant", "A table for two on Friday at 7 pm?", "A table for [people] on [day] at [time]?"),
        ("attraction", "Feel free to go, as entry is free.", "Feel free to go, as entry is [price]."),
        ("train", "TR0001 costs 4.40 pounds for 17 minutes.", "[id] costs [price] for [duration]."),
        ("train", "It leaves at 9:05 and gets in at 09:22.", "It leaves at [leave] and gets in at [arrive]."),
        ("train", "From Ely to Cambridge, every hour.", "From [departure] to [destination], every hour."),
        ("train", "Thanks for trying Cambridge TownInfo.", "Thanks for trying Cambridge TownInfo."),
        ("taxi", "A red Audi takes you to the Clock Tower.", "A [car] takes you to the [destination]."),
    ],
)
def test_facts_that_the_annotators_missed_become_placeholders(finder, domain, reply, expected):
    assert template(finder, domain, reply) == expected


def test_equal_numbers_each_get_their_own_slot_and_a_time_stays_whole(finder):
    assert (
        template(finder, "hotel", "2 people for 2 nights", People="2", Stay="2") == "[people] people for [stay] nights"
    )
    assert template(finder, "train", "12 seats from 12:20", People="12", Leave="12:20") == "[people] seats from [leave]"


def test_an_address_labelled_in_parts_is_one_placeholder(finder):
    assert template(finder, "hotel", "Go to Unit 3, Mill Yard.", Addr="Unit 3+Mill Yard") == "Go to [address]."


def test_a_plural_keeps_its_ending_and_a_vague_count_becomes_the_count(finder):
    reply = "We have several guest houses, and several of them are quiet."
    expected = "We have [count] [type]s, and several of them are quiet."
    assert template(finder, "hotel", reply, Choice="several", Type="guest houses") == expected


def test_labels_on_words_that_are_no_values_are_ignored(finder):
    reply = "The earliest one goes every hour."
    assert template(finder, "train", reply, Choice="one", Id="earliest", Leave="every hour") == reply


def test_a_choice_between_all_types_stays_in_words(finder):
    reply = "Shall it be a hotel or a guesthouse?"
    assert template(finder, "hotel", reply, Type="hotel+guesthouse") == reply


def test_a_wish_that_no_row_meets_is_a_placeholder_too(finder):
    assert template(finder, "restaurant", "Nobody cooks Martian.", {"food": "martian"}) == "Nobody cooks [food]."


def test_a_total_is_reworded_since_a_row_holds_the_fare(finder):
    assert template(finder, "train", "Your total comes to 13.2 GBP.") == "Your total comes to [price] per ticket."


@pytest.mark.parametrize(
    ("domain", "reply", "acts"),
    [
        ("train", "They run every 2 hours.", {}),
        ("train", "Heron Lodge is near the station.", {}),
        ("hotel", "I see 9 places, 3 with a garden.", {"Choice": "9+3"}),
        ("attraction", "They ask no fee.", {}),
    ],
    ids=["a figure with no slot", "another domain's slot", "two counts", "a price in words"],
)
def test_a_reply_that_would_be_false_when_filled_has_no_template(finder, domain, reply, acts):
    assert template(finder, domain, reply, **acts) is None


@pytest.mark.parametrize(
    ("tokenised", "typed"),
    [
        ("I do n't know ,  it 's 4.40 pounds .", "I don't know, it's 4.40 pounds."),
        ("We can not go ( yet ) at 17:30 ! \n Code : AB", "We cannot go (yet) at 17:30! Code: AB"),
        ("A moderately - priced inn - at 15 - 17 Reed Walk", "A moderately-priced inn - at 15-17 Reed Walk"),
        ("Done.Anything more? It's .5 miles.", "Done. Anything more? It's .5 miles."),
    ],
)
def test_text_reads_as_people_type(tokenised, typed):
    assert detokenise(tokenised) == typed
    assert detokenise(typed) == typed
