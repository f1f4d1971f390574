"""Writes a checkpoint's README: what it was trained on, on what terms, and how it scored."""

from collections.abc import Sequence

import yaml

from pptod.checkpoint import Manifest
from pptod.training.data import Part
from pptod.training.licences import LINEAGE_KEY, Lineage, licence_of
from pptod.training.output import Progress
from pptod.training.recipe import Recipe


def model_card(recipe: Recipe, parts: Sequence[Part], manifest: Manifest, lineage: Lineage, progress: Progress) -> str:
    licence, statement = licence_of(lineage.sources)
    metadata = {
        "library_name": "transformers",
        "tags": ["pptod", "task-oriented-dialogue"],
        "license": licence,
        LINEAGE_KEY: lineage.model_dump(mode="json"),  # for a run that starts from this one
    }
    lines = [
        f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True, width=120)}---\n",
        "# A task-oriented dialogue model\n",
        f"Trained from `{recipe.backbone}` for {', '.join(manifest.tasks)}.",
        f"These are the weights of step {progress.best_step} of {recipe.max_steps}; `recipe.yaml` has the settings.\n",
        "```python\nimport pptod.pipeline\nfrom transformers import pipeline\n",
        'bot = pipeline("task-oriented-dialogue", model="this-folder")\n```\n',
        f"## Licence\n\n{statement} The terms of every source apply too.\n",
        "| Source | Credit | Terms |\n|---|---|---|",
        *(f"| {source.name} | {source.credit} | {source.licence} |" for source in lineage.sources),
        "\n## Data of this run\n\n| Data | Dialogues | Turns |\n|---|---|---|",
        *(f"| {part.corpus.name} | {part.tally.dialogues} | {part.tally.turns} |" for part in parts),
        "\n## Scores on dev\n\n| Data | Measure | Value |\n|---|---|---|",
        *(f"| {data} | {name} | {value} |" for data, each in progress.scores.items() for name, value in each.items()),
        *(f"\n{part.corpus.note}" for part in parts if part.corpus.note),
    ]
    return "\n".join(lines) + "\n"
