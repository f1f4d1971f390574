"""The words of a reply as it is written, and which of them are a table's values."""

import re
from collections.abc import Iterable

from pptod.database import Database
from pptod.schema import SlotType

# `<silence>`, `cafe_one_phone`, `don't`, `12:20` and `4.40` are one token each.
_TOKEN = re.compile(r"<\w+>|\w+(?:(?:'|(?<=\d)[:.,](?=\d))\w+)*|\S")


def tokens(text: str) -> list[str]:
    """In lower case, with punctuation apart."""
    return _TOKEN.findall(text.lower().replace("’", "'"))


def as_word(value: str) -> str:
    return " ".join(tokens(value))


class Entities:
    """A value of several tokens is one word, which holds spaces. Of two that overlap, the first and longer wins."""

    def __init__(self, values: Iterable[str]) -> None:
        self.names = frozenset(filter(None, map(as_word, values)))
        self._longest: dict[str, int] = {}  # by first token
        for name in self.names:
            first, *others = name.split()
            self._longest[first] = max(self._longest.get(first, 1), 1 + len(others))

    @classmethod
    def of(cls, database: Database | None) -> Entities:
        """A boolean's "yes" or "no" is an ordinary word of a reply."""
        if database is None:
            return cls(())
        return cls(
            value
            for name, domain in database.schema.domains.items()
            for slot, column in domain.columns.items()
            if column.type is not SlotType.BOOLEAN
            for value in database.values(name, slot)
        )

    def words(self, text: str) -> list[str]:
        said, words, start = tokens(text), [], 0
        while start < len(said):
            ends = range(min(len(said), start + self._longest.get(said[start], 1)), start + 1, -1)
            end = next((end for end in ends if " ".join(said[start:end]) in self.names), start + 1)
            words.append(" ".join(said[start:end]))
            start = end
        return words

    def within(self, text: str) -> list[str]:
        return [word for word in self.words(text) if word in self.names]
