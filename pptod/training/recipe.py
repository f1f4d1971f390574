"""The settings of a training run. Every key of a recipe file is also a flag."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator, model_validator

from pptod import bundled
from pptod.dialogue import Task
from pptod.errors import InputError
from pptod.files import Strict, read_yaml, validate

UNFINISHED = "unfinished"
"""The folder that a run keeps in its output until it ends."""

PLAIN_BACKBONE = "google-t5/t5-small"
SHIPPED_BACKBONE = "pptod-small"

_PLACES: dict[str, Any] = {"data": ["."], "output": "."}  # stand-ins, to check the other keys on their own

Stage = Literal["pretrain", "finetune"]
Positive = Annotated[PositiveFloat, Field(allow_inf_nan=False)]


class Recipe(Strict):
    data: tuple[Path, ...] = Field(min_length=1, description="corpora, domain folders or message logs")
    output: Path = Field(description="a new folder, or that of an unfinished run to resume")
    backbone: str = Field(
        "",
        description=f"a t5 or flan-t5, by hub name or folder (default: {SHIPPED_BACKBONE} for compact, else t5-small)",
    )
    adapter_rank: PositiveInt | None = Field(None, description="train only a low-rank adapter, or go on with one")
    prompts: str | None = Field(None, description="a prompt set's name or file (default: the backbone's, or compact)")
    tasks: tuple[Task, ...] = Field(tuple(Task), min_length=1, description="those to train, where there are labels")
    fraction: float = Field(1.0, gt=0, le=1, description="the share of the train and dev dialogues to use")
    dev_share: float = Field(0.1, gt=0, lt=1, description="held out of a corpus with no dev split, up to 1,000")
    shots: PositiveInt | None = Field(None, description="use only so many examples of each intent")
    exclude: tuple[Path, ...] = Field((), description="other corpora whose dev and test dialogues must stay unseen")
    weights: dict[str, Positive] = Field({}, description="of a corpus, a task or both: sgd=2 pol=0.5 sgd.nlg=0.5")
    temperature: Positive = Field(1.0, description="1 draws corpora by their size; higher draws them more evenly")
    generated_dialogues: NonNegativeInt = Field(600, description="how many to generate for a domain folder")
    asides: float = Field(0.05, ge=0, le=1, description="the share of turns that also teach an off-topic or like aside")
    seed: int = Field(0, ge=0, lt=2**32, description="of the subset, the order of examples and dropout")

    epochs: Positive | None = Field(None, description="passes over the data (default: 5, or 1 over generated data)")
    max_steps: PositiveInt | None = Field(None, description="the number of optimiser steps, in place of epochs")
    max_minutes: Positive | None = Field(None, description="fit the whole run into this time, selection included")

    batch_size: PositiveInt = Field(16, description="encoder inputs a step, over all processes")
    micro_batch_tokens: PositiveInt = Field(3000, description="a step is accumulated in parts of about this size")
    learning_rate: Positive = Field(0.006, description="at its peak, relative to each weight tensor's own scale")
    warmup: float = Field(0.05, ge=0, lt=1, description="the share of the steps before the peak")
    dropout: float = Field(0.0, ge=0, lt=1, description="in every layer")
    intent_dropout: float = Field(0.0, ge=0, lt=1, description="the share of an intent example's tokens left out")
    state_weight: Positive = Field(2.0, description="of a DST token in the loss; other tokens weigh 1")
    precision: Literal["auto", "bf16", "fp32"] = Field("auto", description="auto is bf16 where the hardware has it")
    threads: PositiveInt | None = Field(None, description="CPU threads a process (default: its share of the cores)")

    select_by: Literal["score", "loss"] = Field("score", description="what picks the best checkpoint on dev")
    evaluations: PositiveInt | None = Field(None, description="evenly spaced (default: 3, or 1 on generated data)")
    dev_dialogues: PositiveInt = Field(1000, description="the most to evaluate from each corpus")
    save_minutes: Positive = Field(5, description="how often the state to resume from is saved")

    @model_validator(mode="before")
    @classmethod
    def _choose_backbone(cls, content: dict[str, Any]) -> dict[str, Any]:
        default = SHIPPED_BACKBONE if content.get("prompts") in (None, "compact") else PLAIN_BACKBONE
        return {"backbone": default, **content}

    @field_validator("weights", mode="before")
    @classmethod
    def _read_pairs(cls, weights: object) -> object:
        if not isinstance(weights, list):
            return weights
        if not all("=" in str(pair) for pair in weights):
            raise ValueError("write each as NAME=WEIGHT")
        return dict(str(pair).rsplit("=", 1) for pair in weights)

    @field_validator("precision", mode="before")
    @classmethod
    def _refuse_fp16(cls, precision: object) -> object:
        if precision == "fp16":
            raise ValueError("T5 overflows in fp16. Use bf16 or fp32")
        return precision


def is_finished(output: Path) -> bool:
    return (output / "recipe.yaml").is_file() and not (output / UNFINISHED).exists()


def load_recipe(stage: Stage, name: str, flags: Mapping[str, Any]) -> Recipe:
    """The stage's default recipe, overridden by the named one and then by the flags."""
    settings: dict[str, Any] = {}
    for each in dict.fromkeys(("default", name)):
        path = bundled.find(f"{stage}/recipes", each, "recipe")
        content = read_yaml(path) or {}
        if not isinstance(content, dict):
            raise InputError(f"{path}: a recipe holds `key: value` lines.")
        content |= {key: [content[key]] for key in ("data", "exclude") if isinstance(content.get(key), str)}
        validate(Recipe, _PLACES | content, path)
        settings |= content
    # A length given on the command line replaces the recipe's, in whichever unit that was.
    if flags.keys() & {"epochs", "max_steps", "max_minutes"}:
        settings = {key: value for key, value in settings.items() if key not in ("max_steps", "max_minutes")}
    for key in ("data", "output"):
        if key not in settings and key not in flags:
            raise InputError(f"Give --{key}: {Recipe.model_fields[key].description}.")
    for key, value in flags.items():
        validate(Recipe, {**_PLACES, key: value}, f"--{key.replace('_', '-')}")
    return Recipe.model_validate(settings | dict(flags))
