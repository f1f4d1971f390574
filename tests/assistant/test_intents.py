import pytest

from pptod.assistant import DialogueModel
from pptod.checkpoint import Calibration, Manifest
from pptod.decoding import Output
from pptod.prompting import Context, Prompter, load_prompt_set
from pptod.schema import Schema


class Answering:
    """A decoder that gives one label, with one probability."""

    def __init__(self, tokens, probability):
        self.output = Output(list(tokens), probability)

    def encode(self, inputs):
        self.inputs = inputs
        return inputs

    def decode(self, requests):
        assert all(request.labels for request in requests)
        return [self.output] * len(requests)


@pytest.fixture(scope="module")
def understand(t5_tokenizer):
    prompter = Prompter(load_prompt_set("compact"), t5_tokenizer.backend_tokenizer, Schema())

    def run(label, probability, **calibration):
        intents = ("Flat_tyre?", "hire", "out_of_scope", "Zurück")
        manifest = Manifest(tasks=["nlu"], intents=intents, vocabulary=(), calibration=Calibration(**calibration))
        model = DialogueModel(prompter, Answering(prompter.intent_target(label), probability), manifest)
        [understood] = model.understand([Context(("hello",))], {})
        return understood.intent, understood.confidence

    return run


@pytest.mark.parametrize("label", ["Flat_tyre?", "Zurück"])
def test_an_intent_is_spelt_as_in_the_training_data(understand, label):
    assert understand(label, 0.9) == (label, 0.9)


def test_the_temperature_divides_the_log_odds(understand):
    assert understand("hire", 0.9, temperature=2) == ("hire", 0.75)  # odds of 9 become odds of 3


def test_the_threshold_applies_to_the_calibrated_confidence(understand):
    assert understand("hire", 0.9, threshold=0.8)[0] == "hire"
    assert understand("hire", 0.9, threshold=0.8, temperature=2) == ("out_of_scope", 0.75)


def test_a_sure_out_of_scope_label_leaves_little_confidence_in_any_known_intent(understand):
    assert understand("out_of_scope", 0.98, threshold=0) == ("out_of_scope", 0.02)


def test_certainty_and_impossibility_stay_in_range(understand):
    assert [understand("hire", each, temperature=0.01)[1] for each in (0.0, 1.0)] == [0, 1]


def test_a_manifest_without_a_calibration_leaves_probabilities_as_they_are():
    calibration = Manifest.model_validate({"tasks": ["nlu"], "intents": ["hire"], "vocabulary": []}).calibration
    assert (calibration.temperature, calibration.shift) == (1, 0)


@pytest.mark.parametrize(
    ("in_context", "shown"), [(True, "system: which bike? user: mine is flat"), (False, "user: mine is flat")]
)
def test_the_history_is_shown_only_to_a_model_that_learnt_intents_with_one(t5_tokenizer, in_context, shown):
    prompter = Prompter(load_prompt_set("compact"), t5_tokenizer.backend_tokenizer, Schema())
    manifest = Manifest(tasks=["nlu"], intents=["hire"], vocabulary=(), intents_in_context=in_context)
    decoder = Answering(prompter.intent_target("hire"), 1.0)
    DialogueModel(prompter, decoder, manifest).understand([Context(("Which bike?", "Mine is flat"))], {})
    assert [t5_tokenizer.decode(list(each), skip_special_tokens=True) for each in decoder.inputs] == [shown]
