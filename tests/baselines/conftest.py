import json
import random

import pytest

from pptod.baselines import load_method_recipe
from pptod.baselines.course import train_method
from pptod.baselines.saved import load_baseline

from ..precision import own_precision

FOODS = ("thai", "greek", "polish", "modern cuban")
AREAS = ("north", "south", "east")
PRICES = ("cheap", "expensive")


def _dialogue(number, rng):
    food, area, price = rng.choice(FOODS), rng.choice(AREAS), rng.choice(PRICES)
    wish = rng.choice(["I want {} food", "Find me {} food please", "We like {} food a lot"]).format(food)
    where = rng.choice([(f"In the {area}", {"area": area})] * 3 + [("Anywhere is fine", {"area": "dontcare"})])
    last = rng.choice([(f"Make it {price}", {"price range": price}), ("No thanks", {})])
    state, turns = {}, []
    for system, (user, values) in zip(
        ("", "Which area?", "Anything else?"), ((wish, {"food": food}), where, last), strict=True
    ):
        state |= values
        beliefs = [{"act": "inform", "slots": [list(pair)]} for pair in state.items()]
        turns.append({"system_transcript": system, "transcript": user, "belief_state": beliefs})
    # Dialogues that open alike would count as overlaps.
    turns[0]["transcript"] = f"Guest {number} here. {wish}"
    return {"dialogue_idx": number, "dialogue": turns}


@pytest.fixture(scope="session")
def toy_woz(tmp_path_factory):
    """48, 12 and 12 dialogues in WOZ 2.0's layout: a food, then an area or any, then perhaps a price."""
    folder, rng = tmp_path_factory.mktemp("data") / "toy", random.Random(0)
    folder.mkdir()
    for name, numbers in {"train": range(48), "validate": range(48, 60), "test": range(60, 72)}.items():
        (folder / f"woz_{name}_en.json").write_text(json.dumps([_dialogue(each, rng) for each in numbers]))
    return folder


@pytest.fixture(scope="session")
def trained(tmp_path_factory, toy_woz):
    """Trains a method by its bundled recipe and these settings. Returns the reloaded model and the run's report."""

    def train(method, **settings):
        folder = tmp_path_factory.mktemp("runs") / method
        flags = {"data": [toy_woz], "output": folder, "max_steps": 1, "evaluations": 1}
        flags |= {"precision": "fp32", **settings}  # so that every machine learns the same
        with own_precision():
            report = train_method(load_method_recipe(method, method, flags))
        return load_baseline(folder), report

    return train
