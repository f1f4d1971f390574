"""What a run shows while it trains: a progress bar and TensorBoard's files."""

import sys
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm


class Log:
    def __init__(self, folder: Path, done: int, steps: int) -> None:
        self._writer = SummaryWriter(folder, purge_step=done + 1)
        # In a log file, a line a minute is enough.
        interval = 0.5 if sys.stderr.isatty() else 60
        self._bar = tqdm(
            desc="Training", total=steps, initial=done, smoothing=0.02, mininterval=interval, maxinterval=600
        )

    def step(self, step: int, loss: float, rate: float) -> None:
        self._writer.add_scalar("train/loss", loss, step)
        self._writer.add_scalar("train/learning_rate", rate, step)
        self._bar.set_postfix_str(f"loss {loss:.3f}", refresh=False)
        self._bar.update()

    def scores(self, step: int, scores: dict[str, Any]) -> None:
        for corpus, measured in scores.items():
            self._bar.write(f"Step {step}, {corpus} dev: {measured}", sys.stderr)
            for name, value in measured.items():
                self._writer.add_scalar(f"dev/{corpus}/{name}", value, step)

    def close(self) -> None:
        self._writer.close()
        self._bar.close()
