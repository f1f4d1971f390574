"""T5's loss without padding.

The tokens of a batch lie end to end, so the matrix products, which are nearly all of the work, see no padding.
Only attention spreads them over a padded grid. A row's tasks share its encoder pass, its cross-attention keys
and the first words of their prefixes.
The modules and weights are the Hugging Face model's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from pptod.dialogue import Task
from pptod.training.dataset import SHARED, TASKS, UNSCORED, Row


@dataclass(frozen=True)
class _Grid:
    """Where packed tokens lie among padded rows."""

    filled: Tensor  # (rows, width), boolean
    places: Tensor  # (tokens,), into the flattened grid

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]], device: torch.device) -> _Grid:
        lengths = [len(sequence) for sequence in sequences]
        filled = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        return cls(filled.to(device), filled.flatten().nonzero().squeeze(1).to(device))

    def spread(self, packed: Tensor) -> Tensor:
        """(tokens, ...) to (rows, width, ...)"""
        grid = packed.new_zeros((self.filled.numel(), *packed.shape[1:]))
        return grid.index_copy_(0, self.places, packed).unflatten(0, self.filled.shape)

    def pack(self, grid: Tensor) -> Tensor:
        return grid.flatten(0, 1).index_select(0, self.places)


class PackedT5(nn.Module):
    def __init__(self, t5: Any, prototypes: nn.Module | None = None) -> None:
        super().__init__()
        self.t5 = t5
        self.prototypes = prototypes

    def forward(self, rows: Sequence[Row], candidates: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The loss and the task of every scored token.

        The softmax runs over `candidates`, sorted token ids that include all labels, or else the whole vocabulary.
        In training, each row's loss against the prototypes follows, as one more token of NLU.
        """
        t5, device = self.t5, self.t5.device
        flat = {key: torch.tensor(list(chain(*(row[key] for row in rows))), device=device) for key in rows[0]}
        source, target = (_Grid.of([row[key] for row in rows], device) for key in ("input", "tokens"))

        readable = _bias(source.filled[:, None, None, :])  # (rows, heads, queries, keys)
        memory = self._stack(t5.encoder, flat["input"], source, _position_bias(t5.encoder, source) + readable)
        bias = _target_bias(_position_bias(t5.decoder, target), target.spread(flat["tasks"]))
        scored = flat["labels"] != UNSCORED
        hidden = self._stack(t5.decoder, flat["tokens"], target, bias, (memory, source, readable), scored)

        labels, head = flat["labels"][scored], t5.lm_head.weight
        if t5.config.scale_decoder_outputs:
            hidden = hidden * t5.config.d_model**-0.5
        if candidates is not None:
            head, labels = head.index_select(0, candidates), torch.searchsorted(candidates, labels)
        logits = functional.linear(hidden, head).float()
        losses, tasks = functional.cross_entropy(logits, labels, reduction="none"), flat["tasks"][scored]
        if self.prototypes is None or not self.training:
            return losses, tasks
        means = source.spread(memory).sum(1) / source.filled.sum(1, keepdim=True)
        summaries = t5.decoder.block[0].layer[1].EncDecAttention.k(means)  # as `Decoder.summary` gives them
        intents = tasks.new_full((len(rows),), TASKS.index(Task.NLU))
        return torch.cat([losses, self.prototypes(summaries, rows)]), torch.cat([tasks, intents])

    def _stack(
        self,
        stack: Any,
        ids: Tensor,
        grid: _Grid,
        bias: Tensor,
        cross: tuple[Tensor, _Grid, Tensor] | None = None,
        wanted: Tensor | None = None,
    ) -> Tensor:
        """The last hidden states, of the `wanted` tokens only. In the last layer the others are merely read."""
        hidden = stack.dropout(stack.embed_tokens(ids))  # (tokens, d_model)
        for block in stack.block:
            layer = block.layer[0]
            asking = read = layer.layer_norm(hidden)
            whole = grid
            if wanted is not None and block is stack.block[-1]:
                hidden, asking, grid = hidden[wanted], asking[wanted], replace(grid, places=grid.places[wanted])
            hidden = hidden + layer.dropout(self._attend(layer.SelfAttention, asking, grid, read, whole, bias))
            if cross:
                layer = block.layer[1]
                hidden = hidden + layer.dropout(
                    self._attend(layer.EncDecAttention, layer.layer_norm(hidden), grid, *cross)
                )
            hidden = block.layer[-1](hidden)
        return stack.dropout(stack.final_layer_norm(hidden))

    def _attend(self, attention: Any, asking: Tensor, grid: _Grid, read: Tensor, source: _Grid, bias: Tensor) -> Tensor:
        query, key, value = (
            place.spread(projection(states).unflatten(1, (attention.n_heads, -1))).transpose(1, 2)
            for projection, states, place in (
                (attention.q, asking, grid),
                (attention.k, read, source),
                (attention.v, read, source),
            )
        )  # (rows, heads, width, d_kv)
        weights = (query @ key.transpose(2, 3) + bias).softmax(-1)
        weights = functional.dropout(weights, attention.dropout, self.training)
        return attention.o(grid.pack((weights @ value).transpose(1, 2)).flatten(1))


def _position_bias(stack: Any, grid: _Grid) -> Tensor:
    width = grid.filled.shape[1]
    return stack.block[0].layer[0].SelfAttention.compute_bias(width, width)


def _target_bias(positions: Tensor, tasks: Tensor) -> Tensor:
    """Lets each token see its own task's past and the shared words, as if the other tasks were not there.

    T5's positions are relative, so within a task it does not matter where in the row it lies.
    """
    is_shared = tasks == SHARED  # (rows, width)
    visible = ((tasks[:, :, None] == tasks[:, None, :]) | is_shared[:, None, :]).tril()
    most = int(is_shared.sum(1).max())
    alone = visible.sum(2) - 1  # each token's position without the other tasks
    to_shared = positions[0, :, :, :most][:, alone].transpose(0, 1)  # (rows, heads, width, most)
    first = torch.where(is_shared[:, None, None, :most], to_shared, positions[..., :most])
    return torch.cat([first, positions[..., most:].expand(len(tasks), -1, -1, -1)], 3) + _bias(visible[:, None])


def _bias(visible: Tensor) -> Tensor:
    return torch.where(visible, 0.0, -1e9)
