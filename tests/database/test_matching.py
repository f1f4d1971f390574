import pytest

from pptod.database import Database
from pptod.schema import Schema

ODD = "Café {Süd}, Bar; & Grill"
DINERS = [
    (ODD, "german", "west"),
    ("The Pewter Jug", "indian", "west"),
    ("Larkspur Guest House", "south indian", "Harbour"),
    ("Harbour Lights", "portuguese", "Harbour"),
    ("Blue Heron Inn", "iceland", "west"),
    ("Blue Heron Cellar", "australian", "west"),
    ("Platform 12345", "german", "west"),
    ("Annex A", "german", "west"),
    ("C++ Canteen", "german", "west"),
    ("C# Canteen", "german", "west"),
    ("王伟", "german", "west"),
    ("王薇", "german", "west"),
    ("Saint Anne's Fish & Chips", "guesthouse", "centre"),
    ("Fig Diner", "gallery", "New York"),
    ("Lola's Tapas Bar", "tapas bar", "centre"),
]
SCHEMA = Schema(
    domains={
        "diner": {
            "key": "name",
            "search": {"food": {"synonyms": {"German": ["bavarian"]}}, "area": "area"},
            "book": {
                "cost": {"values": ["cheap", "moderate"]},
                "guest": "name",
                "time": {"type": "time"},
                "budget": {"type": "number"},
                "day": {"values": ["Tuesday", "Wednesday"]},
            },
        },
        "taxi": {"book": {"to": "destination"}},
    }
)


@pytest.fixture(scope="module")
def database():
    return Database(SCHEMA, {"diner": [dict(zip(("name", "food", "area"), row, strict=True)) for row in DINERS]})


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [
        ("name", "dontcare", "dontcare"),
        ("time", "7pm", "19:00"),
        ("day", "wendesday", "Wednesday"),
        ("name", "cafe (sud), bar; & grill", ODD),
        ("name", "pewter jug", "The Pewter Jug"),
        ("name", "the harbour lights", "Harbour Lights"),
        ("name", "larkspur guesthouse", "Larkspur Guest House"),
        ("name", "the larkspur", "Larkspur Guest House"),
        ("name", "pewter jug diner", "The Pewter Jug"),
        ("name", "petwer jug", "The Pewter Jug"),
        ("food", "portugese", "portuguese"),
        ("food", "bavarian", "german"),
        ("food", "bavarien food", "german"),
        ("food", "german cuisine", "german"),
        ("food", "galleries", "gallery"),
        ("food", "guest houses", "guesthouse"),
        ("food", "tapas", "tapas bar"),
        ("area", "harbor", "Harbour"),
        ("area", "the western part of town", "west"),
        ("area", "center", "centre"),
        ("area", "central", "centre"),
        ("area", "anywhere", "dontcare"),
        ("area", "the downtown area", "centre"),
        ("cost", "affordable", "cheap"),
        ("cost", "moderately priced", "moderate"),
        ("cost", "the cheapest", "cheap"),
        ("name", "larkspurr", "Larkspur Guest House"),
        ("name", "the larkspur diner", "Larkspur Guest House"),
        ("name", "st annes fish and chips", "Saint Anne's Fish & Chips"),
        ("name", "fig", "Fig Diner"),
    ],
)
def test_a_value_takes_the_known_spelling(database, slot, text, value):
    assert database.match("diner", slot, text, []) == value


@pytest.mark.parametrize(
    ("slot", "text"),
    [
        ("food", "north indian"),
        ("food", "ireland"),
        ("food", "austrian"),
        ("food", "south"),
        ("food", "not german"),
        ("food", "food"),
        ("area", "york"),
        ("area", "north west"),
        ("cost", "not cheap"),
        ("cost", "pricey"),
        ("name", "the diner"),
        ("name", "pewter diner"),
        ("name", "tapas bar diner"),
        ("area", "east"),
        ("name", "blue heron"),
        ("name", "harbour"),
        ("name", "the pewter mug"),
        ("name", "platform 1234"),
        ("name", "annex b"),
        ("name", "larkspur tavern"),
        ("name", "?"),
        ("time", "teatime"),
    ],
)
def test_an_unknown_value_never_becomes_another(database, slot, text):
    assert database.match("diner", slot, text, [f"I want {text}, please"]) == text


@pytest.mark.parametrize(
    ("text", "typed"),
    [("c++ canteen", "C++ Canteen"), ("c# canteen", "C# Canteen"), ("wangwei", "王伟"), ("wangwei", "王薇")],
)
def test_names_that_fold_alike_stay_reachable(database, text, typed):
    assert database.match("diner", "name", text, [f"Take {typed.lower()}."]) == typed
    assert [row["name"] for row in database.lookup("diner", {"name": typed}).rows] == [typed]
    assert database.mentions("diner", f"Try {typed}!") == [("name", typed)]


@pytest.mark.parametrize(
    ("text", "utterance", "typed"),
    [
        ("zoe munoz", "Book it for Zoë Muñoz.", "Zoë Muñoz"),
        ("zoe", "It is Zoe\u0308, thanks", "Zoe\u0308"),
        ("wangwei", "我叫王伟。", "王伟"),
        ("acme (north", "for Acme {North}, please", "Acme {North}"),
        ("(script>", "call me <script> then", "<script>"),
        ("jo bo ray", 'for Jo Bo "Ray".', 'Jo Bo "Ray"'),
        ("+44 1632 960", "on +44 1632 960.", "+44 1632 960"),
        ("kowalcyk", "It's for Kowalczyk (two of us)", "Kowalczyk"),
        ("ann", "Joanne is planning it", "ann"),
        ("tim", "for Tom", "tim"),
        ("st agnes of rome lane", "to Saint Agnes of Rome Lane", "st agnes of rome lane"),
    ],
)
def test_free_text_is_kept_as_typed(database, text, utterance, typed):
    assert database.match("diner", "guest", text, [utterance]) == typed


def test_the_message_tells_apart_the_rows_that_a_partial_copy_fits(database):
    assert database.match("diner", "name", "blue heron", ["The Blue Heron Inn, please"]) == "Blue Heron Inn"


def test_an_everyday_word_stands_for_no_name_and_for_neither_of_two_values():
    schema = Schema(domains={"van": {"key": "name", "search": {"rate": "rate"}}})
    database = Database(schema, {"van": [{"name": "Large", "rate": "cheap"}, {"name": "Tiny", "rate": "budget"}]})
    assert [database.match("van", "rate", text, []) for text in ("affordable", "budget")] == ["affordable", "budget"]
    assert database.match("van", "name", "big", []) == "big"


def test_the_latest_faithful_copy_wins(database):
    assert database.match("diner", "guest", "renee", ["for RENEE", "no, Renée", "not Renes"]) == "Renée"


def test_a_mangled_number_is_typed_from_the_utterance(database):
    assert database.match("diner", "budget", "y1,200", ["up to ¥1,200 each"]) == "1200"


def test_free_text_without_a_table_takes_a_rows_name_only_when_close(database):
    texts = ["pewter jug", "larkspurr guest house", "larkspur"]
    values = [database.match("taxi", "to", text, ["To Larkspur"]) for text in texts]
    assert values == ["The Pewter Jug", "Larkspur Guest House", "Larkspur"]


def test_mentions_are_whole_words_in_order_and_the_longest_wins(database):
    text = f"Westward, HARBOUR LIGHTS serves south-indian food by the harbour; {ODD} does not."
    assert database.mentions("diner", text) == [
        ("name", "Harbour Lights"),
        ("food", "south indian"),
        ("area", "Harbour"),
        ("name", ODD),
    ]
