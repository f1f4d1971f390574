"""Readers of dialogue corpora. A layout is recognised from its files."""

from pathlib import Path

from pptod.corpora import clinc, domain_folder, messages, multiwoz, sgd, snips, taskmaster
from pptod.corpora.cards import Card, read_card
from pptod.corpora.corpus import OUT_OF_SCOPE, Corpus
from pptod.errors import InputError

__all__ = ["OUT_OF_SCOPE", "Card", "Corpus", "open_corpus", "read_card"]

# The most particular layout first.
_READERS = (multiwoz, sgd, clinc, snips, taskmaster, domain_folder, messages)


def open_corpus(path: Path) -> Corpus:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    for reader in _READERS:
        if reader.recognises(path):
            corpus: Corpus = reader.read(path)
            return corpus
    raise InputError(
        f"{path}: not in a known layout. Give a folder with a domain.yaml, a .jsonl file of messages, "
        "or MultiWOZ, SGD or CLINC150 as their publishers lay them out."
    )
