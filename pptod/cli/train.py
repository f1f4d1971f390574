"""`pptod pretrain` and `pptod finetune`."""

import time
from argparse import Namespace
from typing import Any

from pptod.training.recipe import Recipe, load_recipe


def run(arguments: Namespace) -> dict[str, Any] | None:
    started = time.monotonic()
    flags = {key: value for key, value in vars(arguments).items() if key in Recipe.model_fields}
    recipe = load_recipe(arguments.command, arguments.recipe, flags)

    from pptod.training.run import train

    return train(recipe, started)
