"""One optimiser step, the same for any number of processes and micro-batches."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator

from pptod.dialogue import Task
from pptod.errors import InputError
from pptod.training.batches import micro_batches
from pptod.training.dataset import TASKS, UNSCORED, Row
from pptod.training.gaps import with_gaps
from pptod.training.packed import PackedT5
from pptod.training.recipe import Recipe

MAX_NORM = 1.0  # of the gradient
# Drawn anew each step into the softmax, so that tokens which no target uses stay unlikely in the saved model.
_RANDOM_CANDIDATES = 2048
_ADAPTER_STEP = 4  # low-rank factors need longer steps to change a layer as fast
_PROTOTYPE_STEP = 0.1  # in place of a scale, for vectors of length 1


def _step_scales(t5: Any) -> Iterator[tuple[torch.Tensor, float]]:
    """T5's tensors differ a hundredfold in scale, and it was pre-trained with steps relative to that scale."""
    weights = dict(t5.named_parameters())
    for name, weight in weights.items():
        if weight.requires_grad:
            # An adapter's second factor starts at zero, so it moves at the scale of the matrix that it adapts.
            like = weights[name.replace("lora_B.default", "base_layer")]
            scale = max(like.detach().square().mean().sqrt().item(), 1e-3)
            yield weight, scale * (_ADAPTER_STEP if ".lora_" in name else 1)


def not_finite(number: int) -> InputError:
    return InputError(
        f"The loss or its gradient is not finite at step {number + 1}. The last good checkpoint stays. "
        "Start again with a lower --learning-rate, or with --precision fp32."
    )


class Trainer:
    layout: str | None = None
    """The only set-up that can resume from a saved state. None if any without shards can."""

    def __init__(
        self,
        t5: Any,
        recipe: Recipe,
        accelerator: Accelerator,
        vocabulary: Collection[int],
        prototypes: torch.nn.Module | None = None,
    ) -> None:
        self.t5 = t5
        self.accelerator = accelerator
        self._recipe = recipe
        self._prototypes = prototypes or torch.nn.Identity()
        self._vocabulary = np.array(sorted(vocabulary))
        self._task_weights = [recipe.state_weight if task == Task.DST else 1.0 for task in TASKS]
        self._packed = PackedT5(t5, prototypes).to(accelerator.device)
        groups = [{"params": [weight], "scale": scale} for weight, scale in _step_scales(t5)]
        groups += [{"params": [weight], "scale": _PROTOTYPE_STEP} for weight in self._prototypes.parameters()]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        self._model = self._prepare()

    def step(self, rows: Sequence[Row], number: int, learning_rate: float) -> float:
        """Trains on the rows of all processes, of which this one takes its share. Returns the loss a token."""
        accelerator = self.accelerator
        random = np.random.default_rng((self._recipe.seed, number))
        drawn = random.integers(self.t5.config.vocab_size, size=_RANDOM_CANDIDATES)
        present = [token for row in rows for token in (*row["input"], *row["labels"]) if token != UNSCORED]
        candidates = np.unique(np.concatenate([self._vocabulary, drawn, present]))
        torch.manual_seed(int(random.integers(2**62)) + accelerator.process_index)
        rows = with_gaps(rows, self._recipe.intent_dropout, random)

        # Every token counts the same, whichever micro-batch it falls into.
        weights = torch.tensor(self._task_weights, device=accelerator.device)
        total = sum(
            self._task_weights[task]
            for row in rows
            for task, label in zip(row["tasks"], row["labels"], strict=True)
            if label != UNSCORED
        )
        groups = micro_batches(rows, self._recipe.micro_batch_tokens, accelerator.num_processes)
        mine = groups[accelerator.process_index :: accelerator.num_processes]
        for each in self.optimizer.param_groups:
            each["lr"] = learning_rate * each["scale"]
        self._model.train()
        loss = torch.zeros((), device=accelerator.device)
        for group in mine:
            with self._accumulating(is_last=group is mine[-1]):
                losses, tasks = self._model(group, torch.from_numpy(candidates).to(accelerator.device))
                part = (losses * weights[tasks]).sum() / total
                accelerator.backward(part * accelerator.num_processes)  # processes average their gradients
            loss += part.detach()

        if not self._update():
            raise not_finite(number)
        return float(accelerator.reduce(loss, "sum"))

    def set_dropout(self, rate: float) -> None:
        """Of the layers' outputs and feed-forward parts. Attention's weights keep the recipe's."""
        for module in self.t5.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = rate

    def forget(self) -> None:
        """Makes the optimiser as new. In place, because ZeRO holds on to these tensors."""
        for state in self.optimizer.state.values():
            for tensor in state.values():
                tensor.zero_()

    def whole(self) -> AbstractContextManager[None]:
        """Every process must enter. Within, the main process may use `t5` and `losses` alone."""
        return nullcontext()

    def save_state(self, shards: Path) -> dict[str, Any]:
        """Every process must call this. Returns what the main one saves; any shards go into the folder `shards`."""
        parts = {"model": self.t5, "prototypes": self._prototypes, "optimizer": self.optimizer}
        return {name: part.state_dict() for name, part in parts.items()}

    def load_state(self, state: dict[str, Any], shards: Path) -> None:
        self.t5.load_state_dict(state["model"])
        self._prototypes.load_state_dict(state["prototypes"])
        self.optimizer.load_state_dict(state["optimizer"])

    @torch.no_grad()
    def losses(self, rows: Sequence[Row]) -> dict[Task, float]:
        """The loss a token of each task, over the whole vocabulary."""
        self._packed.eval()
        results = [self._packed(group) for group in micro_batches(rows, self._recipe.micro_batch_tokens)]
        losses, tasks = (torch.cat(column) for column in zip(*results, strict=True))
        return {TASKS[task]: losses[tasks == task].mean().item() for task in tasks.unique().tolist()}

    def _prepare(self) -> Any:
        return self.accelerator.prepare(self._packed)

    def _accumulating(self, is_last: bool) -> AbstractContextManager[None]:
        return nullcontext() if is_last else self.accelerator.no_sync(self._model)

    def _update(self) -> bool:
        """False, with the weights unchanged, if the gradient is not finite."""
        if not torch.isfinite(self.accelerator.clip_grad_norm_(self._model.parameters(), MAX_NORM)):
            return False
        self.optimizer.step()
        self.optimizer.zero_grad()
        return True
