"""The paper's comparison: plug-and-play against cascaded generation, with and without the database input.

    python benchmarks/generation_modes.py $PPTOD_DATA/multiwoz21-899 runs/modes

Each variant is trained from plain t5-small for the same number of steps. A finished run is not repeated.
"""

import argparse
import time
from itertools import islice, product
from pathlib import Path

from pptod.assistant import load_assistant
from pptod.checkpoint import write_yaml
from pptod.corpora import open_corpus
from pptod.prompting import load_prompt_set
from pptod.scoring import score
from pptod.scoring.rollout import predict
from pptod.training.recipe import Recipe, is_finished
from pptod.training.run import train

MODES = {"plug-and-play": "paper", "cascaded": "cascaded"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--steps", type=int, default=80)
    parser.add_argument("--dialogues", type=int, default=30, help="test dialogues to score")
    parser.add_argument("--timed-dialogues", type=int, default=3, help="of those, how many are timed a turn at a time")
    arguments = parser.parse_args()
    corpus = open_corpus(arguments.data)
    dialogues = list(islice(corpus.dialogues("test"), arguments.dialogues))
    arguments.output.mkdir(parents=True, exist_ok=True)

    print("| Generation | Database input | ms a turn | Inform | Success | BLEU | Combined |\n|" + "---|" * 7)
    for mode, with_database in product(MODES, (True, False)):
        folder = arguments.output / f"{mode}-{'with' if with_database else 'without'}-database"
        if not is_finished(folder):
            _train(MODES[mode], with_database, arguments.data, folder, arguments.steps)
        assistant = load_assistant(folder)
        scores = score(predict(assistant, dialogues), corpus, dialogues)
        timed = dialogues[: arguments.timed_dialogues]
        started = time.perf_counter()
        for dialogue in timed:
            predict(assistant, [dialogue])
        milliseconds = 1000 * (time.perf_counter() - started) / sum(len(dialogue.turns) for dialogue in timed)
        figures = " | ".join(f"{scores[name]:.1f}" for name in ("inform", "success", "bleu", "combined"))
        print(f"| {mode} | {'yes' if with_database else 'no'} | {milliseconds:.0f} | {figures} |", flush=True)


def _train(prompt_set: str, with_database: bool, data: Path, folder: Path, steps: int) -> None:
    prompts = load_prompt_set(prompt_set).model_dump(mode="json")
    if not with_database:
        for task in prompts["tasks"].values():
            task["input"] = task["input"].replace(" {facts}", "")
    write_yaml(folder.with_suffix(".yaml"), prompts)
    settings = {"batch_size": 8, "learning_rate": 0.012, "select_by": "loss", "evaluations": 1, "dev_dialogues": 2}
    train(Recipe(data=[data], output=folder, prompts=str(folder.with_suffix(".yaml")), max_steps=steps, **settings))


if __name__ == "__main__":
    main()
