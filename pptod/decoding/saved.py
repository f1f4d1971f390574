"""Reads a saved T5's settings and weights without PyTorch."""

from pathlib import Path
from typing import Literal

import numpy as np
import pydantic
from safetensors import SafetensorError, safe_open

from pptod.errors import InputError
from pptod.files import read_json, validate


class Config(pydantic.BaseModel, frozen=True):
    """What decoding needs of `config.json`. The defaults are those of transformers."""

    model_type: Literal["t5"]
    d_model: int = 512
    num_heads: int = 8
    d_kv: int = pydantic.Field(64, multiple_of=8)  # all that the attention kernel takes
    num_layers: int = 6
    num_decoder_layers: int | None = None
    relative_attention_max_distance: int = 128
    layer_norm_epsilon: float = 1e-6
    feed_forward_proj: Literal["relu", "gated-gelu"] = "relu"
    tie_word_embeddings: bool = True
    scale_decoder_outputs: bool | None = None

    @property
    def decoder_layers(self) -> int:
        return self.num_decoder_layers or self.num_layers

    @property
    def output_scale(self) -> float:
        """The factor on the output layer's input. Older files only imply whether there is one."""
        is_scaled = self.tie_word_embeddings if self.scale_decoder_outputs is None else self.scale_decoder_outputs
        return self.d_model**-0.5 if is_scaled else 1.0


class SavedT5:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = validate(Config, read_json(folder / "config.json"), folder / "config.json")
        self.files = sorted(folder.glob("model*.safetensors"))
        if not self.files:
            raise InputError(f"{folder}: has no model.safetensors. Save the model there with `save_pretrained`.")
        self._homes = {name: path for path in self.files for name in _names(path)}

    def __contains__(self, name: str) -> bool:
        return f"{name}.weight" in self._homes

    def output_layer(self) -> np.ndarray:
        return self["lm_head" if "lm_head" in self else "shared"]

    def __getitem__(self, name: str) -> np.ndarray:
        """A module's weight in 32 bits. The file is mapped afresh, so that what was read does not stay in memory."""
        if name not in self:
            raise InputError(f"{self.folder}: the weights lack {name}, which config.json implies. Save them again.")
        with safe_open(self._homes[f"{name}.weight"], "numpy") as file:
            return file.get_tensor(f"{name}.weight").astype(np.float32, copy=False)


def _names(path: Path) -> list[str]:
    try:
        with safe_open(path, "numpy") as file:
            return file.keys()
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path}: cannot be read ({error}). Copy or save the model again.") from error
