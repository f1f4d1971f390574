import json

import pytest

from pptod.corpora import domain_folder
from pptod.errors import InputError

DOMAIN = """
domains:
  boat:
    table: boats.csv
    key: name
    search:
      hull: kind of hull
      cabin: {type: boolean}
    inform:
      berth: where it lies
    book:
      from: {type: time}
      day: {values: [saturday, sunday]}
      customer: name for the booking
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "domain.yaml").write_text(DOMAIN)
    (tmp_path / "boats.csv").write_text("name,hull,cabin,berth\nGrey Heron,Timber,no,East Quay\nDab,Steel,yes,Lock\n")
    return tmp_path


def read_turn(folder, state, reply="Fine."):
    said = [{"role": "user", "content": "A boat.", "state": state}, {"role": "assistant", "content": reply}]
    (folder / "dialogues.jsonl").write_text(json.dumps({"messages": said}))
    (dialogue,) = domain_folder.read(folder).dialogues("train")
    return dialogue.turns[0]


@pytest.mark.parametrize("name", ["", "domain.yaml"])
def test_a_schema_and_a_table_are_enough(folder, name):
    assert domain_folder.recognises(folder / name)
    corpus = domain_folder.read(folder / name)
    assert (corpus.name, corpus.card, dict(corpus.splits)) == (folder.name, "domain", {})
    assert corpus.database.lookup("boat", {"cabin": "yes"}).matches == 1


def test_states_take_the_spelling_of_the_schema_and_the_table(folder):
    written = {"hull": "timber", "cabin": "dontcare", "from": "7pm", "day": "Sunday", "customer": "Åsa Nyström"}
    assert read_turn(folder, {"boat": written}).state == {
        "boat": {"hull": "Timber", "cabin": "dontcare", "from": "19:00", "day": "sunday", "customer": "Åsa Nyström"}
    }


@pytest.mark.parametrize("state", [None, {"boat": {"cabin": "no"}}])
def test_the_tables_values_become_placeholders_and_a_plain_no_does_not(folder, state):
    turn = read_turn(folder, state, "The grey heron at East Quay has no cabin.")
    assert turn.template == "The [name] at [berth] has no cabin."


@pytest.mark.parametrize(
    ("state", "complaint"),
    [
        ({"ship": {"hull": "Steel"}}, "no domain 'ship'. Use: boat"),
        ({"boat": {"berth": "Lock"}}, "cannot hold 'berth'"),
        ({"boat": {"from": "soonish"}}, "'soonish' is not a value of 'from'. Give a value of type time"),
        ({"boat": {"day": "monday"}}, "one of: saturday, sunday"),
    ],
)
def test_a_state_that_the_schema_has_no_room_for_is_refused(folder, state, complaint):
    with pytest.raises(InputError, match=f"dialogues.jsonl, line 1, turn 1: .*{complaint}"):
        read_turn(folder, state)


def test_a_file_without_domains_is_refused(folder):
    (folder / "domain.yaml").write_text("domains: {}")
    with pytest.raises(InputError, match="has no domain"):
        domain_folder.read(folder)
