"""Low-rank adapters: the one that ships in the package, and those that a run trains."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import save_file

from pptod import bundled
from pptod.errors import InputError
from pptod.files import read_json
from pptod.training.recipe import SHIPPED_BACKBONE

ADAPTER = "adapter"
"""The folder of a run's output that holds its adapter alone."""

_CONFIG = "adapter_config.json"
_ALPHA = 32  # the same for every rank, so that one learning rate suits all


def _adapter_folder(backbone: str) -> Path | None:
    folder = bundled.folder("pretrain/adapter") if backbone == SHIPPED_BACKBONE else Path(backbone)
    return folder if (folder / _CONFIG).is_file() else None


def base_of(backbone: str) -> str:
    """The model that an adapter adapts. Any other backbone is its own base."""
    folder = _adapter_folder(backbone)
    return read_json(folder / _CONFIG)["base_model_name_or_path"] if folder else backbone


def with_adapter(t5: Any, backbone: str, rank: int | None) -> Any:
    folder = _adapter_folder(backbone)
    if rank and t5.shared.weight.requires_grad:
        raise InputError("An adapter cannot learn the tokens that this prompt set adds. Leave out --adapter-rank.")
    if folder is None:
        return get_peft_model(t5, LoraConfig(r=rank, lora_alpha=_ALPHA, target_modules="all-linear")) if rank else t5
    trained = [weight for weight in t5.parameters() if weight.requires_grad]
    try:
        adapted = PeftModel.from_pretrained(t5, folder, is_trainable=True)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{folder} holds no readable adapter for {base_of(backbone)}. Copy it again.") from error
    if rank is None:
        merged = adapted.merge_and_unload()
        for weight in trained:
            weight.requires_grad_()
        return merged
    if (own := adapted.active_peft_config.r) != rank:
        raise InputError(f"The adapter {backbone} has rank {own}. Give that as --adapter-rank, or another --backbone.")
    return adapted


def save_weights(t5: Any, folder: Path) -> None:
    """A plain T5, and beside it the adapter, if one is being trained. 16 bits halve its size."""
    if isinstance(t5, PeftModel):
        t5.active_peft_config.save_pretrained(folder / ADAPTER)
        factors = get_peft_model_state_dict(t5, save_embedding_layers=False)
        halved = {name: weight.to(torch.float16) for name, weight in factors.items()}
        save_file(halved, folder / ADAPTER / "adapter_model.safetensors")
        t5 = deepcopy(t5).merge_and_unload()
    t5.save_pretrained(folder)
