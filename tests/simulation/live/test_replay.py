import json
import re

import pytest

from pptod.assistant import Assistant
from pptod.dialogue import difference
from pptod.errors import InputError
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.live import read_examples, replay


def user(text, **labels):
    return {"role": "user", "content": text, **labels}


@pytest.fixture
def played(perfect, lake, tmp_path):
    """The mismatches of one conversation, whose messages the tracker hears as `acts`."""

    class Real:
        def __getattr__(self, name):
            pytest.fail(f"the back end's {name} was used")

    def run(messages, *acts, domain="cabin"):
        (tmp_path / "tests.jsonl").write_text(json.dumps({"messages": messages}))
        assistant = perfect(lake())
        assistant.model.meant.extend(Message(domain, (act,)) for act in acts)
        live = Assistant(assistant.model, assistant.database, Real())
        [mismatches] = replay(live, read_examples(tmp_path / "tests.jsonl"))
        return [(each.turn, each.label, each.expected, each.got) for each in mismatches]

    return run


def test_a_wrong_a_missing_and_a_surplus_value_and_a_wrong_intent_are_each_named(played):
    expected = {"cabin": {"shore": "south", "sauna": True}}
    messages = [user("Hello"), user("North, for 50", state=expected, intent="search")]
    assert set(played(messages, UserAct(Says.HELLO), UserAct(Says.SEARCH, {"shore": "north", "price": "50"}))) == {
        (2, "cabin.shore", "south", "north"),
        (2, "cabin.sauna", "yes", None),
        (2, "cabin.price", None, "50"),
        (2, "intent", "search", None),
    }


def test_an_empty_state_is_an_expectation_too(played):
    assert played([user("North", state={})], UserAct(Says.SEARCH, {"shore": "north"})) != []


def test_expected_values_may_be_written_as_people_say_them_and_nothing_is_booked(played):
    state = {"ferry": {"date": "tomorrow", "time": "7pm", "bicycle": False}}
    order = UserAct(Says.ORDER, {"date": "2031-05-15", "time": "19:00", "bicycle": "no"})
    messages = [user("Tomorrow at 7pm, no bicycle", state=state), user("Yes", state=state)]
    assert played(messages, order, UserAct(Says.CONFIRM), domain="ferry") == []


def test_a_reply_in_the_file_stands_for_the_assistant_s_own(played):
    messages = [
        user("North"),
        {"role": "assistant", "content": "How about St. Anne's Rest?"},
        user("Book that one", state={"cabin": {"shore": "north", "name": "st. anne's rest"}}),
    ]
    assert played(messages, UserAct(Says.SEARCH, {"shore": "north"}), UserAct(Says.BOOK)) == []


@pytest.mark.parametrize(
    ("message", "error"),
    [
        (user("North"), "line 1: nothing is expected"),
        (user("North " * 2000, state={}), "line 1, turn 1: the message"),
        (user("North", state={"cabin": {"side": "north"}}), "line 1, turn 1: the state of 'cabin' cannot hold 'side'"),
        (user("Cheap", state={"cabin": {"price": "low"}}), "line 1, turn 1: 'low' is not a value of 'price'"),
    ],
)
def test_an_example_that_could_not_fail_or_not_pass_is_refused(played, message, error):
    with pytest.raises(InputError, match=error):
        played([message])


def test_a_tracker_that_hears_right_passes_each_example_s_own_tests(perfect, example):
    folder, database = example
    assistant = perfect(database)
    for each in read_examples(folder / "tests.jsonl"):
        before = {}
        for turn in each.dialogue.turns:
            name, values = next(iter(difference(before, turn.state).items()), ("", {}))
            assistant.model.meant.append(Message(name, (UserAct(Says.INFORM, values),)))
            before = turn.state
        assert replay(assistant, [each]) == [[]]


def test_the_tutorial_shows_the_bike_example_as_it_is(pytestconfig):
    tutorial, folder = pytestconfig.rootpath / "docs" / "tutorial.md", pytestconfig.rootpath / "examples" / "bikes"
    blocks = dict(re.findall(r"```(yaml|json)\n(.*?)```", tutorial.read_text(encoding="utf-8"), re.DOTALL))
    assert blocks["yaml"] == (folder / "domain.yaml").read_text(encoding="utf-8")
    assert blocks["json"] in (folder / "tests.jsonl").read_text(encoding="utf-8")
