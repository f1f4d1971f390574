"""The reference back end: a live `T5ForConditionalGeneration` on any device, over its whole vocabulary."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration
from transformers.models.t5.modeling_t5 import T5Attention

from pptod.decoding.batching import decode_rows, in_batches, reusable
from pptod.decoding.decoder import Output, Request

ENCODER_TOKENS = 8192
DECODER_TOKENS = 32768


class TorchDecoder:
    """Decodes as greedy `generate` does. It reads the model's own weights, so it follows a model under training.

    A memory is the keys and values of cross-attention: (input length, layers, 2, heads, head size).
    """

    def __init__(self, model: T5ForConditionalGeneration, scores: bool = False) -> None:
        self.model = model
        self._scores = scores

    @classmethod
    def load(cls, folder: Path, device: str) -> Self:
        dtype = torch.bfloat16 if torch.device(device).type == "cuda" else torch.float32
        return cls(T5ForConditionalGeneration.from_pretrained(folder, dtype=dtype).to(device))

    def encode(self, inputs: Sequence[Sequence[int]]) -> list[Tensor]:
        with _evaluating(self.model):
            return in_batches(partial(map, self._encode), inputs, len, ENCODER_TOKENS)

    def summary(self, memory: Tensor) -> np.ndarray:
        return memory[:, 0, 0].float().mean(0).flatten().cpu().numpy()

    def decode(self, requests: Sequence[Request]) -> list[Output]:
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

    def _decode(self, requests: Sequence[Request]) -> list[Output]:
        return decode_rows(_Rows(self.model, requests), requests, self._scores)


class _Rows:
    """The caches of a batch of requests. Each row has its own length; what lies past it is hidden as the future is."""

    def __init__(self, model: T5ForConditionalGeneration, requests: Sequence[Request]) -> None:
        self.model = model
        self.cached: list[list[int]] = [[] for _ in requests]
        self.memory_mask = _filled([len(request.memory) for request in requests], model.device)
        first = requests[0].memory
        # Both are (rows, layers, 2, heads, length, head size).
        self.memory = first.new_zeros(len(requests), *first.shape[1:4], self.memory_mask.shape[1], first.shape[4])
        self.cache = self.memory[..., :0, :]
        for row, request in zip(self.memory, requests, strict=True):
            row[..., : len(request.memory), :] = request.memory.movedim(0, 3)

    def advance(self, sequences: Sequence[list[int]]) -> list[list[int]]:
        model, rows = self.model, len(sequences)
        held = list(map(reusable, self.cached, sequences, strict=False))
        self.cached[:rows] = sequences
        new = [sequence[count:] for sequence, count in zip(sequences, held, strict=True)]
        width = max(map(len, new))
        length = max(held) + width
        if length > self.cache.shape[4]:
            self._grow(rows, 2 * length)
        tensor = partial(torch.tensor, device=model.device)
        hidden = model.decoder.embed_tokens(tensor([each + [0] * (width - len(each)) for each in new]))
        positions = tensor(held)[:, None] + torch.arange(width, device=model.device)
        bias = self.bias[:, positions, :length].transpose(0, 1).contiguous()  # (rows, heads, width, length)
        memory_mask = self.memory_mask[:rows, None, None]
        for index, block in enumerate(model.decoder.block):
            own, cross, feed_forward = block.layer
            attention, normed = own.SelfAttention, own.layer_norm(hidden)
            cache = self.cache[:rows, index, :, :, :length]
            pairs = torch.stack([self._heads(attention.k(normed)), self._heads(attention.v(normed))], dim=1)
            cache.scatter_(3, positions[:, None, None, :, None].expand_as(pairs), pairs.to(cache))
            hidden = hidden + self._attend(attention, normed, cache, bias)
            memory = self.memory[:rows, index]
            hidden = hidden + self._attend(cross.EncDecAttention, cross.layer_norm(hidden), memory, memory_mask)
            hidden = feed_forward(hidden)
        self.last = model.decoder.final_layer_norm(hidden[range(rows), [len(each) - 1 for each in new]])
        if model.config.scale_decoder_outputs:
            self.last = self.last * model.config.d_model**-0.5
        self.logits = model.lm_head(self.last)
        return self.logits.argmax(-1, keepdim=True).tolist()

    def log_probabilities(self, row: int, tokens: Sequence[int]) -> np.ndarray:
        """Their own logits are in 32 bits, even under autocast: bf16 would round one by as much as a tenth."""
        wanted = torch.tensor(tokens, device=self.model.device)
        exact = (self.model.lm_head.weight[wanted].float() * self.last[row].float()).sum(1)
        return self.logits[row].float().scatter(0, wanted, exact).log_softmax(0)[wanted].cpu().numpy()

    def move(self, source: int, target: int) -> None:
        for tensor in (self.memory, self.memory_mask, self.cache):
            tensor[target] = tensor[source]
        self.cached[target] = self.cached[source]

    def _grow(self, rows: int, capacity: int) -> None:
        self.cache = nn.functional.pad(self.cache[:rows], (0, 0, 0, capacity - self.cache.shape[4]))
        [bias] = self.model.decoder.block[0].layer[0].SelfAttention.compute_bias(capacity, capacity)
        self.bias = bias + torch.full_like(bias[0], -torch.inf).triu(1)  # (heads, queries, keys)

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
