"""The recipe `reinforce`, on a toy in which one phrase has two readings and only the reward tells which is meant."""

import json
import shutil
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file

from pptod.assistant import Assistant, Session, load_assistant
from pptod.assistant.model import Understanding
from pptod.baselines.reinforce import course
from pptod.baselines.reinforce.critic import Episode, slip_costs
from pptod.baselines.reinforce.exploration import Lesson
from pptod.baselines.reinforce.practice import Practice, Round, slipped_turns
from pptod.baselines.reinforce.slips import Moment, Slip
from pptod.cli import main
from pptod.corpora import open_corpus
from pptod.dialogue import Goal, Move, Task, Update
from pptod.prompting import Prompter, load_prompt_set
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.live import Utterance, Verdict
from pptod.simulation.live.transcript import Exchange
from pptod.training.t5_course import T5Course
from pptod.training.trainer import Trainer

DOMAIN = """
domains:
  cabin:
    table: cabins.csv
    key: name
    search:
      shore: {description: side of the lake, values: [north, south]}
    inform:
      phone: phone number
    book:
      people: {description: number of people, type: integer}
      nights: {description: number of nights, type: integer}
  ferry:
    book:
      time: {description: time of departure, type: time}
"""
SUNNY, SHADY = "the sunny side", "somewhere cool please"
PRACTICE = "--max-steps 12 --round-dialogues 12 --lessons 4 --batch-size 1 --learning-rate 0.02"
NO_LESSONS = Round(
    episodes=[Episode(size=(1, 1, 0), slips={}, reward=19, is_success=True)], costs={}, turns_with_slips=0, lessons=[]
)


class Visitors:
    """Each says one thing and leaves. By the sunny side they mean the south."""

    domains = ("cabin",)

    def __init__(self, readers):
        pass

    def seat(self, goals, rng):
        text, shore = rng.choice([(SUNNY, "south"), (SHADY, "north")])
        said = Utterance(f"{rng.randrange(60)}: {text}", Message("cabin", (UserAct(Says.SEARCH, {"shore": shore}),)))
        return SimpleNamespace(goals={"cabin": Goal({"shore": shore})}, said=said)

    def speak(self, users, replies):
        return [None if reply else user.said for user, reply in zip(users, replies, strict=True)]


def finetune(data, backbone, output, flags):
    common = "--generated-dialogues 0 --asides 0 --evaluations 1 --dev-dialogues 1 --select-by loss --threads 1"
    paths = ["--data", data, "--backbone", backbone, "--output", output]
    return main(["finetune", *map(str, paths), *common.split(), *flags.split()])


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    """In its logs, the sunny side is mostly the north."""
    folder = tmp_path_factory.mktemp("lake")
    (folder / "domain.yaml").write_text(DOMAIN)
    (folder / "cabins.csv").write_text("name,shore,phone\nOtter Lodge,north,0111\nHeron Hut,south,0444\n")
    said = [(SUNNY, "north")] * 30 + [(SUNNY, "south")] * 6 + [(SHADY, "north")] * 24
    logs = [  # numbered, as a dialogue that repeats one of dev is dropped
        {"role": "user", "content": f"{number}: {text}", "state": {"cabin": {"shore": shore}}}
        for number, (text, shore) in enumerate(Random(0).sample(said, len(said)))
    ]
    (folder / "dialogues.jsonl").write_text("".join(json.dumps({"messages": [each]}) + "\n" for each in logs))
    return folder


