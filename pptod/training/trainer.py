"""One optimiser step, the same for any number of processes and micro-batches."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator

from pptod.dialogue import Task
from pptod.errors import InputError
from pptod.training.batches import micro_batches
from pptod.training.dataset import TASKS, UNSCORED, Row
from pptod.training.packed import PackedT5
from pptod.training.recipe import Recipe

# Drawn anew each step into the softmax, so that tokens which no target uses stay unlikely in the saved model.
_RANDOM_CANDIDATES = 2048
_ADAPTER_STEP = 4  # low-rank factors need longer steps to change a layer as fast


def make_accelerator(recipe: Recipe) -> Accelerator:
    if os.environ.get("ACCELERATE_MIXED_PRECISION") == "fp16":
        raise InputError("The launcher asks for fp16, in which T5 overflows. Use --mixed_precision bf16 or no.")
    bf16 = _has_bf16() if recipe.precision == "auto" else recipe.precision == "bf16"
    accelerator = Accelerator(mixed_precision="bf16" if bf16 else "no")
    if int(os.environ.get("WORLD_SIZE", "1")) != accelerator.num_processes:
        raise InputError(
            f"{os.environ['WORLD_SIZE']} processes were started, but each runs alone. "
            "On CPUs, set ACCELERATE_USE_CPU=true before `accelerate launch --multi_gpu`."
        )
    if recipe.batch_size < accelerator.num_processes:
        raise InputError(f"--batch-size counts all processes, so it must be at least {accelerator.num_processes}.")
    if recipe.threads:
        torch.set_num_threads(recipe.threads)
    elif "ACCELERATE_DYNAMO_BACKEND" in os.environ and os.environ.get("OMP_NUM_THREADS") == "1":
        # `accelerate launch` leaves each process one thread, however many cores there are.
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))))
    return accelerator


def _has_bf16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _step_scales(t5: Any) -> Iterator[tuple[torch.Tensor, float]]:
    """T5's tensors differ a hundredfold in scale, and it was pre-trained with steps relative to that scale."""
    weights = dict(t5.named_parameters())
    for name, weight in weights.items():
        if weight.requires_grad:
            # An adapter's second factor starts at zero, so it moves at the scale of the matrix that it adapts.
            like = weights[name.replace("lora_B.default", "base_layer")]
            scale = max(like.detach().square().mean().sqrt().item(), 1e-3)
            yield weight, scale * (_ADAPTER_STEP if ".lora_" in name else 1)


class Trainer:
    def __init__(self, t5: Any, recipe: Recipe, accelerator: Accelerator, vocabulary: Collection[int]) -> None:
        self.t5 = t5
        self.accelerator = accelerator
        self._recipe = recipe
        self._vocabulary = np.array(sorted(vocabulary))
        self._task_weights = [recipe.state_weight if task == Task.DST else 1.0 for task in TASKS]
        self._packed = PackedT5(t5).to(accelerator.device)
        groups = [{"params": [weight], "scale": scale} for weight, scale in _step_scales(t5)]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        self._model = accelerator.prepare(self._packed)

    def step(self, rows: Sequence[Row], number: int, learning_rate: float) -> float:
        """Trains on the rows of all processes, of which this one takes its share. Returns the loss a token."""
        accelerator = self.accelerator
        random = np.random.default_rng((self._recipe.seed, number))
        drawn = random.integers(self.t5.config.vocab_size, size=_RANDOM_CANDIDATES)
        candidates = np.unique(np.concatenate([self._vocabulary, drawn, *(row["input"] for row in rows)]))
        torch.manual_seed(int(random.integers(2**62)) + accelerator.process_index)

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
        self._model.train()
        loss = torch.zeros((), device=accelerator.device)
        for group in mine:
            with nullcontext() if group is mine[-1] else accelerator.no_sync(self._model):
                losses, tasks = self._model(group, torch.from_numpy(candidates).to(accelerator.device))
                part = (losses * weights[tasks]).sum() / total
                accelerator.backward(part * accelerator.num_processes)  # processes average their gradients
            loss += part.detach()

        norm = accelerator.clip_grad_norm_(self._model.parameters(), 1.0)
        if not torch.isfinite(norm):
            raise InputError(
                f"The loss or its gradient is not finite at step {number + 1}. The last good checkpoint stays. "
                "Start again with a lower --learning-rate, or with --precision fp32."
            )
        for each in self.optimizer.param_groups:
            each["lr"] = learning_rate * each["scale"]
        self.optimizer.step()
        self.optimizer.zero_grad()
        return float(accelerator.reduce(loss, "sum"))

    @torch.no_grad()
    def losses(self, rows: Sequence[Row]) -> dict[Task, float]:
        """The loss a token of each task, over the whole vocabulary."""
        self._packed.eval()
        results = [self._packed(group) for group in micro_batches(rows, self._recipe.micro_batch_tokens)]
        losses, tasks = (torch.cat(column) for column in zip(*results, strict=True))
        return {TASKS[task]: losses[tasks == task].mean().item() for task in tasks.unique().tolist()}
