import json
import re
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from pptod.assistant import Assistant, DialogueModel
from pptod.assistant.model import Understanding
from pptod.checkpoint import Manifest, read_checkpoint
from pptod.corpora import open_corpus, share_tables
from pptod.dialogue import Dialogue, Task, Turn, Update
from pptod.errors import InputError
from pptod.prompting import Prompter, load_prompt_set
from pptod.schema import Domain, Schema, Slot
from pptod.training.run import train
from pptod.training.self_labelling import Timetable, self_labelled
from pptod.training.splits import awaits_states, choose_splits
from pptod.training.trainer import Trainer


class Scripted(DialogueModel):
    def __init__(self, prompter, script):
        super().__init__(prompter, None, Manifest(tasks=(Task.DST,), intents=(), vocabulary=()))
        self.script = script

    def understand(self, contexts, memories):
        read = (self.script[context.history[-1]] for context in contexts)
        return [Understanding(None, Update("workshop", {"workshop": values}), sureness=p) for values, p in read]


@pytest.fixture
def label(workshops, t5_tokenizer):
    corpus = open_corpus(workshops)
    prompter = Prompter(load_prompt_set("compact"), t5_tokenizer.backend_tokenizer, corpus.schema)

    def run(script, reply="I see."):
        dialogue = Dialogue("log", tuple(Turn(text, reply) for text in script))
        [labelled] = self_labelled(Assistant(Scripted(prompter, script), corpus.database), [dialogue])
        return labelled.turns

    return run


def test_a_doubted_turn_stays_as_history_and_the_next_starts_from_its_state(label):
    doubted, sure = label({"pottery": ({"craft": "pottery"}, 0.3), "for three people": ({"people": "three"}, 0.9)})
    assert doubted.state is None
    assert sure.previous == {"workshop": {"craft": "pottery"}}
    assert sure.state == {"workshop": {"craft": "pottery", "people": "3"}}
    assert sure.said == {"people": "three"}


def test_turns_that_change_nothing_do_not_crowd_out_the_others(label):
    turns = label({"hm": ({}, 0.98), "well": ({}, 0.99), "so": ({}, 0.99), "pottery": ({"craft": "pottery"}, 0.5)})
    assert [turn.state is not None for turn in turns] == [False, True, True, True]


@pytest.mark.parametrize(
    ("message", "reply", "is_learnt"),
    [
        ("pottery", "How about Mugs with Character?", True),
        ("pottery for 3", "I see.", False),
        ("pottery", "How about {other}?", False),
        ("pottery", "How about {other}, or Mugs with Character?", True),
    ],
)
def test_a_sure_turn_is_not_learnt_if_the_log_itself_disputes_it(label, workshops, message, reply, is_learnt):
    other = next(row["title"] for row in open_corpus(workshops).database.rows("workshop") if row["craft"] != "pottery")
    [turn] = label({message: ({"craft": "pottery"}, 0.99)}, reply.format(other=other))
    assert (turn.state is not None) == is_learnt


@pytest.mark.parametrize(
    ("epoch_steps", "turns", "rows", "start", "lengthened"),
    [(40, 20_000, 12, 160, 800), (3000, 20_000, 4, 240, 800), (40, 160, 2, 160, 407)],
)
def test_logs_get_a_share_by_their_size_once_the_labels_have_been_learnt(epoch_steps, turns, rows, start, lengthened):
    timetable = Timetable(epoch_steps, batch_size=16, turns=turns, most=0.75)
    assert (timetable.rows, timetable.start(400), timetable.lengthened(400)) == (rows, start, lengthened)


@pytest.mark.parametrize(("epoch_steps", "cycles"), [(40, [range(160), range(160, 400)]), (61, [range(400)] * 2)])
def test_the_model_settles_before_it_labels_only_if_the_labels_have_had_their_epochs(epoch_steps, cycles):
    timetable = Timetable(epoch_steps, batch_size=16, turns=20_000, most=0.75)
    assert [timetable.cycle(number, 400) for number in (159, 160)] == cycles


def test_a_timed_run_leaves_time_for_labelling_and_for_dropout():
    # Labelling costs 0.4 * 1,600 / 16 = 40 steps, and dropout in the last 200 another 34.
    assert Timetable(50, batch_size=16, turns=1600, most=0.75).shortened(400, processes=1) == 400 * 400 // 474


def test_a_settled_model_learns_its_own_labels_under_dropout(recipe, workshops, logs, monkeypatch):
    rates, real = [], Trainer.step

    def step(self, *arguments):
        rates.append(self.t5.encoder.dropout.p)
        return real(self, *arguments)

    monkeypatch.setattr(Trainer, "step", step)
    train(recipe(data=[workshops, logs], max_steps=30, batch_size=8, generated_dialogues=2))
    assert (rates[0], rates[-1]) == (0.0, 0.1)


