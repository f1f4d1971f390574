import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pptod.dialogue import Act, Move, Update, difference
from pptod.prompting import Amount, Context, Facts
from pptod.prompting.bracketed import Bracketed
from pptod.prompting.delimited import Delimited
from pptod.schema import Schema

SCHEMA = Schema.model_validate(
    {
        "domains": {
            "cafe": {
                "key": "name",
                "search": {"area": "", "price_band": ""},
                "inform": {"phone": ""},
                "book": {"time": ""},
            },
            "Ferry_2": {"search": {"to": "", "time": ""}},
        }
    }
)
TRAPS = ["none", "dontcare", '"', ";", "|", "=", ":", " ", "\n", "[cafe]", "cafe:", "time", "price_band", "to", "Zoë"]
values = st.text() | st.lists(st.sampled_from(TRAPS), max_size=5).map("".join)
states = st.fixed_dictionaries(
    {},
    optional={
        name: st.dictionaries(st.sampled_from(list(domain.tracked)), values, min_size=1)
        for name, domain in SCHEMA.domains.items()
    },
)
EMPTY = Context(("hello",))


@pytest.mark.parametrize("kind", [Delimited, Bracketed])
@settings(derandomize=True, max_examples=300, deadline=None)
@given(before=states, after=states, domain=st.sampled_from(["", *SCHEMA.domains]))
def test_render_then_parse_returns_any_state(kind, before, after, domain):
    notation = kind(SCHEMA)
    text, _ = notation.write_update(Update(domain, difference(before, after)), before)
    assert notation.read_update(text, Context(("hello",), before)).apply(before) == after
    assert not notation.faults


def test_an_update_holds_the_domain_the_changes_the_questions_and_the_moves():
    update = Update(
        "cafe", {"Ferry_2": {"to": "Oban"}, "cafe": {"price_band": "low", "name": None}}, ("phone",), (Move.YES,)
    )
    text, is_whole = Delimited(SCHEMA).write_update(update, {})
    assert (text, is_whole) == ("cafe: price band = low; name = none; ferry 2: to = Oban | phone | yes", True)
    assert Delimited(SCHEMA).read_update(text, EMPTY) == update


def test_a_target_stops_at_the_first_missing_label():
    update = Update("cafe", {"cafe": {"area": "west"}}, asked=None, moves=None)
    assert Delimited(SCHEMA).write_update(update, {}) == ("cafe: area = west |", False)


def test_the_valid_part_of_a_bad_update_is_kept_and_the_rest_counted():
    notation = Delimited(SCHEMA)
    update = notation.read_update("  cafe :area=  west ;colour = red; zoo: area = east|phone , fax| dance,yes", EMPTY)
    assert update == Update("cafe", {"cafe": {"area": "west"}}, ("phone",), (Move.YES,))
    assert notation.faults == {"unknown slot": 3, "unknown domain": 1, "unknown move": 1}


@pytest.mark.parametrize(
    ("kind", "text"), [(Delimited, "cafe: area = west; name = the gol"), (Bracketed, "[cafe] area west name the gol")]
)
def test_a_value_that_was_cut_off_is_not_kept_and_the_old_state_is(kind, text):
    before = {"Ferry_2": {"to": "oban"}}
    update = kind(SCHEMA).read_update(text, Context(("hello",), before), cut_off=True)
    assert update.apply(before) == {"Ferry_2": {"to": "oban"}, "cafe": {"area": "west"}}


def test_the_papers_notation_quotes_only_a_value_that_holds_a_slot_name():
    state = {"cafe": {"area": "old town", "name": "tea time"}}
    assert Bracketed(SCHEMA).write_state(state) == '[cafe] area old town name "tea time"'


def test_the_papers_active_domain_is_the_one_that_changed():
    context = Context(("hello",), {"cafe": {"area": "West"}, "Ferry_2": {"to": "Oban"}}, topic="Ferry_2")
    notation = Bracketed(SCHEMA)
    assert notation.read_update("[cafe] area east [ferry_2] to oban", context).domain == "cafe"
    assert notation.read_update("[cafe] area west [ferry_2] to oban", context).domain == "Ferry_2"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (Delimited, "inform name, price band; request time"),
        (Bracketed, "[cafe] [inform] name price_band [request] time"),
    ],
)
def test_acts_are_written_and_read(kind, text):
    acts = (Act("cafe", "inform", ("name", "price_band")), Act("cafe", "request", ("time",)))
    assert kind(SCHEMA).write_acts(acts) == text
    assert kind(SCHEMA).read_acts(text, "cafe") == acts


@pytest.mark.parametrize(
    ("kind", "text"), [(Delimited, "It is [price band]."), (Bracketed, "It is [value_price band].")]
)
def test_placeholders_are_written_and_read(kind, text):
    assert kind(SCHEMA).write_template("It is [price_band].") == text
    assert kind(SCHEMA).read_template(text, "cafe") == "It is [price_band]."


def test_the_database_input_carries_the_rows_answers():
    facts = Facts("cafe", Amount.FEW, answers={"phone": "", "terrace": "no"}, missing=("time",))
    assert Delimited(SCHEMA).write_facts(facts) == "cafe, few, new; asked phone, terrace no; needs time"
    assert Bracketed(SCHEMA).write_facts(facts) == "[db_2]"
    assert Bracketed(SCHEMA).write_facts(Facts("cafe")) == "[db_nores]"
