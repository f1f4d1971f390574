import pytest

from pptod.assistant import DialogueModel
from pptod.checkpoint import Manifest
from pptod.corpora import open_corpus
from pptod.dialogue import Task
from pptod.prompting import Prompter, load_prompt_set
from pptod.training.backbone import load_tokenizer


@pytest.mark.parametrize(("name", "kept"), [("compact", {Task.NLG}), ("cascaded", {Task.POL, Task.NLG})])
def test_acts_are_dropped_unless_the_reply_is_written_from_them(workshops, tiny_t5, name, kept):
    prompts = load_prompt_set(name)
    prompter = Prompter(prompts, load_tokenizer(str(tiny_t5), prompts).backend_tokenizer, open_corpus(workshops).schema)
    model = DialogueModel(prompter, None, Manifest(tasks=(Task.POL, Task.NLG), intents=(), vocabulary=()))
    model.drop_acts()
    assert model.tasks == kept
