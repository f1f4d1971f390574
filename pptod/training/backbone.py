"""Loads the T5 that a run starts from."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer, T5ForConditionalGeneration

from pptod.checkpoint import MANIFEST, PROMPTS
from pptod.errors import InputError
from pptod.prompting import PromptSet, load_prompt_set
from pptod.training.adapter import base_of, with_adapter


def choose_prompts(backbone: str, name: str | None) -> PromptSet:
    if name is None and (Path(backbone) / MANIFEST).is_file():
        name = str(Path(backbone) / PROMPTS)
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
    tokenizer.add_tokens(list(prompts.added_tokens), special_tokens=True)
    return tokenizer


def load_model(backbone: str, tokenizer: Any, dropout: float, adapter_rank: int | None = None) -> Any:
    """A plain T5 with the backbone's adapter merged in; or, given a rank, a T5 of which only an adapter trains."""
    base = base_of(backbone)
    return with_adapter(_load_t5(base, tokenizer, dropout), backbone, adapter_rank)


def _load_t5(backbone: str, tokenizer: Any, dropout: float) -> Any:
    try:
        model = T5ForConditionalGeneration.from_pretrained(backbone, dropout_rate=dropout, dtype=torch.float32)
    except (OSError, SafetensorError) as error:
        raise InputError(f"The backbone {backbone} has no readable weights. Copy or download it again.") from error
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
