"""The paper's notation, in which the tracker writes the whole state.

    state    [restaurant] pricerange cheap area centre
    facts    [db_2]
    acts     [restaurant] [inform] name food [request] area

Nothing marks where a value ends, so one that holds a slot's name is quoted: name "whale of a time".
The active domain is the one that changed; slots asked about and moves have no place.
"""

import re
from collections.abc import Iterable, Sequence

from pptod.dialogue import Act, State, Update, difference, fold
from pptod.prompting.context import Context, Facts
from pptod.prompting.notation import QUOTED, Notation, quote, unquote
from pptod.prompting.text import label, plain

_WORD = re.compile(rf"{QUOTED}|\[[^\[\]]*\]|[^\s\[]+")


def _name(name: str) -> str:
    """A name as one word."""
    return label(name).replace(" ", "_")


def _words(text: str) -> list[str]:
    return _WORD.findall(text)


def _is_bracketed(word: str) -> bool:
    return word.startswith("[")


class Bracketed(Notation):
    placeholder_prefix = "value_"
    writes_whole_state = True
    has_moves = False

    def write_intent(self, intent: str) -> str:
        return f"[{_name(intent)}]"

    def write_state(self, state: State, topic: str = "") -> str:
        words = []
        for domain, values in state.items():
            words.append(f"[{_name(domain)}]")
            for slot, value in values.items():
                words += [_name(slot), quote(value) if self._needs_quotes(domain, value) else value]
        return " ".join(words)

    def _needs_quotes(self, domain: str, value: str) -> bool:
        words = value.split()
        is_odd = not words or " ".join(words) != value or bool(set(value) & set('"[]'))
        return is_odd or any(self._slot(domain, word) for word in words)

    def _slot(self, domain: str, word: str) -> str | None:
        slot = self._tracked.get(domain, {}).get(fold(word))
        return slot if slot and _name(slot) == plain(word) else None

    def write_update(self, update: Update, previous: State) -> tuple[str, bool]:
        return self.write_state(update.apply(previous)), True

    def read_update(self, text: str, context: Context, cut_off: bool = False) -> Update:
        pairs = self._read_pairs(_words(text))
        # What a cut-off output did not reach is taken to be unchanged.
        state = {name: dict(values) for name, values in context.previous.items()} if cut_off else {}
        for domain, slot, words in pairs[:-1] if cut_off else pairs:
            if words:
                state.setdefault(domain, {})[slot] = unquote(" ".join(words))
            else:
                self.faults["empty value"] += 1
        changes = difference(context.previous, state)
        # The model copies values as the prompt spells them, which is no change.
        set_in = [
            name
            for name, values in changes.items()
            if any(v and fold(v) != fold(context.previous.get(name, {}).get(s, "")) for s, v in values.items())
        ]
        return Update(set_in[-1] if set_in else context.topic, changes)

    def _read_pairs(self, words: Iterable[str]) -> list[tuple[str, str, list[str]]]:
        pairs: list[tuple[str, str, list[str]]] = []
        domain, is_open = "", False
        for word in words:
            if _is_bracketed(word):
                domain, is_open = self._domains.get(fold(word), ""), False
                if not domain:
                    self.faults["unknown domain"] += 1
            elif slot := self._slot(domain, word):
                pairs.append((domain, slot, []))
                is_open = True
            elif is_open:
                pairs[-1][2].append(word)
            else:
                self.faults["unknown slot"] += 1
        return pairs

    def write_facts(self, facts: Facts) -> str:
        return "[db_nores]" if facts.amount is None else f"[db_{facts.amount.value}]"

    def write_acts(self, acts: Sequence[Act]) -> str:
        words, domain = [], None
        for act in acts:
            if act.domain != domain:
                domain = act.domain
                words.append(f"[{_name(domain) or 'general'}]")
            words += [f"[{_name(act.name)}]", *map(_name, act.slots)]
        return " ".join(words)

    def read_acts(self, text: str, domain: str) -> tuple[Act, ...]:
        found: list[tuple[str, str, list[str]]] = []
        domains = {"general": "general", **self._domains}
        for word in _words(text):
            if not _is_bracketed(word):
                if found:
                    found[-1][2].append(word)
            elif fold(word) in domains:
                domain = domains[fold(word)]
            else:
                found.append((domain, fold(word), []))
        return tuple(Act(domain, name, self._slots(slots, domain)) for domain, name, slots in found)