@pytest.fixture(scope="module")
def start(lake, tiny_t5, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "start"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pptod.cli.train._simulation", lambda recipe: {})
        assert finetune(lake, tiny_t5, folder, "--max-steps 40 --batch-size 8 --learning-rate 0.05") == 0
    return folder


@pytest.fixture
def reinforce(lake, start, tmp_path, monkeypatch):
    monkeypatch.setattr(course, "choose_users", lambda *_: Visitors)

    def run(name, flags=PRACTICE):
        assert finetune(lake, start, tmp_path / name, f"--recipe reinforce {flags}") == 0
        return tmp_path / name

    return run


def sunny_shore(model):
    [result] = load_assistant(model).respond([(Session(), f"7: {SUNNY}")])
    return result.state["cabin"]["shore"]


def rounds(model):
    return json.loads((model / "practice.json").read_text())["rounds"]


def test_the_rewarded_reading_becomes_the_likeliest(start, reinforce):
    model = reinforce("after")
    assert (sunny_shore(start), sunny_shore(model)) == ("north", "south")
    [played] = rounds(model)
    assert played["turns_improved"] == played["turns_with_slips"] > 0
    assert played["costs"]["missed_constraint"] == pytest.approx(20, abs=2)  # the reward for success


def test_the_same_slips_teach_nothing_where_they_cost_no_reward(reinforce, monkeypatch):
    monkeypatch.setattr(Verdict, "reward", -1)
    model = reinforce("after")
    [played] = rounds(model)
    assert played["turns_with_slips"] > played["turns_improved"] == 0
    assert sunny_shore(model) == "north"


def test_a_run_that_is_stopped_within_a_round_resumes_to_the_same_weights(reinforce, monkeypatch):
    flags = f"{PRACTICE} --max-steps 4 --round-steps 2 --save-minutes 1e-9"
    whole, step = reinforce("whole", flags), Trainer.step

    def failing(trainer, rows, number, rate):
        return 1 / 0 if number == 3 else step(trainer, rows, number, rate)

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Trainer, "step", failing)
        reinforce("broken", flags)
    resumed = reinforce("broken", flags)
    assert rounds(resumed) == rounds(whole)
    torch.testing.assert_close(*(load_file(each / "model.safetensors") for each in (resumed, whole)), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("scores", "share"),
    [([(49, 14)], 1), ([(48.9, 15), (50, 13.4), (49, 13.5)], 0.5), ([(40, 15)] * 4, 0.3)],
)
def test_only_as_much_of_the_change_is_kept_as_dev_can_afford(start, reinforce, monkeypatch, capsys, scores, share):
    name, seen, waiting = "encoder.final_layer_norm.weight", [], [(50, 15), *scores]

    def measure(self, dev_dialogues):
        seen.append(self.trainer.t5.get_parameter(name).detach().clone())
        return 0.0, {"lake": dict(zip(("joint_goal_accuracy", "bleu"), waiting.pop(0), strict=True))}

    monkeypatch.setattr(T5Course, "measure", measure)
    monkeypatch.setattr(Practice, "round", lambda *_: NO_LESSONS)
    model = reinforce("after", "--max-steps 1 --learning-rate 0.1")
    before, kept = (load_file(each / "model.safetensors")[name] for each in (start, model))
    assert torch.equal(seen[0], before) and not torch.allclose(seen[1], before, atol=1e-3)
    torch.testing.assert_close(kept - before, share * (seen[1] - before))
    assert ("over its allowance" in capsys.readouterr().err) == (share == 0.3)


def test_the_checkpoint_gains_no_task_and_loses_no_word(start, lake, tmp_path, monkeypatch):
    data, before, after = shutil.copytree(lake, tmp_path / "lake"), tmp_path / "before", tmp_path / "after"
    logs = data / "dialogues.jsonl"
    logs.write_text(logs.read_text().replace('"state"', '"intent": "find", "state"'))
    manifest = json.loads((shutil.copytree(start, before) / "pptod.json").read_text())
    word = min(set(range(100)) - set(manifest["vocabulary"]))
    (before / "pptod.json").write_text(json.dumps(manifest | {"vocabulary": [*manifest["vocabulary"], word]}))
    monkeypatch.setattr(Practice, "round", lambda *_: NO_LESSONS)
    assert finetune(data, before, after, "--recipe reinforce --max-steps 1") == 0
    kept = json.loads((after / "pptod.json").read_text())
    assert kept["tasks"] == ["dst"]
    assert word in kept["vocabulary"]


def test_a_time_limit_becomes_a_number_of_steps(reinforce, monkeypatch):
    monkeypatch.setattr(course, "fit_into_minutes", lambda *_: (3, 1))
    assert len(rounds(reinforce("after", "--max-minutes 1 --round-steps 2 --round-dialogues 4"))) == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--backbone nowhere", "is no trained assistant"),
        ("--user nobody", "nobody: no such folder"),
        ("--user . --wordings {lake}", "Only the agenda user takes --wordings"),
        ("--goals {lake}", "its train split has no goals"),
        ("--tasks nlg", "Give --tasks dst too"),
        ("--lessons 0", "--lessons"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(lake, start, tmp_path, capsys, flags, message):
    assert finetune(lake, start, tmp_path / "after", f"--recipe reinforce {flags.format(lake=lake)}") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "after").exists()


