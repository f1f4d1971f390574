"""Writes a checkpoint's README: what it was trained on, on what terms, and how it scored."""

from collections.abc import Sequence

from pptod.checkpoint import Manifest
from pptod.corpora import read_card
from pptod.training.data import Part
from pptod.training.output import Progress
from pptod.training.recipe import Recipe


def model_card(recipe: Recipe, parts: Sequence[Part], manifest: Manifest, progress: Progress) -> str:
    data = []
    for part in parts:
        card = read_card(part.corpus)
        terms = f"[{card.name}]({card.source}), {card.citation} | {card.licence}" if card else "your own | yours"
        data.append(f"| {part.corpus.name} | {part.tally.dialogues} | {part.tally.turns} | {terms} |")
    scores = [
        f"| {corpus} | {name} | {value} |" for corpus, each in progress.scores.items() for name, value in each.items()
    ]
    lines = [
        "---\nlibrary_name: transformers\ntags: [pptod, task-oriented-dialogue]\n---\n",
        "# A task-oriented dialogue model\n",
        f"Trained from `{recipe.backbone}`, whose own data and licence also apply, for {', '.join(manifest.tasks)}.",
        f"These are the weights of step {progress.best_step} of {recipe.max_steps}; `recipe.yaml` has the settings.\n",
        "```python\nimport pptod.pipeline\nfrom transformers import pipeline\n",
        'bot = pipeline("task-oriented-dialogue", model="this-folder")\n```\n',
        "## Data\n\n| Data | Dialogues | Turns | Source | Licence |\n|---|---|---|---|---|",
        *data,
        "\n## Scores on dev\n\n| Data | Measure | Value |\n|---|---|---|",
        *scores,
        *(f"\n{part.corpus.note}" for part in parts if part.corpus.note),
    ]
    return "\n".join(lines) + "\n"
