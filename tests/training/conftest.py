import pytest

from pptod.corpora import open_corpus
from pptod.dialogue import Task
from pptod.prompting import Prompter, load_prompt_set
from pptod.simulation import generate_dialogues
from pptod.training.dataset import Tally, dialogue_rows
from pptod.training.recipe import Recipe


@pytest.fixture
def recipe(tmp_path, tiny_t5, workshops):
    def make(output="run", **settings):
        small = {"generated_dialogues": 20, "max_steps": 6, "batch_size": 4, "evaluations": 1, "select_by": "loss"}
        return Recipe(
            **{"data": [workshops], "backbone": str(tiny_t5), "output": tmp_path / output, **small, **settings}
        )

    return make


@pytest.fixture(scope="session")
def rows(workshops, t5_tokenizer):
    corpus = open_corpus(workshops)
    prompter = Prompter(load_prompt_set("compact"), t5_tokenizer.backend_tokenizer, corpus.schema)
    dialogues = generate_dialogues(corpus.schema, corpus.database, 10, 0)
    rows = sorted(dialogue_rows(dialogues, corpus, prompter, list(Task), Tally()), key=lambda row: len({*row["tasks"]}))
    return rows[:3] + rows[-5:]  # with the fewest tasks and with the most
