"""What the ways of writing states, acts and facts as text have in common."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence

from pptod.dialogue import COUNT, PLACEHOLDER, REFERENCE, Act, State, Update, fold
from pptod.prompting.context import Context, Facts
from pptod.prompting.text import label
from pptod.schema import Schema

QUOTED = r'"(?:[^"]|"")*"'


def quote(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'


def unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(QUOTED, text) else text


def by_spelling(names: Iterable[str]) -> dict[str, str]:
    return {fold(name): name for name in names}


class Notation(ABC):
    """Readers keep the valid part of a model's output and count the rest in `faults`."""

    placeholder_prefix = ""
    writes_whole_state = False
    has_moves = True

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.faults: Counter[str] = Counter()
        self._domains = by_spelling(schema.domains)
        self._tracked = {name: by_spelling(domain.tracked) for name, domain in schema.domains.items()}
        self._spoken = {name: by_spelling((*domain.slots, COUNT, REFERENCE)) for name, domain in schema.domains.items()}

    @abstractmethod
    def write_intent(self, intent: str) -> str: ...

    @abstractmethod
    def write_state(self, state: State, topic: str = "") -> str:
        """A whole state, for a prompt's input. `topic` is the active domain."""

    @abstractmethod
    def write_update(self, update: Update, previous: State) -> tuple[str, bool]:
        """The tracker's target, and whether it is whole: it stops short at the first label that is missing."""

    @abstractmethod
    def read_update(self, text: str, context: Context, cut_off: bool = False) -> Update: ...

    @abstractmethod
    def write_facts(self, facts: Facts) -> str: ...

    @abstractmethod
    def write_acts(self, acts: Sequence[Act]) -> str: ...

    @abstractmethod
    def read_acts(self, text: str, domain: str) -> tuple[Act, ...]: ...

    def write_template(self, template: str) -> str:
        return PLACEHOLDER.sub(lambda found: f"[{self.placeholder_prefix}{label(found[1])}]", template)

    def read_template(self, text: str, domain: str) -> str:
        """An unknown placeholder stays, so that the sentence is dropped when it cannot be filled."""

        def spell(found: re.Match[str]) -> str:
            name = found[1].strip().removeprefix(self.placeholder_prefix)
            return f"[{self._spoken.get(domain, {}).get(fold(name), name or found[1])}]"

        return PLACEHOLDER.sub(spell, text)

    def _slots(self, names: Iterable[str], domain: str) -> tuple[str, ...]:
        """The slots of `domain` among `names`, each once."""
        found = [self._spoken.get(domain, {}).get(fold(name)) for name in names if name.strip()]
        if None in found:
            self.faults["unknown slot"] += found.count(None)
        return tuple(dict.fromkeys(slot for slot in found if slot))
