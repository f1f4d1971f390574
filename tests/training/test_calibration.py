import json
import math
import random
from types import SimpleNamespace

import pytest

from pptod.checkpoint import Calibration, Manifest, read_checkpoint
from pptod.cli import main
from pptod.corpora import OUT_OF_SCOPE, Corpus
from pptod.decoding import Output
from pptod.dialogue import Dialogue, Task, Turn
from pptod.prompting import Prompter, load_prompt_set
from pptod.schema import Schema
from pptod.training.calibration import calibrate, fit
from pptod.training.dataset import Tally, dialogue_rows, store


def confidence(probability, calibration):
    odds = (probability / (1 - probability)) ** (1 / calibration.temperature) * math.exp(calibration.shift)
    return odds / (1 + odds)


def answers(probability, right=0, wrong=0, strays=0):
    labels = ["hire"] * right + ["return"] * wrong + [OUT_OF_SCOPE] * strays
    return [("hire", probability, label) for label in labels]


def test_a_model_that_triples_its_log_odds_gets_a_temperature_of_three():
    draw = random.Random(0)
    truths = [draw.uniform(0.05, 0.99) for _ in range(3000)]
    dev = [("hire", p**3 / (p**3 + (1 - p) ** 3), "hire" if draw.random() < p else "return") for p in truths]
    fitted = fit(dev)
    assert (fitted.temperature, fitted.shift) == (pytest.approx(3, rel=0.1), pytest.approx(0, abs=0.21))


def test_a_model_that_doubts_too_much_gains_confidence():
    fitted = fit(answers(0.2, right=120, wrong=80) + answers(0.5, right=180, wrong=20))
    assert [confidence(each, fitted) for each in (0.2, 0.5)] == pytest.approx([0.6, 0.9], abs=0.05)


def test_a_small_dev_set_without_a_mistake_does_not_make_every_answer_certain():
    fitted = fit(answers(0.999, right=40))
    assert confidence(0.5, fitted) < 0.6


def test_without_out_of_scope_examples_no_right_answer_is_refused():
    fitted = fit(answers(0.99, right=100) + answers(0.3, right=1, wrong=20))
    assert 0 < fitted.threshold < confidence(0.3, fitted)


def test_a_barely_trained_model_is_not_refused_everything():
    fitted = fit(answers(0.001, right=2, wrong=1))
    assert fitted.threshold < confidence(0.001, fitted)


def test_a_large_easy_dev_set_refuses_only_what_is_more_likely_wrong_than_right():
    assert fit(answers(0.999, right=1000)).threshold == 0.5


def test_the_threshold_refuses_what_is_mostly_out_of_scope_and_nothing_more():
    dev = answers(0.99, right=80) + answers(0.8, right=10, strays=3) + answers(0.6, right=2, wrong=20, strays=12)
    fitted = fit(dev)
    assert confidence(0.6, fitted) < fitted.threshold < confidence(0.8, fitted)


def test_rare_out_of_scope_examples_still_weigh_a_tenth():
    fitted = fit(answers(0.99, right=980) + answers(0.6, right=20, strays=10))
    assert confidence(0.6, fitted) < fitted.threshold < confidence(0.99, fitted)


def test_no_right_answer_to_go_by_keeps_the_defaults():
    assert fit(answers(0.5, wrong=50)) == Calibration()


@pytest.fixture
def calibrated(t5_tokenizer, tmp_path):
    """Calibrates a model that always says "hire", and is sure of it unless the text says otherwise."""
    prompter = Prompter(load_prompt_set("compact"), t5_tokenizer.backend_tokenizer, Schema())
    corpus, hire = Corpus("bikes", Schema(), {}), list(prompter.intent_target("hire"))

    def run(train, dev, unsure):
        rows = store(dialogue_rows(train, corpus, prompter, [Task.NLU], Tally()), tmp_path)
        part = SimpleNamespace(prompter=prompter, corpus=corpus, rows=rows, dev=dev)
        decoder = SimpleNamespace(
            encode=lambda inputs: t5_tokenizer.batch_decode(list(map(list, inputs))),
            decode=lambda requests: [Output(hire, unsure if "unsure" in each.memory else 0.99) for each in requests],
        )
        manifest = Manifest(tasks=["nlu"], intents=("hire", "return"), vocabulary=())
        return calibrate(manifest, decoder, [part], len(dev)).calibration

    return run


def test_each_dev_turn_is_paired_with_its_own_label(calibrated):
    turns = (Turn("hello"), Turn("sure", intent="hire"), Turn("unsure", intent=OUT_OF_SCOPE))
    dev = [Dialogue(str(number), turns) for number in range(50)]
    fitted = calibrated(dev, dev, unsure=0.8)
    assert confidence(0.8, fitted) < fitted.threshold < confidence(0.99, fitted)


@pytest.mark.parametrize(("unsure", "threshold"), [(0.9, 0.1), (0.04, 0.01)])
def test_without_dev_labels_the_threshold_stays_well_below_the_training_texts(calibrated, unsure, threshold):
    train = [Dialogue(text, (Turn(text, intent="hire"),)) for text in ("sure", "unsure")]
    assert calibrated(train, [], unsure) == Calibration(threshold=threshold)


def test_a_table_of_intents_gives_a_calibrated_model_that_is_scored_as_it_serves(tiny_t5, tmp_path, capsys):
    data, model = tmp_path / "data", tmp_path / "model"
    data.mkdir()
    wordings = {"Hire_bike": "rent a bike for", "flat tyre": "my tyre burst after", "oos": "will it rain in"}
    for split, days in {"train": range(40), "dev": range(40, 52), "test": range(52, 56)}.items():
        lines = [f"{words} {day} days,{label}" for day in days for label, words in wordings.items()]
        (data / f"{split}.csv").write_text("\n".join(["text,label", *lines]))
    flags = "--recipe banking77 --max-steps 60 --batch-size 8 --learning-rate 0.05"
    assert main(["finetune", f"--data={data}", f"--backbone={tiny_t5}", f"--output={model}", *flags.split()]) == 0
    manifest = read_checkpoint(model).manifest
    assert manifest.calibration != Calibration()
    assert not manifest.intents_in_context

    capsys.readouterr()
    assert main(["evaluate", str(model), str(data), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["intent_accuracy"], scores["out_of_scope_recall"]) == (100, 100)
    assert scores["intent_calibration_error"] < 20
