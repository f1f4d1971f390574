"""The settings of a training run. Every key of a recipe file is also a flag."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin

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


class RunRecipe(Strict):
    """What the training loop itself reads, whatever it trains."""

    data: tuple[Path, ...] = Field(min_length=1, description="corpora, domain folders or message logs")
    output: Path = Field(description="a new folder, or that of an unfinished run to resume")
    fraction: float = Field(1.0, gt=0, le=1, description="the share of the train and dev dialogues to use")
    dev_share: float = Field(0.1, gt=0, lt=1, description="held out of a corpus with no dev split, up to 1,000")
    exclude: tuple[Path, ...] = Field((), description="other corpora whose dev and test dialogues must stay unseen")
    generated_dialogues: NonNegativeInt = Field(600, description="how many to generate for a domain folder")
    seed: int = Field(0, ge=0, lt=2**32, description="of the subset, the order of examples and dropout")

    epochs: Positive | None = Field(None, description="passes over the data (default: 5, or 1 over generated data)")
    max_steps: PositiveInt | None = Field(None, description="the number of optimiser steps, in place of epochs")
    max_minutes: Positive | None = Field(None, description="fit the whole run into this time, selection included")

    batch_size: PositiveInt = Field(16, description="encoder inputs a step, over all processes")
    learning_rate: Positive = Field(0.006, description="at its peak, relative to each weight tensor's own scale")
    warmup: float = Field(0.05, ge=0, lt=1, description="the share of the steps before the peak")
    precision: Literal["auto", "bf16", "fp32"] = Field("auto", description="auto is bf16 where the hardware has it")
    threads: PositiveInt | None = Field(None, description="CPU threads a process (default: its share of the cores)")

    evaluations: PositiveInt | None = Field(
        None, description="evenly spaced (default: 3, or 1 if dev is small or generated)"
    )
    dev_dialogues: PositiveInt = Field(1000, description="the most to evaluate from each corpus")
    save_minutes: Positive = Field(5, description="how often the state to resume from is saved")

    @field_validator("precision", mode="before")
    @classmethod
    def _refuse_fp16(cls, precision: object) -> object:
        if precision == "fp16":
            raise ValueError("T5 overflows in fp16. Use bf16 or fp32")
        return precision


class Recipe(RunRecipe):
    """The T5's."""

    backbone: str = Field(
        "",
        description=f"a t5 or flan-t5, by hub name or folder (default: {SHIPPED_BACKBONE} for compact, else t5-small)",
    )
    adapter_rank: PositiveInt | None = Field(None, description="train only a low-rank adapter, or go on with one")
    prompts: str | None = Field(None, description="a prompt set's name or file (default: the backbone's, or compact)")
    tasks: tuple[Task, ...] = Field(tuple(Task), min_length=1, description="those to train, where there are labels")
    shots: PositiveInt | None = Field(None, description="use only so many examples of each intent")
    weights: dict[str, Positive] = Field({}, description="of a corpus, a task or both: sgd=2 pol=0.5 sgd.nlg=0.5")
    temperature: Positive = Field(1.0, description="1 draws corpora by their size; higher draws them more evenly")
    asides: float = Field(0.05, ge=0, le=1, description="the share of turns that also teach an off-topic or like aside")
    self_labelled: float = Field(0.75, ge=0, lt=1, description="the most of a step that model-labelled logs may fill")
    micro_batch_tokens: PositiveInt = Field(3000, description="a step is accumulated in parts of about this size")
    dropout: float = Field(0.0, ge=0, lt=1, description="in every layer")
    intent_dropout: float = Field(0.0, ge=0, lt=1, description="the share of an intent example's tokens left out")
    intent_names: bool = Field(False, description="learn each intent's name as one more of its texts")
    state_weight: Positive = Field(2.0, description="of a DST token in the loss; other tokens weigh 1")
    select_by: Literal["score", "loss"] = Field("score", description="what picks the best checkpoint on dev")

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


def is_finished(output: Path) -> bool:
    return (output / "recipe.yaml").is_file() and not (output / UNFINISHED).exists()


def read_recipe(stage: Stage, name: str) -> tuple[Path, dict[str, Any]]:
    """A bundled recipe or a user's file, not yet checked."""
    path = bundled.find(f"{stage}/recipes", name, "recipe")
    content = read_yaml(path) or {}
    if not isinstance(content, dict):
        raise InputError(f"{path}: a recipe holds `key: value` lines.")
    return path, content


def load_recipe(stage: Stage, name: str, flags: Mapping[str, Any]) -> Recipe:
    """The stage's default recipe, overridden by the named one and then by the flags."""
    return merge_recipes(Recipe, [read_recipe(stage, each) for each in dict.fromkeys(("default", name))], flags)


def merge_recipes[Kind: RunRecipe](
    kind: type[Kind], files: Sequence[tuple[Path, dict[str, Any]]], flags: Mapping[str, Any]
) -> Kind:
    """Each file overrides those before it, and the flags override all. An error names the file or the flag."""
    settings: dict[str, Any] = {}
    lists = [key for key, field in kind.model_fields.items() if get_origin(field.annotation) is tuple]
    for path, content in files:
        content = content | {key: [content[key]] for key in lists if isinstance(content.get(key), str)}
        settings = _without_length(settings, content) | content
        validate(kind, _PLACES | settings, path)
    settings = _without_length(settings, flags)
    for key in ("data", "output"):
        if key not in settings and key not in flags:
            raise InputError(f"Give --{key}: {kind.model_fields[key].description}.")
    try:
        return validate(kind, settings | dict(flags), "The settings")
    except InputError:
        for key, value in flags.items():
            validate(kind, {**_PLACES, key: value}, f"--{key.replace('_', '-')}")
        raise


def _without_length(settings: dict[str, Any], overriding: Mapping[str, Any]) -> dict[str, Any]:
    """A length replaces an earlier one, in whichever unit that was."""
    if overriding.keys().isdisjoint({"epochs", "max_steps", "max_minutes"}):
        return settings
    return {key: value for key, value in settings.items() if key not in ("max_steps", "max_minutes")}
