"""The notation of `compact`, in which the tracker writes only what changed.

    update   hotel: area = north; name = none | phone, parking | yes, book
    facts    hotel, few, new; asked phone, parking yes; needs day, stay
    acts     inform name, area; request day

An update holds the active domain and its changes, then changes to other domains; the slots asked about; the moves.
"""

import re
from collections.abc import Mapping, Sequence

from pptod.dialogue import Act, Move, State, Update, fold
from pptod.prompting.context import Context, Facts
from pptod.prompting.notation import QUOTED, Notation, by_spelling, quote, unquote
from pptod.prompting.text import label

_NONE = "none"  # no domain, or a removed value
_MOVES = by_spelling(Move)
_ITEM = re.compile(rf"(?:(?P<domain>[^:=;]+):)?(?:(?P<slot>[^=;]+)=\s*(?P<value>{QUOTED}|[^;]*))?\s*", re.DOTALL)


def _split(text: str, separator: str) -> list[str]:
    """Splits at each separator that is not inside quotes."""
    parts = [""]
    for piece in re.findall(rf'{QUOTED}|[^";|]+|.', text, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _write_value(value: str | None) -> str:
    if value is None:
        return _NONE
    return quote(value) if value in ("", _NONE) or value != value.strip() or set(value) & set(';|"') else value


def _write_domains(domains: Mapping[str, Mapping[str, str | None]]) -> str:
    return "; ".join(
        f"{label(name or _NONE)}: {'; '.join(f'{label(s)} = {_write_value(v)}' for s, v in values.items())}".strip(" ")
        for name, values in domains.items()
    )


def _write_list(names: Sequence[str]) -> str:
    return ", ".join(label(name) for name in names)


class Delimited(Notation):
    def write_intent(self, intent: str) -> str:
        return label(intent)

    def write_state(self, state: State, topic: str = "") -> str:
        # The active domain stands last, next to the utterances, even while it has no value.
        others = {name: values for name, values in state.items() if name != topic}
        return _write_domains(others | ({topic: state.get(topic, {})} if topic else {}))

    def write_update(self, update: Update, previous: State) -> tuple[str, bool]:
        text = _write_domains({update.domain: {}, **update.changes})
        for part in (update.asked, update.moves):
            text += " |"
            if part is None:
                return text, False
            if part:
                text += f" {_write_list(part)}"
        return text, True

    def read_update(self, text: str, context: Context, cut_off: bool = False) -> Update:
        parts = _split(text, "|")
        items = _split(parts[0], ";")
        if cut_off and len(parts) == 1:
            items.pop()
        active, changes = self._read_items(items)
        domain = context.topic if active is None else active
        _, asked, moves, *_ = (*parts, "", "")
        found = [_MOVES.get(fold(move)) for move in moves.split(",") if move.strip()]
        if None in found:
            self.faults["unknown move"] += found.count(None)
        return Update(domain, changes, self._slots(asked.split(","), domain), tuple(m for m in Move if m in found))

    def _read_items(self, items: Sequence[str]) -> tuple[str | None, dict[str, dict[str, str | None]]]:
        changes: dict[str, dict[str, str | None]] = {}
        active = domain = None
        for item in items:
            found = _ITEM.fullmatch(item)
            if not found:
                self.faults["unreadable item"] += 1
                continue
            if found["domain"]:
                domain = "" if fold(found["domain"]) == _NONE else self._domains.get(fold(found["domain"]))
                active = domain if active is None else active
                if domain is None:
                    self.faults["unknown domain"] += 1
            if found["slot"]:
                slot, value = self._tracked.get(domain or "", {}).get(fold(found["slot"])), found["value"].strip()
                if domain and slot and value:
                    changes.setdefault(domain, {})[slot] = None if value == _NONE else unquote(value)
                else:
                    self.faults["unknown slot" if value else "empty value"] += 1
        return active, changes

    def write_facts(self, facts: Facts) -> str:
        head = [facts.domain or _NONE]
        if facts.amount is not None:
            head.append(facts.amount.name)
        if facts.amount:
            head.append("named" if facts.named else "new")
        parts = [_write_list(head)]
        if facts.answers:
            parts.append("asked " + _write_list([f"{slot} {answer}" for slot, answer in facts.answers.items()]))
        if facts.missing:
            parts.append("needs " + _write_list(facts.missing))
        if facts.booking:
            parts.append(facts.booking)
        return "; ".join(parts)

    def write_acts(self, acts: Sequence[Act]) -> str:
        return "; ".join(f"{fold(act.name)} {_write_list(act.slots)}".strip() for act in acts)

    def read_acts(self, text: str, domain: str) -> tuple[Act, ...]:
        items = [item.strip().partition(" ") for item in text.split(";") if item.strip()]
        return tuple(Act(domain, name, self._slots(slots.split(","), domain)) for name, _, slots in items)
