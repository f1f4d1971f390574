"""Loads the T5 that a run starts from."""

from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer, T5ForConditionalGeneration

from pptod.checkpoint import MANIFEST, PROMPTS
from pptod.errors import InputError
from pptod.files import read_json
from pptod.prompting import PromptSet, load_prompt_set
from pptod.training.adapter import base_of, with_adapter


def choose_prompts(backbone: str, name: str | None) -> PromptSet:
    """The named set, or else the one that the backbone was trained with."""
    folder = Path(backbone)
    if name is None and (folder / MANIFEST).is_file():
        return load_prompt_set(str(folder / PROMPTS))
    if name is None and (folder / "added_tokens.json").is_file():
        # The published PPTOD checkpoints are known by the tokens that they add.
        paper = load_prompt_set("paper")
        if set(paper.added_tokens) <= set(read_json(folder / "added_tokens.json")):
            return paper
    return load_prompt_set(name or "compact")


def load_tokenizer(backbone: str, prompts: PromptSet) -> Any:
    backbone = base_of(backbone)
    try:
        model_type = AutoConfig.from_pretrained(backbone).model_type
        if model_type != "t5":
            raise InputError(f"The backbone {backbone} is a {model_type} model. Give a t5 or flan-t5 model.")
        tokenizer = AutoTokenizer.from_pretrained(backbone)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(
            f"The backbone {backbone} is neither a folder with a model nor a model that the hub gives. "
            "Check the path or name, and the connection."
        ) from error
    # Given no vocabulary, transformers makes up one of a hundred tokens, in which every word is unknown.
    if tokenizer.unk_token_id in tokenizer.encode("a"):
        raise InputError(f"The backbone {backbone} has no vocabulary. Copy its tokenizer.json or spiece.model too.")
    tokenizer.add_tokens(list(prompts.added_tokens), special_tokens=True)
    return tokenizer


def load_model(backbone: str, tokenizer: Any, dropout: float, adapter_rank: int | None = None) -> Any:
    """A plain T5 with the backbone's adapter merged in; or, given a rank, a T5 of which only an adapter trains."""
    base = base_of(backbone)
    return with_adapter(_load_t5(base, tokenizer, dropout), backbone, adapter_rank)


def _load_t5(backbone: str, tokenizer: Any, dropout: float) -> Any:
    try:
        model, loading = T5ForConditionalGeneration.from_pretrained(
            backbone, dropout_rate=dropout, dtype=torch.float32, output_loading_info=True
        )
    except (OSError, EOFError, RuntimeError, SafetensorError, UnpicklingError) as error:
        raise InputError(f"The backbone {backbone} has no readable weights. Copy or download it again.") from error
    if missing := loading["missing_keys"]:  # they would start at random
        raise InputError(f"The backbone {backbone} lacks the weight {min(missing)}. Give a whole encoder and decoder.")
    # Left true, the flag makes any later resize or re-tying overwrite flan-t5's output layer.
    model.config.tie_word_embeddings = model.lm_head.weight is model.shared.weight

    known = len(AutoTokenizer.from_pretrained(backbone))
    added = len(tokenizer) - known
    if len(tokenizer) > model.config.vocab_size:
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    for weight in (model.shared.weight, model.lm_head.weight):
        # The spare rows are nearly identical. The sentinels that end T5's vocabulary are distinct, trained markers.
        weight.data[known : known + added] = weight.data[known - added : known]
        # Without new tokens the vectors stay as they are, so words that training never shows keep their meaning.
        weight.requires_grad_(added > 0)
    return model
