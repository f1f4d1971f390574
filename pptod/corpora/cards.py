"""The cards in `pretrain_corpora/`: where a corpus comes from and on what terms."""

from pydantic import PositiveFloat

from pptod import bundled
from pptod.corpora.corpus import Corpus
from pptod.dialogue import Task
from pptod.files import Strict, read_yaml, validate


class Card(Strict):
    name: str
    source: str
    citation: str
    licence: str
    tasks: tuple[Task, ...]
    reader: str
    weight: PositiveFloat = 1.0  # how many times an epoch goes through it


def read_card(corpus: Corpus) -> Card | None:
    """None for a user's own data."""
    path = bundled.folder("pretrain_corpora") / f"{corpus.card}.yaml"
    return validate(Card, read_yaml(path), path) if path.is_file() else None
