"""The cards in `pretrain_corpora/`: where a corpus comes from and on what terms."""

from functools import cache

from pydantic import HttpUrl, PositiveFloat

from pptod import bundled
from pptod.corpora.corpus import Corpus
from pptod.dialogue import Task
from pptod.files import Strict, read_yaml, validate


class Card(Strict):
    name: str
    source: str
    citation: str
    licence: str
    weights_may_be_shared: bool  # whether the licence allows passing on a model that was trained on it
    download: HttpUrl | None = None  # a zip file; none where the licence has to be accepted first
    tasks: tuple[Task, ...]
    reader: str  # a module of `pptod.corpora`
    weight: PositiveFloat = 1.0  # how many times an epoch goes through it


@cache
def all_cards() -> dict[str, Card]:
    """By the name of their file, which also names the corpus on the command line."""
    files = sorted(bundled.folder("pretrain_corpora").glob("*.yaml"))
    return {file.stem: validate(Card, read_yaml(file), file) for file in files}


def read_card(corpus: Corpus) -> Card | None:
    """None for a user's own data."""
    return all_cards().get(corpus.card or "")