@pytest.fixture
def logs(tmp_path, workshops):
    titles = [row["title"] for row in open_corpus(workshops).database.rows("workshop")]
    said = [("user", "Anything for my niece, number {1}?"), ("assistant", "Crikey, {0} is marvellous.")]
    lines = [
        {"messages": [{"role": role, "content": text.format(title, number)} for role, text in said]}
        for number, title in enumerate(titles[:10])
    ]
    (tmp_path / "logs.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return tmp_path / "logs.jsonl"


def spy_on_steps(monkeypatch, tokenizer, stop=None):
    seen, real = {}, Trainer.step

    def step(self, rows, number, rate):
        if number == stop:
            raise KeyboardInterrupt
        seen[number] = sum("niece" in tokenizer.decode(row["input"]) for row in rows)
        return real(self, rows, number, rate)

    monkeypatch.setattr(Trainer, "step", step)
    return seen


def test_logs_join_the_later_steps_and_a_resumed_run_keeps_their_labels(recipe, workshops, logs, t5_tokenizer):
    unbroken, broken = (recipe(name, data=[workshops, logs], max_steps=10, evaluations=5) for name in "ab")
    with pytest.MonkeyPatch.context() as patch:
        seen = spy_on_steps(patch, t5_tokenizer)
        train(unbroken)
    assert list(seen.values()) == [0] * 6 + [1] * 4
    assert set(t5_tokenizer.encode("marvellous")) <= set(read_checkpoint(unbroken.output).manifest.vocabulary)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        spy_on_steps(patch, t5_tokenizer, stop=9)
        train(broken)
    train(broken)
    one, other = (load_file(each.output / "model.safetensors") for each in (unbroken, broken))
    assert all(torch.equal(one[name], other[name]) for name in one)


def test_a_fraction_leaves_unlabelled_logs_whole(workshops, logs):
    corpora = share_tables([open_corpus(workshops), open_corpus(logs)])
    labelled, whole = choose_splits(corpora, fraction=0.2, generated=50, seed=0, shots=None, excluded=())
    assert (len(list(labelled.dialogues("train"))), len(list(whole.dialogues("train")))) == (9, 10)


def test_logs_with_intents_are_labelled_data_to_share_with_dev_and_to_thin(workshops, logs):
    lines = [json.loads(line) for line in logs.read_text().splitlines()]
    for line in lines:
        line["messages"].append({"role": "user", "content": "Thanks", "intent": "thank"})
    logs.write_text("\n".join(map(json.dumps, lines)))
    corpora = share_tables([open_corpus(workshops), open_corpus(logs)])
    _, chosen = choose_splits(corpora, fraction=0.5, generated=5, seed=0, shots=None, excluded=(), dev_share=0.4)
    assert [len(list(chosen.dialogues(split))) for split in ("train", "dev")] == [3, 2]


def test_a_schema_with_no_slot_to_track_awaits_no_states(logs):
    corpus = replace(open_corpus(logs), schema=Schema(domains={"shop": Domain(inform={"hours": Slot()})}))
    assert not awaits_states(corpus, next(corpus.dialogues("train")))


def test_messages_that_a_turn_would_refuse_are_counted_and_do_not_stop_the_run(recipe, workshops, logs):
    broken = [("Hi\0", "Hello"), ("Hi \ud83d", "Hello"), ("Hi " * 2000, "Hello"), ("Hi there", "Hello \ud83d\0")]
    with logs.open("a") as file:
        for user, reply in broken:
            messages = [{"role": "user", "content": user}, {"role": "assistant", "content": reply}]
            print("\n" + json.dumps({"messages": [*messages, {"role": "user", "content": "Bye"}]}), file=file)
    report = train(recipe(data=[workshops, logs], max_steps=30, batch_size=2, generated_dialogues=2))
    assert list(report["skipped"]["logs"].values()) == [3]


def test_a_run_does_not_resume_on_logs_that_were_reworded(recipe, workshops, logs, t5_tokenizer, monkeypatch):
    settings = recipe(data=[workshops, logs], evaluations=6, generated_dialogues=2)
    spy_on_steps(monkeypatch, t5_tokenizer, stop=1)
    with pytest.raises(KeyboardInterrupt):
        train(settings)
    monkeypatch.undo()
    logs.write_text(logs.read_text().replace("niece", "uncle"))
    with pytest.raises(InputError, match="have changed"):
        train(settings)


def test_logs_that_nothing_labels_are_refused_with_the_reason(recipe, workshops, logs):
    with pytest.raises(InputError, match="--self-labelled above 0"):
        train(recipe(data=[workshops, logs], self_labelled=0, generated_dialogues=2))


def test_a_log_that_takes_no_tables_is_said_to_be_learnt_as_written(recipe, workshops, logs, capsys):
    logs.write_text(re.sub(r"Crikey.*?marvellous", "Hello", logs.read_text()))
    train(recipe(data=[workshops, logs], max_steps=1, generated_dialogues=2))
    assert "logs names too few rows" in capsys.readouterr().err


def test_logs_without_any_labels_to_learn_from_are_refused(recipe, workshops, logs, tmp_path):
    folder = shutil.copytree(workshops, tmp_path / "shop")
    shutil.copy(logs, folder / "dialogues.jsonl")
    with pytest.raises(InputError, match="cannot learn to label shop"):
        train(recipe(data=[folder], generated_dialogues=0))
