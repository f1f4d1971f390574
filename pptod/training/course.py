"""What the training loop needs of whatever it trains: the T5, a baseline, or a method of its own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from accelerate import Accelerator

from pptod.corpora import Corpus
from pptod.training.model_card import Subject


@dataclass(frozen=True)
class Step:
    number: int  # from 0; with the seed, it settles everything that the step draws by chance
    steps: int  # of the whole run
    learning_rate: float

    @property
    def progress(self) -> float:
        """The share of the run that lies before it, from 0 up to 1."""
        return self.number / self.steps


class Learner(Protocol):
    """The weights and the optimiser, which a run resumes from."""

    accelerator: Accelerator
    layout: str | None

    def whole(self) -> AbstractContextManager[None]: ...

    def save_state(self, shards: Path) -> dict[str, Any]: ...

    def load_state(self, state: dict[str, Any], shards: Path) -> None: ...


class Course(ABC):
    """One model with its data. It is made from a recipe, an accelerator and a scratch folder, and checks all input."""

    trainer: Learner
    corpora: Sequence[Corpus]
    checksums: list[int]  # of the data, which must not change before a run is resumed
    epoch_steps: float
    evaluations: int
    uncounted: float  # seconds of the set-up that may have been a download

    @abstractmethod
    def length(self, started: float) -> tuple[int, int]:
        """The number of steps, and of dev dialogues from each corpus. `max_minutes` counts from `started`."""

    def cycle(self, number: int, steps: int) -> range:
        """The steps, around this one, over which the learning rate rises and falls once."""
        return range(steps)

    @abstractmethod
    def step(self, step: Step) -> float:
        """Every process calls this. Returns the loss."""

    @abstractmethod
    def measure(self, dev_dialogues: int) -> tuple[float, dict[str, dict[str, float]]]:
        """One figure, the higher the better, and each corpus's scores."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """The checkpoint of the model as last measured, without its recipe and card."""

    @abstractmethod
    def subject(self) -> Subject:
        """What the model card says."""