def test_the_critic_tells_a_costly_slip_from_an_idle_one_and_from_a_large_goal():
    rng, episodes = Random(0), []
    for _ in range(2000):
        size = rng.randint(1, 5)
        slips = {kind: rng.randint(0, size) for kind in (Slip.WRONG_DOMAIN, Slip.INVENTED_QUESTION, Slip.MISSED_MOVE)}
        reward = 20 - 3 * size - 6 * slips[Slip.WRONG_DOMAIN] ** 0.5 + slips[Slip.MISSED_MOVE] + rng.gauss(0, 3)
        episodes.append(Episode(size=(1, size, 0), slips=slips, reward=reward, is_success=reward > 0))
    costs = slip_costs(episodes)
    assert costs[Slip.WRONG_DOMAIN] == pytest.approx(6, abs=0.6)
    assert costs[Slip.INVENTED_QUESTION] == pytest.approx(0, abs=0.6)
    assert costs[Slip.MISSED_MOVE] == 0


def test_lessons_are_drawn_by_their_share_of_the_gain():
    lessons = [Lesson(row={"input": [number]}, gain=gain) for number, gain in enumerate((1, 6, 3))]
    drawn = Round(episodes=[], costs={}, turns_with_slips=3, lessons=lessons).draw(20, (0, 0))
    assert Counter(row["input"][0] for row in drawn) == {0: 2, 1: 12, 2: 6}


BOOK = UserAct(Says.BOOK, {"people": "2"})
ASK = UserAct(Says.ASK, slots=("phone",))


@pytest.mark.parametrize(
    ("act", "update", "wanted"),
    [
        (BOOK, Update("cabin", {"cabin": {"people": "two"}}, moves=(Move.YES, Move.THANKS)), []),
        (BOOK, Update("cabin", {"cabin": {"people": "2", "name": "otter lodge", "shore": "north"}}), []),
        (BOOK, Update("cabin", {"cabin": {"people": "2", "nights": "2"}}), [Slip.INVENTED_BOOKING_VALUE]),
        (BOOK, Update("cabin", {"cabin": {"people": "2", "nights": "lots"}}), [Slip.INVENTED_BOOKING_VALUE]),
        (BOOK, Update("cabin", {"cabin": {"people": "2", "shore": None}}), [Slip.INVENTED_CONSTRAINT]),
        (BOOK, Update("cabin", {"cabin": {"people": "5"}}), [Slip.MISSED_BOOKING_VALUE]),
        (BOOK, Update("cabin", {"cabin": {"people": "2"}}, ("phone",)), [Slip.INVENTED_QUESTION]),
        (ASK, Update("cabin", asked=("phone",)), []),
        (ASK, Update("cabin", moves=(Move.BOOK,)), [Slip.MISSED_QUESTION, Slip.INVENTED_MOVE]),
        (ASK, Update("ferry"), [Slip.WRONG_DOMAIN, Slip.MISSED_QUESTION]),
        (UserAct(Says.BOOK), Update("cabin"), [Slip.MISSED_MOVE]),
    ],
)
def test_a_slip_is_what_the_turn_takes_otherwise_than_it_was_meant(lake, t5_tokenizer, act, update, wanted):
    assistant, understood = hear(lake, t5_tokenizer, "We are two." if act.values else "Well then.", update)
    assert Moment(understood, Message("cabin", (act,))).slips(assistant) == Counter(wanted)


def test_a_question_is_no_slip_where_the_user_knows_only_its_values_but_dropping_it_is(lake, t5_tokenizer):
    text, update = "Another one, and its phone?", Update("cabin", asked=("phone",), moves=(Move.ANOTHER,))
    assistant, understood = hear(lake, t5_tokenizer, text, update)
    said = Utterance(text, Message("cabin", (UserAct(Says.INFORM, {"shore": "south"}),)), is_partial=True)
    conversation = SimpleNamespace(understood=[understood], exchanges=[Exchange(said, "")])
    [(moment, slips)] = slipped_turns(conversation, assistant)
    assert slips == Counter([Slip.MISSED_CONSTRAINT])
    assert moment.slips(assistant, Update("cabin")) == slips + Counter([Slip.MISSED_QUESTION, Slip.MISSED_MOVE])


def hear(lake, t5_tokenizer, text, update):
    """An assistant that has offered a cabin, and what it makes of `text` if its tracker writes `update`."""
    database = open_corpus(lake).database
    model = SimpleNamespace(
        tasks={Task.DST},
        prompter=Prompter(load_prompt_set("compact"), t5_tokenizer.backend_tokenizer, database.schema),
        reads_state=False,
        understand=lambda contexts, memories: [Understanding(None, update)],
    )
    assistant = Assistant(model, database)
    session = Session(history=["How about Otter Lodge?"], state={"cabin": {"shore": "north"}}, topic="cabin")
    [understood] = assistant.understand([(session, text)])
    return assistant, understood
