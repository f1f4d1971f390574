"""The reference back end: a live `T5ForConditionalGeneration` on any device, over its whole vocabulary."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration
from transformers.models.t5.modeling_t5 import T5Attention

from pptod.decoding.batching import greedy, in_batches
from pptod.decoding.decoder import Request

ENCODER_TOKENS = 8192
DECODER_TOKENS = 32768


class TorchDecoder:
    """Decodes as greedy `generate` does. It reads the model's own weights, so it follows a model under training.

    A memory is the keys and values of cross-attention: (input length, layers, 2, heads, head size).
    """

    def __init__(self, model: T5ForConditionalGeneration) -> None:
        self.model = model

    @classmethod
    def load(cls, folder: Path, device: str) -> Self:
        dtype = torch.bfloat16 if torch.device(device).type == "cuda" else torch.float32
        return cls(T5ForConditionalGeneration.from_pretrained(folder, dtype=dtype).to(device))

    def encode(self, inputs: Sequence[Sequence[int]]) -> list[Tensor]:
        with _evaluating(self.model):
            return in_batches(partial(map, self._encode), inputs, len, ENCODER_TOKENS)

    def decode(self, requests: Sequence[Request]) -> list[list[int]]:
        with _evaluating(self.model):
            return in_batches(partial(map, self._decode), requests, lambda request: len(request.memory), DECODER_TOKENS)

    def _encode(self, inputs: Sequence[Sequence[int]]) -> list[Tensor]:
        model = self.model
        tokens = pad_sequence([torch.tensor(each) for each in inputs], batch_first=True).to(model.device)
        mask = _filled([len(each) for each in inputs], model.device)
        hidden = model.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state[mask]
        attentions = [block.layer[1].EncDecAttention for block in model.decoder.block]
        projected = torch.stack([project(hidden) for each in attentions for project in (each.k, each.v)], dim=1)
        memories = projected.view(len(hidden), len(attentions), 2, model.config.num_heads, model.config.d_kv)
        return list(memories.split([len(each) for each in inputs]))

    def _decode(self, requests: Sequence[Request]) -> list[list[int]]:
        return greedy(_Rows(self.model, requests), requests)


class _Rows:
    """The caches of a batch of requests. Starts are padded on the left, which relative positions do not notice."""

    def __init__(self, model: T5ForConditionalGeneration, requests: Sequence[Request]) -> None:
        self.model = model
        self.length = 0
        starts = [len(request.start) for request in requests]
        self.padding = max(starts) - torch.tensor(starts, device=model.device)
        self.memory_mask = _filled([len(request.memory) for request in requests], model.device)
        first = requests[0].memory
        # Both are (rows, layers, 2, heads, length, head size).
        self.memory = first.new_zeros(len(requests), *first.shape[1:4], self.memory_mask.shape[1], first.shape[4])
        self.cache = self.memory[..., :0, :]
        for row, request in zip(self.memory, requests, strict=True):
            row[..., : len(request.memory), :] = request.memory.movedim(0, 3)

    def advance(self, tokens: Sequence[Sequence[int]]) -> list[list[int]]:
        model, rows, width = self.model, len(tokens), max(map(len, tokens))
        past, self.length = self.length, self.length + width
        if self.length > self.cache.shape[4]:
            self.cache = nn.functional.pad(self.cache[:rows], (0, 0, 0, 2 * self.length - self.cache.shape[4]))
        padded = torch.tensor([[0] * (width - len(each)) + list(each) for each in tokens], device=model.device)
        hidden = model.decoder.embed_tokens(padded)
        bias = self._bias(rows, past)
        memory_mask = self.memory_mask[:rows, None, None]
        for index, block in enumerate(model.decoder.block):
            own, cross, feed_forward = block.layer
            attention, normed = own.SelfAttention, own.layer_norm(hidden)
            cache = self.cache[:rows, index, :, :, : self.length]
            cache[:, 0, :, past:] = self._heads(attention.k(normed))
            cache[:, 1, :, past:] = self._heads(attention.v(normed))
            hidden = hidden + self._attend(attention, normed, cache, bias)
            memory = self.memory[:rows, index]
            hidden = hidden + self._attend(cross.EncDecAttention, cross.layer_norm(hidden), memory, memory_mask)
            hidden = feed_forward(hidden)
        # The scale that a tied output layer puts on its input does not change which token is best.
        return model.lm_head(model.decoder.final_layer_norm(hidden[:, -1:])).argmax(-1).tolist()

    def move(self, source: int, target: int) -> None:
        for tensor in (self.memory, self.memory_mask, self.cache, self.padding):
            tensor[target] = tensor[source]

    def _bias(self, rows: int, past: int) -> Tensor:
        """Relative positions, with the future and the padding hidden: (rows, heads, new tokens, length)."""
        attention = self.model.decoder.block[0].layer[0].SelfAttention
        bias = attention.compute_bias(self.length - past, self.length, past_seen_tokens=past)
        keys = torch.arange(self.length, device=bias.device)
        queries = keys[past:, None]
        # Padding attends to itself, as a softmax over nothing is not a number.
        visible = (keys <= queries) & (keys >= torch.minimum(self.padding[:rows, None, None, None], queries))
        return torch.where(visible, bias, -torch.inf).contiguous()

    def _attend(self, attention: T5Attention, normed: Tensor, cache: Tensor, mask: Tensor) -> Tensor:
        keys, values = cache.unbind(1)
        queries = self._heads(attention.q(normed))
        mixed = scaled_dot_product_attention(queries, keys.to(queries), values.to(queries), mask, scale=1.0)
        return attention.o(mixed.transpose(1, 2).flatten(2))

    def _heads(self, projected: Tensor) -> Tensor:
        return projected.view(*projected.shape[:2], self.model.config.num_heads, -1).transpose(1, 2)


def _filled(lengths: Sequence[int], device: torch.device) -> Tensor:
    """True where a right-padded batch holds a token: (rows, longest)."""
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]


@contextmanager
def _evaluating(model: nn.Module) -> Iterator[None]:
    training = [module for module in model.modules() if module.training]
    model.eval()
    try:
        with torch.no_grad():
            yield
    finally:
        for module in training:
            module.training = True
