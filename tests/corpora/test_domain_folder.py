import json

import pytest

from pptod.checkpoint import MANIFEST
from pptod.corpora import domain_folder
from pptod.corpora.replies import BOOKING_REFERENCE, STRAY_FIGURE
from pptod.dialogue import Task
from pptod.errors import InputError
from pptod.prompting import Prompter, load_prompt_set
from pptod.training.examples import turn_examples
from pptod.training.recipe import Recipe
from pptod.training.run import train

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


def test_figures_become_placeholders_however_the_reply_writes_them(folder):
    turn = read_turn(folder, {"boat": {"from": "19:00"}}, "I have two boats from 7pm.")
    assert turn.template == "I have [count] boats from [from]."


@pytest.mark.parametrize(
    ("reply", "skip"), [("The deposit is 40.", STRAY_FIGURE), ("Booked, your reference is QX41Z.", BOOKING_REFERENCE)]
)
def test_a_reply_with_a_fact_from_elsewhere_stays_as_history_and_is_counted(folder, reply, skip):
    turn = read_turn(folder, {"boat": {"hull": "Steel"}}, reply)
    assert (turn.reply, turn.template, turn.state) == (reply, None, {"boat": {"hull": "Steel"}})
    corpus = domain_folder.read(folder)
    assert len(list(corpus.dialogues("train"))) == 1
    assert corpus.skipped == {skip.reason: 1}


def test_the_tracker_learns_to_copy_the_users_own_words_for_a_time(folder):
    said = [{"role": "user", "content": "From half past ten, please.", "state": {"boat": {"from": "10:30"}}}]
    (folder / "dialogues.jsonl").write_text(json.dumps({"messages": said}))
    (dialogue,) = domain_folder.read(folder).dialogues("train")
    assert dialogue.turns[0].said == {"from": "half past ten"}


def test_intents_are_read_beside_the_logs_whatever_the_case_of_their_names(folder):
    (folder / "Dialogues.jsonl").write_text(json.dumps({"messages": [{"role": "user", "content": "A boat."}]}))
    (folder / "Intents.CSV").write_text("Text;Label\nWhen do you open?;hours\nIs it sunny;\n")
    corpus = domain_folder.read(folder)
    turns = [(turn.user, turn.intent) for dialogue in corpus.dialogues("train") for turn in dialogue.turns]
    assert sorted(turns) == [("A boat.", None), ("When do you open?", "hours")]
    assert corpus.skipped == {"a text without a label": 1}


def test_an_exported_conversation_trains_only_its_correction(folder, t5_tokenizer):
    correction = {"previous_state": {"boat": {"hull": "steel"}}, "state": {"boat": {"hull": "steel", "cabin": True}}}
    said = [
        {"role": "user", "content": "A steel boat."},
        {"role": "assistant", "content": "Try Dab.", "weight": 0},
        {"role": "user", "content": "With a cabin.", **correction},
        {"role": "assistant", "content": "Sorry?", "weight": 0},
    ]
    (folder / "dialogues.jsonl").write_text(json.dumps({"messages": said}))
    corpus = domain_folder.read(folder)
    prompter = Prompter(load_prompt_set("compact"), t5_tokenizer.backend_tokenizer, corpus.schema)
    unlabelled, (example,) = turn_examples(next(corpus.dialogues("train")), corpus, prompter, tuple(Task))
    prompt, target = (t5_tokenizer.decode(list(tokens)) for tokens in (example.prompt.input, example.target))
    assert (unlabelled, example.task) == ([], Task.DST)
    assert "steel" in prompt.lower()
    assert "cabin" in target and "hull" not in target


def test_a_file_without_domains_is_refused(folder):
    (folder / "domain.yaml").write_text("domains: {}")
    with pytest.raises(InputError, match="has no domain"):
        domain_folder.read(folder)


def test_fine_tuning_mixes_logs_and_intents_with_generated_dialogues(folder, tiny_t5, tmp_path_factory):
    read_turn(folder, {"boat": {"hull": "steel"}}, "The deposit is 40.")
    (folder / "intents.csv").write_text("text,label\nWhen do you open?,hours\nWhere do I park?,parking\n")
    output = tmp_path_factory.mktemp("runs") / "boats"
    sizes = {"max_steps": 1, "generated_dialogues": 4, "evaluations": 1, "select_by": "loss"}
    report = train(Recipe(data=[folder], output=output, backbone=str(tiny_t5), **sizes))
    assert report["skipped"] == {folder.name: {STRAY_FIGURE.reason: 1}}
    manifest = json.loads((output / MANIFEST).read_text())
    assert (manifest["tasks"], manifest["intents"]) == (list(Task), ["hours", "parking"])
